#include "proofs/lean/lean.h"

#include "proofs/lean/export.h"

#include <stdlib.h>

#define THEOREM_WORK 18.0

static const char START[] =
    "-- Check this file with: lean FILE. It prints nothing if Lean's kernel accepts every "
    "theorem.\n"
    "-- Parts 1, 2 and 4 say what is proved. Comments are only labels, which nothing checks.\n";

static const char OPTIONS[] = "\nset_option autoImplicit false\n"
                              "set_option maxRecDepth 100000\n"
                              "set_option maxHeartbeats 2000000\n"
                              "set_option linter.unusedVariables false\n"
                              "set_option linter.unusedSimpArgs false\n"
                              "namespace ExactOdds\nnoncomputable section\n";

static const char PROOFS_MARK[] = "-- Proofs\n";

/* Steps only name earlier ones, so one pass from the last counts all uses. */
static void count_uses(xo_lean_export *e) {
    for (xo_step step = (xo_step)e->trace->steps.count; step > 0; step--) {
        const xo_lean_term *term = e->terms[step].uses > 0 ? xo_lean_term_of(e, step) : NULL;
        for (size_t i = 1; term && i < term->words.count; i++) {
            e->terms[xo_lean_step_named(term->words.items[i])].uses++;
        }
    }
}

/* ---- Conclusions: each leaves its statement as its text ---- */

static void add_verdict(xo_lean_export *e, const char *verdict, const char *value,
                        const char *const *figure) {
    xo_text *out = &e->term->text;
    const bool holds = xo_lean_is(verdict, "holds");
    const bool is_odds = xo_lean_is(figure[0], "odds");
    if (!is_odds && !xo_lean_is(figure[0], "plain")) {
        xo_text_add(out, holds ? "(" : "¬ (");
        xo_lean_add(out, e, value, XO_LEAN_LOOSE);
        xo_text_format(out, " : Rat) %s %s", xo_lean_relation(figure[0]), figure[1]);
        return;
    }
    xo_text x = {0};
    xo_text_add(&x, is_odds ? " (1 /" : "");
    xo_lean_add_argument(&x, e, value);
    xo_text_add(&x, is_odds ? ")" : "");
    xo_lean_add_argument(&x, e, figure[1]);
    xo_lean_add_argument(&x, e, figure[2]);
    const char *cut = xo_lean_is(figure[1], "-0") ? "CutOffBelow" : "CutOff";
    if (xo_lean_is(verdict, "close")) {
        xo_text_format(out, "(%s%s ∨ ", cut, x.bytes);
    }
    xo_text_format(out, "%sHolds%s", holds || xo_lean_is(verdict, "close") ? "" : "¬ ", x.bytes);
    xo_lean_add_argument(out, e, figure[3]);
    if (xo_lean_is(verdict, "close")) {
        xo_text_add(out, ")");
    } else if (!holds) {
        xo_text_format(out, " ∧\n    %s%s%s", xo_lean_is(verdict, "truncated") ? "" : "¬ ", cut,
                       x.bytes);
    }
    xo_text_clear(&x);
}

static void state_claim(xo_lean_export *e) {
    enum { VERDICT = 4, VALUE, CARRIED, FIGURE, WORDS = FIGURE + 4 };
    const char *const *words = e->term->words.items;
    if (e->term->words.count > WORDS) {
        xo_lean_lacks(e, "its verdict rests on the range of rounded inputs");
    }
    const bool carried = xo_lean_is(words[VERDICT], "carried");
    add_verdict(e, carried ? "wrong" : words[VERDICT], words[VALUE], words + FIGURE);
    if (carried) {
        const bool is_bound = strchr("<>", *words[FIGURE]);
        xo_text_add(&e->term->text, " ∧\n    ");
        add_verdict(e, is_bound ? "holds" : "close", words[CARRIED], words + FIGURE);
    }
}

/* The unit of a decimal's last digit. */
static void add_unit(xo_text *out, const char *decimal) {
    const char *point = strchr(decimal, '.');
    const char *exponent = strchr(decimal, 'e');
    const long places = point ? (long)strcspn(point + 1, "e") : 0;
    xo_text_format(out, " 1e%ld", (exponent ? strtol(exponent + 1, NULL, 10) : 0) - places);
}

