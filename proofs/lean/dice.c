/* Random values with finitely many outcomes in Lean, as lists of outcomes with their chances. */
#include "proofs/lean/export.h"

#include <math.h>

#define PAIR_WORK 1.6 /* of meeting one outcome with another */

typedef xo_lean_support support;

static support narrowed(support s) {
    s.count = s.whole ? fmin(s.count, s.greatest - s.least + 1) : s.count;
    return s;
}

static support either(support a, support b) {
    return a.count == 0 ? b
                        : narrowed((support){a.count + b.count, fmin(a.least, b.least),
                                             fmax(a.greatest, b.greatest), a.whole && b.whole});
}

static support only(double x) {
    return (support){1, x, x, x == floor(x)};
}

static double multisets(double size, double kinds) {
    return exp(lgamma(size + kinds) - lgamma(size + 1) - lgamma(kinds));
}

static support sum_of_draws(support s, double draws) {
    return narrowed(
        (support){multisets(draws, s.count), draws * s.least, draws * s.greatest, s.whole});
}

/* For each of `outer` outcomes, `inner` ones are made and merged into at most `merged`. */
static void count_work(xo_lean_export *e, double outer, double inner, double merged) {
    e->term->work += PAIR_WORK * outer * (inner + merged / 2);
}

static support add_law(xo_text *out, xo_lean_export *e) {
    const char *law = xo_lean_word(e);
    xo_lean_add_argument(out, e, law);
    return e->terms[xo_lean_step_named(law)].support;
}

static support add_number(xo_text *out, xo_lean_export *e, const char *operand,
                          xo_lean_level level) {
    xo_lean_add(out, e, operand, level);
    return only(xo_lean_estimate(e, operand));
}

/* Values alone, or values and then their chances. */
static support write_outcomes(xo_text *out, xo_lean_export *e, bool has_chances) {
    const char *const *words = e->term->words.items + 1;
    const size_t count = (e->term->words.count - 1) / (1 + has_chances);
    support all = {0};
    xo_text_add(out, has_chances ? "[" : "uniform [");
    for (size_t i = 0; i < count; i++) {
        xo_text_format(out, "%s%s", i > 0 ? ", " : "", has_chances ? "(" : "");
        all = either(all, add_number(out, e, words[i], XO_LEAN_LOOSE));
        if (has_chances) {
            xo_text_add(out, ", ");
            xo_lean_add(out, e, words[count + i], XO_LEAN_LOOSE);
            xo_text_add(out, ")");
        }
    }
    xo_text_add(out, "]");
    all.count = (double)count;
    return all;
}

static support write_family(xo_text *out, xo_lean_export *e, const char *family) {
    const char *const *words = e->term->words.items + 1;
    const bool is_binomial = xo_lean_is(family, "binom");
    xo_text_add(out, "upTo");
    const double most = xo_lean_add_whole(out, e, words[is_binomial ? 0 : 2]);
    xo_text_format(out, " (%s", family);
    e->term->work += xo_lean_add_whole(out, e, words[0]) * PAIR_WORK;
    if (is_binomial) {
        xo_lean_add_argument(out, e, words[1]);
    } else {
        xo_lean_add_whole(out, e, words[1]);
        xo_lean_add_whole(out, e, words[2]);
    }
    xo_text_add(out, ")");
    e->term->topics |= XO_LEAN_TAILS;
    return (support){most + 1, 0, most, true};
}

static support write_pair(xo_text *out, xo_lean_export *e, const char *operation) {
    const bool adds = xo_lean_is(operation, "sum");
    const bool multiplies = xo_lean_is(operation, "product");
    xo_text_format(out, "combine %s", adds ? "(· + ·)" : multiplies ? "(· * ·)" : operation);
    const support a = add_law(out, e);
    const support b = add_law(out, e);
    const double reach = fmax(-a.least, a.greatest) * fmax(-b.least, b.greatest);
    support all = adds
                      ? (support){0, a.least + b.least, a.greatest + b.greatest, a.whole && b.whole}
                  : multiplies ? (support){0, -reach, reach, a.whole && b.whole}
                               : either(a, b);
    all.count = a.count * b.count;
    all = narrowed(all);
    count_work(e, a.count, b.count, all.count);
    return all;
}

