/* Chains in Lean, with the values and ranks that prove a solution to be the only one. */
#include "proofs/lean/export.h"

#include <stdlib.h>

#define ARROW_WORK 3.0  /* of writing one down */
#define CHECK_WORK 12.0 /* of checking it in one solution */

enum { HEXADECIMAL = 16 };

/* Its words are the target, the chance and the amounts. */
typedef struct {
    uint32_t from;
    uint32_t to; /* the number of states for `stop` */
    const char *const *words;
} arrow;

typedef struct {
    uint32_t states;
    uint32_t rewards;
    const char *const *numbers;
    XO_ARRAY(arrow) arrows;
    const char *const *labels; /* or NULL */
    bool has_choices;
} chain;

static uint32_t number_in(const char *word) {
    return (uint32_t)strtoul(word, NULL, 10);
}

static chain read_chain(const xo_lean_term *term) {
    const char *const *word = term->words.items + 1;
    const char *const *end = term->words.items + term->words.count;
    chain c = {number_in(word[0]), number_in(word[1]), word + 3, {0}, NULL, false};
    while (strcmp(*word++, "]") != 0) {
    }
    for (uint32_t state = 0; state < c.states; state++) {
        word++;
        for (int choices = 0; word < end && **word == '('; word++) {
            c.has_choices |= choices++ > 0;
            for (word++; **word != ')'; word += 2 + c.rewards) {
                *XO_PUSH(c.arrows) =
                    (arrow){state, **word == 's' ? c.states : number_in(*word), word};
            }
        }
    }
    c.labels = word < end ? word + 1 : NULL;
    return c;
}

static void add_state_name(xo_text *out, const chain *c, uint32_t state) {
    if (c->labels && state < c->states) {
        xo_text_add(out, " ");
        xo_lean_add_label(out, c->labels[state]);
    }
}

static void add_arrow(xo_text *out, xo_lean_export *e, const chain *c, const arrow *a) {
    xo_text_add(out, "⟨");
    for (uint32_t i = 0; i <= c->rewards; i++) {
        xo_lean_add(out, e, c->numbers[number_in(a->words[1 + i])], XO_LEAN_LOOSE);
        if (i == 0) {
            xo_text_format(out, a->to == c->states ? ", none, [" : ", some %u, [", a->to);
        }
        xo_text_add(out, i > 0 && i < c->rewards ? ", " : "");
    }
    xo_text_add(out, "]⟩");
}

static void write_chain(xo_lean_export *e) {
    chain c = read_chain(e->term);
    xo_text *out = &e->term->text;
    const bool ok = (!c.has_choices || xo_lean_lacks(e, "it rests on a choice of policy")) &&
                    xo_lean_spend(e, ARROW_WORK * (double)c.arrows.count);
    const arrow *a = c.arrows.items;
    const arrow *end = c.arrows.count > 0 ? a + c.arrows.count : a;
    xo_text_add(out, "[");
    for (uint32_t state = 0; ok && state < c.states; state++) {
        const char *after = state + 1 < c.states ? "]," : "]]";
        xo_text_format(out, "\n  -- %u", state);
        add_state_name(out, &c, state);
        xo_text_format(out, "\n  [%s", a < end && a->from == state ? "" : after);
        for (; a < end && a->from == state; a++) {
            const bool more = a + 1 < end && a[1].from == state;
            add_arrow(out, e, &c, a);
            xo_text_format(out, "%s%s", more ? "," : after,
                           c.labels && a->to < c.states ? " -- to" : "");
            add_state_name(out, &c, a->to);
            xo_text_add(out, more ? "\n   " : "");
        }
    }
    e->term->topics |= XO_LEAN_EQUATIONS | XO_LEAN_CHAINS;
    xo_lean_define(e, "Chain");
    xo_free(c.arrows.items);
}

/* ---- Solutions ---- */

/* Each array has an entry for each state, and a last one for `stop`. */
typedef struct {
    chain c;
    bool *goals;
    uint32_t *gaining; /* above 0 where some path leads to a gain */
    uint32_t *ranks;
    char **values;
} solution;

/* Gives each state with no distance one more than the least that its arrows lead to. The states of
 * a goal have no arrows. */