static void state_result(xo_lean_export *e) {
    enum { VALUE = 2, NEAREST = 4, LOWER, UPPER, FRACTION };
    const char *const *words = e->term->words.items;
    xo_text *out = &e->term->text;
    xo_text_add(out, "let x : Rat := ");
    xo_lean_add(out, e, words[VALUE], XO_LEAN_LOOSE);
    xo_text_add(out, "\n    ");
    if (!xo_lean_is(words[FRACTION], "_")) {
        xo_text_format(out, "x = %s ∧ ", words[FRACTION]);
        e->term->work += xo_lean_reading_work((double)strlen(words[FRACTION]));
    }
    if (!xo_lean_is(words[NEAREST], "_")) {
        xo_text_add(out, "round x");
        add_unit(out, words[NEAREST]);
        xo_text_format(out, " = %s ∧ ", words[NEAREST]);
    }
    xo_text_format(out, "%s ≤ x ∧ x ≤ %s", words[LOWER], words[UPPER]);
    e->term->work += 3 * xo_lean_reading_work((double)strlen(words[LOWER]));
}

static void state_truth(xo_lean_export *e, bool truth, const char *step) {
    xo_text_add(&e->term->text, truth ? "" : "¬ ");
    xo_lean_add(&e->term->text, e, step, truth ? XO_LEAN_LOOSE : XO_LEAN_ATOM);
}

static bool write_conclusion(xo_lean_export *e, const char *kind) {
    const char *const *words = e->term->words.items;
    const xo_recorded *step = &e->trace->steps.items[e->step - 1];
    if (xo_lean_is(kind, "claim")) {
        state_claim(e);
    } else if (xo_lean_is(kind, "result")) {
        state_result(e);
    } else if (xo_lean_is(kind, "truth")) {
        state_truth(e, xo_lean_is(words[3], "true"), words[2]);
    } else if (xo_lean_is(kind, "asserted")) {
        state_truth(e, xo_lean_is(words[3], "holds"), words[4]);
        e->term->lack = xo_lean_is(words[3], "consistent")
                            ? "its verdict rests on the range of rounded inputs"
                            : NULL;
    } else if (xo_lean_is(kind, "identity") || xo_lean_is(kind, "counterexample")) {
        e->term->lack = step->theorem.lack;
        e->term->topics = step->theorem.topics;
        e->term->work = step->theorem.work;
    } else {
        return xo_lean_is(kind, "unproved") || xo_lean_is(kind, "program") ||
               xo_lean_is(kind, "settings") || xo_lean_is(kind, "input");
    }
    xo_lean_spend(e, e->term->work + THEOREM_WORK);
    return true;
}

/* ---- All steps ---- */

static void write_step(xo_lean_export *e, xo_step step) {
    xo_lean_term *term = e->term = &e->terms[step];
    const xo_doubt doubt = e->trace->steps.items[step - 1].value.doubt;
    const char *kind = term->words.items[0];
    e->step = step;
    e->next = 1;
    for (size_t i = 1; !term->lack && i < term->words.count; i++) {
        term->lack = e->terms[xo_lean_step_named(term->words.items[i])].lack;
    }
    if (doubt) {
        xo_lean_lacks(e, doubt == XO_ROUNDED
                             ? XO_LEAN_INEXACT
                             : "it rests on a number that is not known to be a fraction");
    }
    if (!term->lack && !xo_lean_write_arithmetic(e, kind) && !xo_lean_write_tail(e, kind) &&
        !xo_lean_write_series(e, kind) && !xo_lean_write_icm(e, kind) &&
        !xo_lean_write_dice(e, kind) && !xo_lean_write_chain(e, kind) &&
        !write_conclusion(e, kind)) {
        xo_text_format(&term->text, "there is no rule for its step of the kind %s", kind);
        term->lack = term->text.bytes;
    }
}

/* The parts of the file that are not the library's. */
typedef struct {
    xo_text origin;
    xo_text problem;
    xo_text evidence;
    xo_text theorems;
    unsigned topics;
    xo_strings *missing;
    size_t stated;
} file_parts;