static support write_affine(xo_text *out, xo_lean_export *e) {
    xo_text_add(out, "apply (fun x => ");
    const support scale = add_number(out, e, e->term->words.items[2], XO_LEAN_PRODUCT);
    xo_text_add(out, " * x + ");
    const support shift = add_number(out, e, e->term->words.items[3], XO_LEAN_PRODUCT);
    xo_text_add(out, ")");
    const support s = add_law(out, e);
    const double a = scale.least * s.least + shift.least;
    const double b = scale.least * s.greatest + shift.least;
    count_work(e, s.count, 1, scale.least < 0 ? s.count : 0);
    return (support){s.count, fmin(a, b), fmax(a, b), s.whole && scale.whole};
}

static support write_repeat(xo_text *out, xo_lean_export *e) {
    xo_text_add(out, "repeated");
    const support count = add_law(out, e);
    const support each = add_law(out, e);
    const support most = sum_of_draws(each, count.greatest);
    const support all = count.count == 1
                            ? most
                            : either(only(0), (support){count.count * most.count, most.least,
                                                        most.greatest, most.whole});
    count_work(e, count.greatest * each.count / 2, most.count, most.count);
    count_work(e, count.count, most.count, all.count);
    return all;
}

static support write_kept(xo_text *out, xo_lean_export *e, const char *end) {
    xo_text_add(out, end);
    const double kept = xo_lean_add_whole(out, e, e->term->words.items[2]);
    const double draws = xo_lean_add_whole(out, e, e->term->words.items[3]);
    const support each = add_law(out, e);
    const double lists = multisets(kept, each.count);
    count_work(e, (draws - kept + 2) * each.count, lists * kept / 2, lists);
    return sum_of_draws(each, kept);
}

/* ---- Comprehensions ---- */

static support add_tree(xo_text *out, xo_lean_export *e, int depth);

/* The cases of one roll or draw, and where the walk through them stands. */
typedef struct {
    xo_text *out;
    xo_lean_export *e;
    const char *const *values;
    const char *const *items; /* how many there are of each; NULL for a roll */
    size_t kinds;
    int depth;
    double cases;
    support all;
} case_list;

/* Writes each multiset that goes on from `start` with `left` more values, from number `kind` on. */
static void add_cases(case_list *list, xo_text *start, size_t kind, double used, uint32_t left) {
    xo_lean_export *e = list->e;
    if (left == 0) {
        xo_text_format(list->out, "%s\n%*s([%s], ", list->cases++ > 0 ? "," : "", 2 * list->depth,
                       "", xo_text_string(start));
        list->all = either(list->all, add_tree(list->out, e, list->depth + 1));
        xo_text_add(list->out, ")");
    }
    for (; left > 0 && kind < list->kinds; kind++, used = 0) {
        if (!list->items || used < xo_lean_estimate(e, list->items[kind])) {
            xo_text longer = {0};
            xo_text_format(&longer, "%s%s", xo_text_string(start), start->length > 0 ? ", " : "");
            xo_lean_add(&longer, e, list->values[kind], XO_LEAN_LOOSE);
            add_cases(list, &longer, kind, used + 1, left - 1);
            xo_text_clear(&longer);
        }
    }
}

static support add_draws(xo_text *out, xo_lean_export *e, int depth) {
    const bool rolls = xo_lean_is(xo_lean_word(e), "roll");
    const uint32_t draws = xo_lean_count(e);
    xo_text_format(out, rolls ? "cases (roll %u %u" : "cases (draw %u (deck", draws, draws);
    double choices = rolls ? add_law(out, e).count : 0;
    case_list list = {out, e, .depth = depth};
    xo_text unused = {0};
    list.values = e->term->words.items + xo_lean_add_list(rolls ? &unused : out, e, &list.kinds);
    if (!rolls) {
        list.items = e->term->words.items + xo_lean_add_list(out, e, &list.kinds);
    }
    for (size_t i = 0; !rolls && i < list.kinds; i++) {
        choices += xo_lean_estimate(e, list.items[i]);
    }
    xo_text_add(out, rolls ? ") [" : ")) [");
    xo_text_clear(&unused);
    const double lists = multisets(draws, (double)list.kinds);
    count_work(e, 2 * choices, lists * draws / 4, lists / 2);
    count_work(e, lists, 1, lists / 2);
    if (e->term->work < XO_MOST_LEAN_WORK) {
        add_cases(&list, &unused, 0, 0, draws);
    }
    xo_text_add(out, "]");
    xo_lean_accept(e, ")");
    return list.all;
}