static void spread_back(uint32_t *distances, const solution *s) {
    const chain *c = &s->c;
    if (c->arrows.count == 0) {
        return;
    }
    uint32_t *first = XO_NEW(uint32_t, c->states + 1);
    uint32_t *next = XO_NEW(uint32_t, c->arrows.count + 1);
    for (uint32_t i = 1; i <= c->arrows.count; i++) {
        next[i] = first[c->arrows.items[i - 1].to];
        first[c->arrows.items[i - 1].to] = i;
    }
    xo_ids queue = {0};
    for (uint32_t state = 0; state <= c->states; state++) {
        if (distances[state]) {
            *XO_PUSH(queue) = state;
        }
    }
    for (size_t at = 0; at < queue.count; at++) {
        for (uint32_t i = first[queue.items[at]]; i; i = next[i]) {
            const uint32_t from = c->arrows.items[i - 1].from;
            if (!distances[from] && !s->goals[from]) {
                distances[from] = distances[queue.items[at]] + 1;
                *XO_PUSH(queue) = from;
            }
        }
    }
    xo_free(queue.items);
    xo_free(next);
    xo_free(first);
}

static void read_goals(solution *s, xo_text *out, xo_lean_export *e) {
    const chain *c = &s->c;
    xo_text_add(out, " [");
    xo_lean_accept(e, "[");
    for (const char *between = ""; !xo_lean_accept(e, "]"); between = ", ") {
        const uint32_t goal = xo_lean_accept(e, "stop") ? c->states : xo_lean_count(e);
        xo_text_format(out, goal == c->states ? "%snone" : "%ssome %u", between, goal);
        s->goals[goal] = true;
    }
    xo_text_add(out, "]");
    for (uint32_t state = 0, i = 0; state <= c->states; state++) {
        const uint32_t first = i;
        while (i < c->arrows.count && c->arrows.items[i].from == state) {
            i++;
        }
        s->goals[state] |= i == first && s->goals[c->states];
        s->gaining[state] = s->goals[state];
    }
}

static void read_reward(solution *s, xo_text *out, xo_lean_export *e) {
    const bool steps = xo_lean_accept(e, "steps");
    const uint32_t reward = steps ? 0 : xo_lean_count(e);
    xo_text_format(out, steps ? " steps" : " (reward %u)", reward);
    for (size_t i = 0; i < s->c.arrows.count; i++) {
        const arrow *a = &s->c.arrows.items[i];
        s->gaining[a->from] |= steps || number_in(a->words[2 + reward]) != 0;
    }
}

static void read_values(solution *s, xo_lean_export *e) {
    fmpq_t value;
    fmpz_t scale;
    fmpq_init(value);
    fmpz_init(scale);
    fmpz_set_str(scale, xo_lean_word(e), HEXADECIMAL);
    double work = 0;
    while (e->next < e->term->words.count && work < XO_MOST_LEAN_WORK) {
        const uint32_t state = xo_lean_count(e);
        fmpz_set_str(fmpq_numref(value), xo_lean_word(e), HEXADECIMAL);
        fmpz_set_str(fmpq_denref(value), xo_lean_word(e), HEXADECIMAL);
        fmpz_mul(fmpq_denref(value), fmpq_denref(value), scale);
        fmpq_canonicalise(value);
        xo_text text = {0};
        xo_text_add_fmpq(&text, value);
        work += xo_lean_reading_work((double)text.length);
        s->values[state] = xo_text_take(&text);
    }
    xo_lean_spend(e, work + CHECK_WORK * (double)s->c.arrows.count);
    fmpq_clear(value);
    fmpz_clear(scale);
}

/* A state that the solution does not list has 0 if it cannot gain. Any other has 1 in a reach, as
 * long as no path leads from it to such a state. The rank is the distance from an end. */
static bool rank_states(solution *s, bool is_reach) {
    const uint32_t states = s->c.states;
    spread_back(s->gaining, s);
    for (uint32_t state = 0; state <= states; state++) {
        s->ranks[state] = !s->gaining[state];
    }
    spread_back(s->ranks, s);
    bool complete = true;
    for (uint32_t state = 0; state <= states; state++) {
        complete &= state == states || s->values[state] || !s->gaining[state] ||
                    (is_reach && !s->ranks[state]);
        s->ranks[state] = !s->gaining[state] || s->goals[state] || state == states;
    }
    spread_back(s->ranks, s);
    for (uint32_t state = 0; state < states; state++) {
        complete &= s->ranks[state] > 0;
    }
    return complete;
}