static void add_title(xo_text *out, const xo_lean_export *e, xo_step step) {
    const xo_lean_term *term = &e->terms[step];
    const char *const *words = term->words.items;
    const char *title = e->trace->steps.items[step - 1].theorem.title;
    const bool has_line = xo_lean_is(words[0], "claim") || xo_lean_is(words[0], "asserted");
    const size_t at = xo_lean_is(words[0], "unproved") ? 3 : 1 + has_line;
    if (at > 1 && !xo_lean_is(words[at - 1], "0")) {
        xo_text_format(out, "line %s: ", words[at - 1]);
    }
    xo_lean_add_label(out, title               ? title
                           : *words[at] == '"' ? words[at]
                                               : "\"a branch that was taken\"");
    if (xo_lean_is(words[0], "claim")) {
        xo_text_add(out, " ~ ");
        xo_lean_add_label(out, words[3]);
    }
}

static void note_origin(xo_text *out, const xo_lean_term *term) {
    xo_text_format(out, "-- %s:", term->words.items[0]);
    for (size_t i = 1; i < term->words.count; i++) {
        xo_text_add(out, " ");
        (*term->words.items[i] == '"' ? xo_lean_add_label : xo_text_add)(out, term->words.items[i]);
    }
    xo_text_add(out, "\n");
}

static void add_theorem(file_parts *parts, const xo_lean_export *e, xo_step step) {
    const xo_lean_term *term = &e->terms[step];
    const xo_recorded *recorded = &e->trace->steps.items[step - 1];
    const char *const *words = term->words.items;
    xo_text *out = &parts->theorems;
    const bool is_claim = xo_lean_is(words[0], "claim") || xo_lean_is(words[0], "asserted");
    const bool is_branch = recorded->kind == XO_STEP_TRUTH;
    xo_text_add(out, "\n-- ");
    add_title(out, e, step);
    xo_text_format(out, "%s%s\n", is_claim ? ": " : "",
                   is_claim ? words[3 + xo_lean_is(words[0], "claim")] : "");
    parts->stated++;
    if (recorded->theorem.text) {
        xo_text_format(out, "namespace Statement%zu\n%send Statement%zu\n", parts->stated,
                       recorded->theorem.text, parts->stated);
    } else {
        xo_text_format(out, "theorem %s%zu :\n    %s%s%s := by\n  decide +kernel\n",
                       is_claim    ? "claim"
                       : is_branch ? "branch"
                                   : "result",
                       parts->stated, is_branch && xo_number_is_zero(&recorded->value) ? "¬ (" : "",
                       term->text.bytes,
                       is_branch && xo_number_is_zero(&recorded->value) ? ")" : "");
    }
}

static bool is_origin(const xo_lean_term *term) {
    const char *kind = term->words.items[0];
    return xo_lean_is(kind, "program") || xo_lean_is(kind, "settings") || xo_lean_is(kind, "input");
}

static bool is_stated(const xo_lean_term *term) {
    return !term->lack && !xo_lean_is(term->words.items[0], "unproved") && !is_origin(term);
}

static void add_conclusion(file_parts *parts, const xo_lean_export *e, xo_step step) {
    const xo_lean_term *term = &e->terms[step];
    if (is_stated(term)) {
        add_theorem(parts, e, step);
    } else if (is_origin(term)) {
        note_origin(&parts->origin, term);
    } else {
        xo_text line = {0};
        add_title(&line, e, step);
        xo_text_add(&line, ": ");
        (term->lack ? xo_text_add : xo_lean_add_label)(&line, term->lack ? term->lack
                                                                         : term->words.items[4]);
        *XO_PUSH(*parts->missing) = xo_text_take(&line);
    }
}

/* Adds the definitions that the theorems need. */
static void add_definitions(file_parts *parts, xo_lean_export *e, const xo_ids *conclusions) {
    const size_t steps = e->trace->steps.count;
    for (size_t step = 0; step <= steps; step++) {
        e->terms[step].uses = 0;
    }
    for (size_t i = 0; i < conclusions->count; i++) {
        xo_lean_term *term = &e->terms[conclusions->items[i]];
        term->uses = is_stated(term);
    }
    count_uses(e);
    for (const xo_lean_term *term = e->terms + 1; term <= e->terms + steps; term++) {
        if (term->uses > 0) {
            parts->topics |= term->topics;
            xo_text_add(term->late ? &parts->theorems : &parts->problem,
                        xo_text_string(&term->definition));
            xo_text_add(&parts->evidence, xo_text_string(&term->evidence));
        }
    }
}

