/* Functions of rounded inputs: the steps `allowed`, `extreme` and `slope`
 * (docs/reference/certificates/ranges.md). */
#include "proofs/verify/box/rules.h"

#include <stdlib.h>
#include <string.h>

enum { LOW, HIGH, POINT, SIDE_WORDS, MOST_DEPTH = 20000 };
static const double MOST_WORK = 3e7;

static void free_side(void *side) {
    vf_numbers_free(side, SIDE_WORDS);
}

static bool check_allowed(vf_step *step) {
    vf_number *side = step->data = vf_numbers_new(SIDE_WORDS);
    step->free_data = free_side;
    const bool has_serial = vf_word();
    const bool ok =
        has_serial && vf_word() && vf_fraction(side[LOW].fraction) &&
        vf_fraction(side[HIGH].fraction) && vf_fraction(side[POINT].fraction) &&
        vf_require(vf_at_most(&side[LOW], &side[POINT]) && vf_at_most(&side[POINT], &side[HIGH]),
                   "an input is outside its range");
    vf_set(&step->value, &side[POINT]);
    return ok;
}

/* The claim that g >= bound all over the box, where g is the function or its negative. */
typedef struct {
    vf_function f;
    bool greatest;
    bool exact;
    vf_number bound;
    vf_number *ends;  /* of the part in hand: the low and the high one of each input */
    vf_number *point; /* where the solver found the extreme */
    int depth;
} search;

/* The point is a good place to cut, since an exact extreme needs a cut just there. */
static num cut_of(const search *s, size_t i) {
    num low = &s->ends[2 * i];
    num high = &s->ends[2 * i + 1];
    return vf_below(low, &s->point[i]) && vf_below(&s->point[i], high)
               ? &s->point[i]
               : DIV(ADD(low, high), vf_integer(2));
}

static bool is_flat(const search *s, size_t i) {
    return vf_same(&s->ends[2 * i], &s->ends[2 * i + 1]);
}

static jet evaluate(bool *followed, search *s) {
    const size_t count = s->f.input_count;
    vf_box.count = count;
    vf_box.offsets = vf_jets_allocate(count, sizeof(num));
    vf_box.exact = s->exact;
    jet *inputs = vf_jets_allocate(count, sizeof(jet));
    for (size_t i = 0; i < count; i++) {
        num centre = DIV(ADD(&s->ends[2 * i], &s->ends[2 * i + 1]), vf_integer(2));
        inputs[i] = vf_jet_input(i, &s->ends[2 * i], &s->ends[2 * i + 1], centre);
        vf_box.exact = vf_box.exact && is_flat(s, i);
    }
    jet value = vf_function_value(followed, &s->f, inputs);
    return s->greatest ? vf_jet_sub(vf_jet_constant(ZERO), value) : value;
}

/* What one look at the part in hand finds. */
typedef struct {
    bool shown;
    bool flattened; /* some sides were shrunk to the face that has the least value */
    size_t widest;  /* the side to cut, or the count of them for a point */
} finding;

static double size_of(num x) {
    num size = vf_loosened(vf_size_of(x));
    return mpfr_zero_p(size->high) ? -1e300 : (double)mpfr_get_exp(size->high);
}

static void use_slopes(finding *found, search *s, jet g) {
    double widest = 0;
    for (size_t i = 0; i < s->f.input_count; i++) {
        if (is_flat(s, i)) {
            continue;
        }
        const vf_number *side = s->f.inputs[i]->data;
        num slope = !g || !g->centre ? NULL : g->slopes && g->slopes[i] ? g->slopes[i] : ZERO;
        if (slope && (vf_low_sign(slope) >= 0 || vf_high_sign(slope) <= 0)) {
            const bool falls = vf_low_sign(slope) < 0;
            vf_set(&s->ends[2 * i + !falls], &s->ends[2 * i + falls]);
            found->flattened = true;
        }
        num width = SUB(&s->ends[2 * i + 1], &s->ends[2 * i]);
        const double size =
            size_of(slope ? MUL(width, slope) : DIV(width, SUB(&side[HIGH], &side[LOW])));
        if (found->widest == s->f.input_count || size > widest) {
            found->widest = i;
            widest = size;
        }
    }
}

static bool look(finding *found, search *s) {
    const size_t mark = vf_mark();
    bool ok = true;
    jet g = evaluate(&ok, s);
    *found = (finding){g && vf_at_most(&s->bound, g->value), .widest = s->f.input_count};
    if (ok && !found->shown) {
        use_slopes(found, s, g);
        ok = g ? (found->widest < s->f.input_count && !vf_below(g->value, &s->bound)) ||
                     vf_require_order(&s->bound, false, g->value, "some inputs pass the bound")
               : found->widest < s->f.input_count ||
                     vf_fail(VF_UNCHECKED,
                             "at some inputs a comparison turns, or a value is lacking");
    }
    vf_jets_release();
    vf_free_since(mark);
    return ok && (vf_box.work++ <= vf_limit(MOST_WORK) ||
                  vf_fail(VF_UNCHECKED, "the search over the inputs is past the limit of work"));
}

static bool prove(bool *on_cut, search *s, size_t side, num cut);