static support add_tree(xo_text *out, xo_lean_export *e, int depth) {
    if (xo_lean_accept(e, "(")) {
        return add_draws(out, e, depth);
    }
    const char *leaf = xo_lean_word(e);
    const xo_step step = xo_lean_step_named(leaf);
    if (xo_lean_is(leaf, "_") || e->term->work >= XO_MOST_LEAN_WORK) {
        xo_text_add(out, "[]");
        return only(0);
    }
    if (step && e->trace->steps.items[step - 1].kind == XO_STEP_DATA) {
        xo_lean_add(out, e, leaf, XO_LEAN_LOOSE);
        return e->terms[step].support;
    }
    xo_text_add(out, "always ");
    return add_number(out, e, leaf, XO_LEAN_ATOM);
}

/* ---- The steps ---- */

static bool write_law(xo_lean_export *e, const char *kind) {
    xo_text *out = &e->term->text;
    support *all = &e->term->support;
    if (xo_lean_is(kind, "constant")) {
        xo_text_add(out, "always ");
        *all = add_number(out, e, xo_lean_word(e), XO_LEAN_ATOM);
    } else if (xo_lean_is(kind, "indicator")) {
        xo_text_add(out, "indicator");
        xo_lean_add_argument(out, e, xo_lean_word(e));
        *all = either(only(0), only(1));
    } else if (xo_lean_is(kind, "die")) {
        xo_text_add(out, kind);
        const double faces = xo_lean_add_whole(out, e, xo_lean_word(e));
        *all = (support){faces, 1, faces, true};
    } else if (xo_lean_is(kind, "uniform") || xo_lean_is(kind, "outcomes")) {
        *all = write_outcomes(out, e, *kind == 'o');
    } else if (xo_lean_is(kind, "binom") || xo_lean_is(kind, "hypergeom")) {
        *all = write_family(out, e, kind);
    } else if (xo_lean_is(kind, "sum") || xo_lean_is(kind, "product") || xo_lean_is(kind, "min") ||
               xo_lean_is(kind, "max")) {
        *all = write_pair(out, e, kind);
    } else if (xo_lean_is(kind, "affine")) {
        *all = write_affine(out, e);
    } else if (xo_lean_is(kind, "repeat")) {
        *all = write_repeat(out, e);
    } else if (xo_lean_is(kind, "highest") || xo_lean_is(kind, "lowest")) {
        *all = write_kept(out, e, kind);
    } else if (xo_lean_is(kind, "cases") && xo_lean_accept(e, "all")) {
        xo_text_add(out, "given (");
        *all = add_tree(out, e, 1);
        xo_text_add(out, ")");
    }
    e->term->level = XO_LEAN_CALL;
    if (out->length > strlen("repeated (always 10) (die 20)")) {
        xo_lean_define(e, "Law Rat");
    }
    return out->length > 0;
}

bool xo_lean_write_dice(xo_lean_export *e, const char *kind) {
    if (strncmp(kind, "random_", strlen("random_")) != 0) {
        return false;
    }
    kind += strlen("random_");
    xo_text *out = &e->term->text;
    e->term->topics |= XO_LEAN_DICE;
    if (!xo_lean_is(kind, "mean") && !xo_lean_is(kind, "variance") && !xo_lean_is(kind, "chance") &&
        !xo_lean_is(kind, "quantile")) {
        return write_law(e, kind);
    }
    xo_text_add(out, kind);
    const support all = add_law(out, e);
    count_work(e, all.count, 2, xo_lean_is(kind, "quantile") ? 2 * all.count : 0);
    if (xo_lean_is(kind, "chance")) {
        xo_text_format(out, " (· %s ", xo_lean_relation(xo_lean_word(e)));
        xo_lean_add(out, e, xo_lean_word(e), XO_LEAN_SUM);
        xo_text_add(out, ")");
    } else if (xo_lean_is(kind, "quantile")) {
        xo_lean_add_argument(out, e, xo_lean_word(e));
    }
    xo_lean_define_value(e, NULL);
    return true;
}