static void add_library(xo_text *out, unsigned topics, bool proofs) {
    static const char *const NAMES[] = {"numbers", "tails",     "icm",      "dice",  "equations",
                                        "chains",  "fractions", "formulas", "games", "series"};
    for (size_t i = 0; i < XO_COUNT(NAMES); i++) {
        const xo_lean_source *file = xo_lean_library;
        while (!xo_lean_is(file->name, NAMES[i])) {
            file++;
        }
        const char *mark = strstr(file->text, PROOFS_MARK);
        if (topics >> i & 1 && !proofs) {
            xo_text_append(out, file->text,
                           mark ? (size_t)(mark - file->text) : strlen(file->text));
            xo_text_add(out, "\n");
        } else if (topics >> i & 1 && mark) {
            xo_text_add(out, mark + strlen(PROOFS_MARK));
        }
    }
}

static void assemble(xo_text *out, const file_parts *parts) {
    xo_text_format(out, "%s%s", xo_text_string(&parts->origin), START);
    for (size_t i = 0; i < parts->missing->count; i++) {
        xo_text_format(out, "%s--   %s\n", i == 0 ? "--\n-- Not exported:\n" : "",
                       parts->missing->items[i]);
    }
    xo_text_format(out, "%s%s\n/-! ## 1. Definitions -/\n\n",
                   parts->topics & XO_LEAN_FRACTIONS
                       ? "import Lean.Elab.Tactic\nimport Lean.Data.RArray\n"
                       : "",
                   OPTIONS);
    add_library(out, parts->topics, false);
    xo_text_format(out, "/-! ## 2. The problem -/\n\n%s\n", xo_text_string(&parts->problem));
    xo_text_add(out, "/-! ## 3. Lemmas and witnesses, which need no reading -/\n");
    add_library(out, parts->topics, true);
    xo_text_format(out, "\n%s\n/-! ## 4. The results -/\n\n%s", xo_text_string(&parts->evidence),
                   xo_text_string(&parts->theorems));
}

/* Each once, and then the comparisons of computed values that only chose a branch. */
static xo_ids list_conclusions(xo_lean_export *e, const xo_step *conclusions, size_t count) {
    xo_ids all = {0};
    for (size_t i = 0; i < count; i++) {
        if (e->terms[conclusions[i]].uses++ == 0) {
            *XO_PUSH(all) = (uint32_t)conclusions[i];
        }
    }
    count_uses(e);
    for (uint32_t step = 1; step <= e->trace->steps.count; step++) {
        const xo_recorded *it = &e->trace->steps.items[step - 1];
        if (it->kind == XO_STEP_TRUTH && it->weighty && e->terms[step].uses == 0) {
            *XO_PUSH(all) = step;
        }
    }
    for (size_t step = 0; step <= e->trace->steps.count; step++) {
        e->terms[step].uses = 0;
    }
    for (size_t i = 0; i < all.count; i++) {
        e->terms[all.items[i]].uses = 1;
    }
    count_uses(e);
    return all;
}

bool xo_lean_write(xo_text *text, xo_strings *missing, const xo_step *conclusions, size_t count,
                   xo_context *ctx) {
    const size_t steps = ctx->trace->steps.count;
    xo_lean_export e = {ctx->trace, XO_NEW(xo_lean_term, steps + 1), 0, NULL, 0, 0};
    const xo_ids all = list_conclusions(&e, conclusions, count);
    bool ok = true;
    for (xo_step step = 1; ok && (size_t)step <= steps; step++) {
        if (e.terms[step].uses > 0) {
            write_step(&e, step);
            ok = xo_work(ctx, 1);
        }
    }
    file_parts parts = {.topics = XO_LEAN_NUMBERS, .missing = missing};
    if (ok) {
        add_definitions(&parts, &e, &all);
        for (size_t i = 0; i < all.count; i++) {
            add_conclusion(&parts, &e, (xo_step)all.items[i]);
        }
        assemble(text, &parts);
    }
    xo_text *texts[] = {&parts.origin, &parts.problem, &parts.evidence, &parts.theorems};
    for (size_t i = 0; i < XO_COUNT(texts); i++) {
        xo_text_clear(texts[i]);
    }
    for (xo_lean_term *term = e.terms; term <= e.terms + steps; term++) {
        xo_free(term->buffer);
        xo_free((void *)term->words.items);
        xo_text_clear(&term->text);
        xo_text_clear(&term->definition);
        xo_text_clear(&term->evidence);
    }
    xo_free(e.terms);
    xo_free(all.items);
    return ok;
}