static void add_witness(xo_text *out, const solution *s, uint32_t first, uint32_t end) {
    if (end - first == 1) {
        const char *value = s->values[first] ? s->values[first] : s->gaining[first] ? "1" : "0";
        xo_text_format(out, "\n  (Witness.leaf (%s) %u)", value,
                       s->gaining[first] ? s->ranks[first] : 0);
        return;
    }
    const uint32_t middle = first + (end - first) / 2;
    xo_text_format(out, " (Witness.node %u", middle);
    add_witness(out, s, first, middle);
    add_witness(out, s, middle, end);
    xo_text_add(out, ")");
}

static void write_solution(xo_lean_export *e) {
    xo_lean_term *term = e->term;
    const char *source = xo_lean_word(e);
    const char *quantity = xo_lean_word(e);
    const bool is_reach = strcmp(quantity, "reach") == 0;
    const chain c = read_chain(&e->terms[xo_lean_step_named(source)]);
    solution s = {c, XO_NEW(bool, c.states + 1), XO_NEW(uint32_t, c.states + 1),
                  XO_NEW(uint32_t, c.states + 1), XO_NEW(char *, c.states + 1)};
    xo_text type = {0};
    xo_text_format(&type, "OnlySolution (%s", quantity);
    xo_lean_add_argument(&type, e, source);
    if (is_reach) {
        read_goals(&s, &type, e);
    } else if (strcmp(quantity, "total") == 0 || strcmp(quantity, "square") == 0) {
        read_reward(&s, &type, e);
    }
    if (*quantity == 's' && *term->words.items[e->next] == '$') {
        xo_lean_add_argument(&type, e, xo_lean_word(e));
        xo_text_add(&type, ".value");
    }
    xo_text_add(&type, ")");
    if (xo_lean_accept(e, "times")) {
        read_values(&s, e);
    } else {
        xo_lean_lacks(e, xo_lean_accept(e, "between") ? XO_LEAN_INEXACT
                                                      : "it is a rate, or has a given");
    }
    if (!term->lack && (rank_states(&s, is_reach) ||
                        xo_lean_lacks(e, "a state of its chain has no finite value"))) {
        xo_text_format(&term->evidence, "def witness%d : Witness :=", e->step);
        add_witness(&term->evidence, &s, 0, c.states);
        xo_text_add(&term->evidence, "\n");
        xo_text_format(&term->text, "witness%d.solution (by decide +kernel)", e->step);
        xo_lean_spend(e, term->work);
        xo_lean_define(e, type.bytes);
    }
    term->late = true;
    term->work = 0;
    xo_text_clear(&type);
    xo_strings_clear(&(xo_strings){s.values, c.states, c.states});
    xo_free(s.goals);
    xo_free(s.gaining);
    xo_free(s.ranks);
    xo_free(c.arrows.items);
}

static void add_answer(xo_lean_export *e, const char *solved, uint32_t state) {
    xo_lean_add(&e->term->text, e, solved, XO_LEAN_ATOM);
    xo_text_format(&e->term->text, ".value %u", state);
}

bool xo_lean_write_chain(xo_lean_export *e, const char *kind) {
    xo_lean_term *term = e->term;
    const bool is_variance = strcmp(kind, "variance") == 0;
    if (strcmp(kind, "chain") == 0) {
        write_chain(e);
    } else if (strcmp(kind, "solution") == 0) {
        write_solution(e);
    } else if ((is_variance || strcmp(kind, "mean") == 0 || strcmp(kind, "reach") == 0) &&
               !xo_lean_accept(e, "_")) {
        const char *solved = xo_lean_word(e);
        const uint32_t state = xo_lean_count(e);
        add_answer(e, solved, state);
        term->level = is_variance ? XO_LEAN_SUM : XO_LEAN_CALL;
        if (is_variance) {
            xo_text_add(&term->text, " - ");
            add_answer(e, e->terms[xo_lean_step_named(solved)].words.items[4], state);
            xo_text_add(&term->text, " ^ 2");
        }
        if (e->trace->steps.items[e->step - 1].name) {
            xo_lean_define(e, "Rat");
        }
    } else {
        return false;
    }
    return true;
}