/* Each half may be left to the other if its least value is on the cut, but not both. */
static bool prove_halves(search *s, size_t side) {
    const size_t words = 2 * s->f.input_count;
    vf_number *whole = vf_numbers_new(words + 1);
    for (size_t i = 0; i < words; i++) {
        vf_set(&whole[i], &s->ends[i]);
    }
    const size_t mark = vf_mark();
    vf_set(&whole[words], cut_of(s, side));
    vf_free_since(mark);
    bool ok = (++s->depth <= MOST_DEPTH &&
               s->depth <= (long)s->f.input_count * mpfr_get_default_prec()) ||
              vf_fail(VF_UNCHECKED, "the search over the inputs is past the limit of depth");
    bool on_cut = false;
    for (size_t half = 0; ok && half < 2; half++) {
        for (size_t i = 0; i < words; i++) {
            vf_set(&s->ends[i], i == 2 * side + half ? &whole[words] : &whole[i]);
        }
        ok = prove(&on_cut, s, side, on_cut ? NULL : &whole[words]);
    }
    s->depth--;
    vf_numbers_free(whole, words + 1);
    return ok;
}

static bool prove(bool *on_cut, search *s, size_t side, num cut) {
    finding found = {.flattened = true};
    while (found.flattened) {
        *on_cut = cut && is_flat(s, side) && vf_same(&s->ends[2 * side], cut);
        if (*on_cut) {
            return true;
        }
        if (!look(&found, s)) {
            return false;
        }
    }
    return found.shown || prove_halves(s, found.widest);
}

static bool read_inputs(search *s) {
    const size_t count = s->f.input_count = vf_words_left() / 2;
    s->f.inputs = vf_allocate(count, sizeof(const vf_step *));
    s->ends = vf_numbers_new(2 * count);
    s->point = vf_numbers_new(count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = (s->f.inputs[i] = vf_reference("allowed")) && vf_fraction(s->point[i].fraction);
        const vf_number *side = ok ? s->f.inputs[i]->data : NULL;
        ok = ok && vf_require(vf_at_most(&side[LOW], &s->point[i]) &&
                                  vf_at_most(&s->point[i], &side[HIGH]),
                              "the point is outside the box");
    }
    return ok && vf_function_init(&s->f);
}

static bool read_function(search *s, vf_step *step) {
    if (vf_accept("_")) {
        return vf_fail(VF_UNCHECKED, "the solver could not state the function");
    }
    s->f.value = *vf_current.next;
    s->exact = step->stated_exactly;
    vf_box.work = 0;
    return vf_words_left() > 0 && vf_operand(&step->value);
}

static void search_clear(search *s) {
    vf_function_clear(&s->f);
    vf_numbers_free(s->ends, 2 * s->f.input_count);
    vf_numbers_free(s->point, s->f.input_count);
    free((void *)s->f.inputs);
    vf_clear(&s->bound);
}

/* The extreme lies between the bound and the value at the point. */
static bool check_extreme(vf_step *step) {
    search s = {.greatest = vf_accept("greatest")};
    vf_init(&s.bound);
    bool ok = (s.greatest || vf_expect("least")) && vf_fraction(s.bound.fraction) &&
              read_function(&s, step) && read_inputs(&s);
    (s.greatest ? vf_neg : vf_set)(&s.bound, &s.bound);
    for (size_t i = 0; ok && i < 2 * s.f.input_count; i++) {
        vf_set(&s.ends[i], (const vf_number *)s.f.inputs[i / 2]->data + i % 2);
    }
    ok = ok && prove(&(bool){false}, &s, 0, NULL);
    for (size_t i = 0; ok && i < 2 * s.f.input_count; i++) {
        vf_set(&s.ends[i], &s.point[i / 2]);
    }
    jet reached = ok ? evaluate(&ok, &s) : NULL;
    ok = ok && (reached || vf_fail(VF_IMPRECISE, "the value at the point is not shown"));
    if (ok) {
        vf_set(&step->value, &s.bound);
        if (!vf_same(reached->value, &s.bound)) {
            vf_hull(&step->value, &s.bound, reached->value);
        }
        (s.greatest ? vf_neg : vf_set)(&step->value, &step->value);
    }
    vf_jets_release();
    search_clear(&s);
    return ok;
}

/* The input has the offset 0 and the slope 1. Two sides of a kink give no single slope. */
static bool check_slope(vf_step *step) {
    search s = {0};
    vf_init(&s.bound);
    const vf_step *input = NULL;
    s.f.inputs = &input;
    s.f.input_count = 1;
    bool ok =
        read_function(&s, step) && (input = vf_reference("variable")) && vf_function_init(&s.f);
    if (ok) {
        vf_box = (struct vf_box){1, (num[]){ZERO}, s.exact, true, 0};
        const vf_jet x = {&input->value, &input->value, (num[]){ONE}};
        jet y = vf_function_value(&ok, &s.f, (jet[]){&x});
        ok = ok && ((y && y->centre) || vf_fail(VF_UNCHECKED, "it finds no slope there"));
        vf_set(&step->value, ok && y->slopes && y->slopes[0] ? y->slopes[0] : ZERO);
        vf_box = (struct vf_box){0};
    }
    vf_jets_release();
    vf_function_clear(&s.f);
    vf_clear(&s.bound);
    return ok;
}

static bool check_variable(vf_step *step) {
    return vf_word() && vf_operand(&step->value);
}

const vf_rule vf_extreme_rules[] = {
    {"allowed", VF_NUMBER, check_allowed},
    {"extreme", VF_NUMBER, check_extreme},
    {"variable", VF_NUMBER, check_variable},
    {"slope", VF_NUMBER, check_slope},
    {0},
};
