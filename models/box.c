#include "models/box.h"

#include "numeric/functions.h"
#include "numeric/slopes.h"

#include <math.h>

enum {
    MOST_BOXES = 40000,
    FEW_BOXES = 32,
    MOST_BOUND_BITS = 1 << 20,
    LEAST_SLICED_SIDES = 4,
    MOST_SLICE_BITS = 6,
    SPARE_SLICES = 500,
    SLICES_PER_GAIN = 8
};
static const double MOST_OPERATIONS = 4e7;

static const xo_method BRANCH_AND_BOUND = {
    "branch and bound over the inputs, with bounds on the slopes",
    "every part of the box is bounded, or shown to be no better than one of its faces",
    "docs/methods/ranges.md"};

/* ---- Points ---- */

bool xo_box_value(xo_number *out, const xo_box_function *f, const fmpq *point, xo_context *ctx) {
    xo_number *inputs = xo_numbers_new(f->count);
    for (size_t i = 0; i < f->count; i++) {
        xo_number_set_fmpq(&inputs[i], &point[i]);
    }
    xo_tracker *outer = xo_tracker_suspend(ctx);
    ctx->unrecorded++;
    const bool ok = f->value(out, inputs, f->data, ctx);
    ctx->unrecorded--;
    ctx->tracker = outer;
    xo_numbers_free(inputs, f->count);
    return ok;
}

/* The function has no value at a point, or none that bounds can settle. */
static bool only_lacks_value(const xo_context *ctx) {
    return ctx->failure.status == XO_INVALID || ctx->failure.status == XO_IMPRECISE;
}

static fmpq *nominal_point(const xo_box_function *f) {
    fmpq *point = _fmpq_vec_init((slong)f->count);
    for (size_t i = 0; i < f->count; i++) {
        fmpq_set(&point[i], &f->sides[i].nominal);
    }
    return point;
}

bool xo_box_survey_take(xo_box_survey *out, const xo_box_function *f, const xo_number *nominal,
                        bool both_ways, xo_context *ctx) {
    *out = (xo_box_survey){{nominal_point(f), nominal_point(f)}, f->count};
    fmpq *point = nominal_point(f);
    xo_number value;
    xo_number_init(&value);
    arb_t change;
    arf_t strongest;
    arb_init(change);
    arf_init(strongest);
    bool ok = true;
    ctx->unrecorded++;
    for (size_t move = 0; ok && move < 2 * f->count; move += both_ways ? 1 : 2) {
        const size_t i = move / 2;
        const fmpq *ends[] = {&f->sides[i].high, &f->sides[i].low};
        fmpq_set(&point[i], ends[move % 2]);
        const bool found = xo_box_value(&value, f, point, ctx);
        ok = found || only_lacks_value(ctx);
        fmpq_set(&point[i], &f->sides[i].nominal);
        xo_number_sub(&value, &value, nominal, ctx);
        xo_number_ball(change, &value, ctx->effort.precision);
        if (found && !arb_contains_zero(change)) {
            const bool rises = arb_is_positive(change);
            fmpq_set(&out->corners[rises][i], ends[move % 2]);
            fmpq_set(&out->corners[!rises][i], ends[1 - move % 2]);
            if (arf_cmpabs(arb_midref(change), strongest) > 0) {
                arf_set(strongest, arb_midref(change));
                out->strongest = i;
            }
        }
    }
    ctx->unrecorded--;
    arb_clear(change);
    arf_clear(strongest);
    xo_number_clear(&value);
    _fmpq_vec_clear(point, (slong)f->count);
    return ok;
}

void xo_box_survey_clear(xo_box_survey *survey, size_t count) {
    _fmpq_vec_clear(survey->corners[0], (slong)count);
    _fmpq_vec_clear(survey->corners[1], (slong)count);
}

enum { MOST_APPROACHES = 8, MOST_HALVINGS = 200 };

/* Toward the end by fifths of what is left, which keeps decimals short, and then by halves. */
static void next_share(fmpq_t t, const fmpq_t short_of, const fmpq_t past, int turn, bool single) {
    fmpq_sub(t, past, short_of);
    if (fmpq_is_one(past)) {
        fmpq_div_fmpz(t, t, &(fmpz){5});
        fmpq_mul_si(t, t, turn < MOST_APPROACHES);
        fmpq_sub(t, past, t);
    } else if (single) {
        fmpq_t high;
        fmpq_init(high);
        fmpq_div_2exp(t, t, 2);
        fmpq_sub(high, past, t);
        fmpq_add(t, short_of, t);
        fmpq_simplest_between(t, t, high);
        fmpq_clear(high);
    } else {
        fmpq_div_2exp(t, t, 1);
        fmpq_add(t, t, short_of);
    }
}

bool xo_box_find(fmpq *point, const xo_box_function *f, const fmpq *end, xo_box_target target,
                 xo_context *ctx) {
    enum { SHORT_OF, PAST, SHARE, COUNT };
    fmpq *t = _fmpq_vec_init(COUNT);
    fmpq_one(&t[PAST]);
    xo_number value;
    xo_number_init(&value);
    int side = -1;
    bool ok = true;
    for (int turn = 0; ok && side != 0 && turn < MOST_HALVINGS; turn++) {
        next_share(&t[SHARE], &t[SHORT_OF], &t[PAST], turn, target.single);
        if (turn > MOST_APPROACHES && fmpq_is_one(&t[PAST])) {
            fmpq_add(&t[SHARE], &t[SHORT_OF], &t[PAST]);
            fmpq_div_2exp(&t[SHARE], &t[SHARE], 1);
        }
        for (size_t i = 0; i < f->count; i++) {
            fmpq_sub(&point[i], &end[i], &f->sides[i].nominal);
            fmpq_mul(&point[i], &point[i], &t[SHARE]);
            fmpq_add(&point[i], &point[i], &f->sides[i].nominal);
        }
        ok = xo_box_value(&value, f, point, ctx) && target.judge(&side, &value, target.data, ctx);
        fmpq_set(&t[side < 0 ? SHORT_OF : PAST], &t[SHARE]);
    }
    xo_number_clear(&value);
    _fmpq_vec_clear(t, COUNT);
    return (ok && side == 0) ||
           ((ok || ctx->failure.status == XO_INVALID) &&
            xo_fail(ctx, XO_UNDECIDED,
                    "the allowed inputs give values on both sides, but none was found that fits"));
}

/* ---- Parts of the box ---- */

/* The search is for the least value of g, which is the function or its negative. */
typedef struct {
    fmpq *ends;    /* the low and the high end of each side */
    arf_t bound;   /* on g over all that it stands for; -inf if there is none */
    mag_t slack;   /* by which the parts that it stands for may fall below it */
    size_t widest; /* the side to cut */
    uint32_t depth;
} part;

struct xo_box_search {
    const xo_box_function *f;
    bool greatest;
    XO_ARRAY(part) heap; /* the least bound first */
    bool started;
    bool found;      /* a point with a value */
    xo_number least; /* of g at all those points */
    xo_interval at_best;
    fmpq *best;
    arf_t floor;  /* the least bound of the single points that have slack */
    mag_t spread; /* of g over the first part that had bounds */
    double boxes;
    slong slices; /* that were tried, less so many for each that could be dropped */
    uint64_t operations;
    xo_failure unbounded; /* why the latest part had no bound */
};

xo_box_search *xo_box_search_new(const xo_box_function *f, bool greatest) {
    xo_box_search *s = XO_NEW(xo_box_search, 1);
    *s = (xo_box_search){f, greatest, .least = XO_NUMBER_ZERO, .best = nominal_point(f)};
    arf_pos_inf(s->floor);
    return s;
}

static void part_clear(part *p, const xo_box_search *s) {
    _fmpq_vec_clear(p->ends, 2 * (slong)s->f->count);
    arf_clear(p->bound);
    mag_clear(p->slack);
}

void xo_box_search_free(xo_box_search *search) {
    if (!search) {
        return;
    }
    for (size_t i = 0; i < search->heap.count; i++) {
        part_clear(&search->heap.items[i], search);
    }
    xo_free(search->heap.items);
    xo_number_clear(&search->least);
    xo_interval_clear(&search->at_best);
    _fmpq_vec_clear(search->best, (slong)search->f->count);
    arf_clear(search->floor);
    mag_clear(search->spread);
    xo_free(search);
}

const fmpq *xo_box_best(const xo_box_search *search) {
    return search->best;
}

/* Among equal bounds the smaller part comes first, so that a pole is soon closed in on. */
static bool comes_before(const part *a, const part *b) {
    const int order = arf_cmp(a->bound, b->bound);
    return order < 0 || (order == 0 && a->depth > b->depth);
}

static void heap_push(xo_box_search *s, part p) {
    XO_PUSH(s->heap);
    size_t at = s->heap.count - 1;
    for (; at > 0 && comes_before(&p, &s->heap.items[(at - 1) / 2]); at = (at - 1) / 2) {
        s->heap.items[at] = s->heap.items[(at - 1) / 2];
    }
    s->heap.items[at] = p;
}

static part heap_pop(xo_box_search *s) {
    part *items = s->heap.items;
    const part first = items[0];
    const part last = items[--s->heap.count];
    size_t at = 0;
    for (size_t child = 1; child < s->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < s->heap.count && comes_before(&items[child + 1], &items[child]);
        if (!comes_before(&items[child], &last)) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

static bool is_flat(const part *p, size_t side) {
    return fmpq_equal(&p->ends[2 * side], &p->ends[2 * side + 1]);
}

/* The simplest fraction of each side's middle quarter. An extreme at a simple point is then met
 * exactly. */
static fmpq *centre_of(const part *p, size_t count) {
    fmpq *centre = _fmpq_vec_init((slong)count);
    fmpq_t margin;
    fmpq_init(margin);
    for (size_t i = 0; i < count; i++) {
        fmpq_sub(margin, &p->ends[2 * i + 1], &p->ends[2 * i]);
        fmpq_mul(margin, margin, &(fmpq){3, 8});
        fmpq_add(&centre[i], &p->ends[2 * i], margin);
        fmpq_sub(margin, &p->ends[2 * i + 1], margin);
        if (!is_flat(p, i)) {
            fmpq_simplest_between(&centre[i], &centre[i], margin);
        }
    }
    fmpq_clear(margin);
    return centre;
}

static bool note_value(xo_box_search *s, const xo_number *value, const fmpq *point,
                       xo_context *ctx) {
    xo_number g;
    xo_number_init(&g);
    (s->greatest ? xo_number_neg : xo_number_set)(&g, value);
    xo_interval bounds = {0};
    xo_interval_set_number(&bounds, &g, ctx->effort.precision);
    const bool better =
        !s->found || (g.doubt || s->least.doubt ? arf_cmp(bounds.high, s->at_best.high) < 0
                                                : fmpq_cmp(g.fraction, s->least.fraction) < 0);
    for (size_t i = 0; better && i < s->f->count; i++) {
        fmpq_set(&s->best[i], &point[i]);
    }
    if (better) {
        xo_interval_set(&s->at_best, &bounds);
    }
    const bool ok = xo_number_min(&s->least, s->found ? &s->least : &g, &g, ctx);
    s->found = true;
    xo_interval_clear(&bounds);
    xo_number_clear(&g);
    return ok;
}

/* A point with no value is passed over. */
static bool try_point(xo_box_search *s, const fmpq *point, xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    const bool ok = xo_box_value(&value, s->f, point, ctx) ? note_value(s, &value, point, ctx)
                                                           : only_lacks_value(ctx);
    xo_number_clear(&value);
    return ok;
}

/* What one evaluation over a part shows. */
typedef struct {
    xo_interval values; /* of g */
    bool bounded;
    bool empty;  /* no point of it has a value */
    bool smooth; /* the slopes tell how g changes, up to the noise */
    mag_t noise;
    xo_signs *signs; /* of each slope of g */
    size_t steepest; /* the side along which g may change most */
    xo_number centre;
} reading;

static void read_slopes(reading *r, const xo_jet *jet, const xo_slopes *slopes, bool greatest,
                        const xo_context *ctx) {
    mag_t size, effect, most;
    mag_init(size);
    mag_init(effect);
    mag_init(most);
    for (size_t i = 0; i + 1 < slopes->count; i++) {
        const xo_signs signs = jet->slopes ? xo_interval_signs(&jet->slopes[i]) : XO_ZERO;
        r->signs[i] = greatest ? xo_signs_negated(signs) : signs;
        if (signs != XO_ZERO) {
            xo_interval_size(effect, &jet->slopes[i]);
            xo_interval_size(size, &slopes->offsets[i]);
            mag_mul(effect, effect, size);
            r->steepest = mag_cmp(effect, most) > 0 ? i : r->steepest;
            mag_max(most, most, effect);
        }
    }
    if (jet->slopes) {
        xo_interval_size(r->noise, &jet->slopes[slopes->count]);
        mag_mul_2exp_si(r->noise, r->noise, 1);
    }
    xo_interval_size(size, &jet->value);
    mag_mul_2exp_si(size, size, -ctx->effort.accuracy / 2);
    r->smooth = mag_cmp(r->noise, size) <= 0 && !slopes->restricted && slopes->tracker.forks == 0;
    xo_number_set(&r->centre, &jet->centre);
    mag_clear(size);
    mag_clear(effect);
    mag_clear(most);
}

/* One way through the comparisons that the part leaves open; `forks` is how many it met. */
static bool read_path(reading *r, int *forks, uint32_t turns, xo_box_search *s, const part *p,
                      const fmpq *centre, xo_context *ctx) {
    const size_t count = s->f->count;
    xo_slopes slopes;
    xo_slopes_begin(&slopes, count, ctx);
    slopes.tracker.forks = 0;
    slopes.tracker.turns = turns;
    xo_number *inputs = xo_numbers_new(count + 1);
    xo_interval values = {0};
    for (size_t i = 0; i < count; i++) {
        xo_number_set_fmpq(&inputs[i], &centre[i]);
        if (!is_flat(p, i)) {
            arf_set_fmpq(values.low, &p->ends[2 * i], ctx->effort.precision, ARF_RND_FLOOR);
            arf_set_fmpq(values.high, &p->ends[2 * i + 1], ctx->effort.precision, ARF_RND_CEIL);
            xo_slopes_input(&inputs[i], &slopes, i, &values, &inputs[i], ctx);
        }
    }
    bool ok = s->f->value(&inputs[count], inputs, s->f->data, ctx);
    *forks = slopes.tracker.forks;
    if (ok) {
        const xo_jet *jet = xo_slopes_jet(&inputs[count], ctx);
        (s->greatest ? xo_interval_neg : xo_interval_set)(&values, &jet->value);
        xo_interval_join(&r->values, r->empty ? &values : &r->values, &values);
        r->empty = false;
        read_slopes(r, jet, &slopes, s->greatest, ctx);
    } else if (ctx->failure.status == XO_INVALID && slopes.tracker.violated) {
        ok = true;
    } else if (ctx->failure.status == XO_IMPRECISE ||
               (ctx->failure.status == XO_INVALID && *forks > 0)) {
        s->unbounded = ctx->failure;
        r->bounded = false;
        ok = true;
    }
    xo_interval_clear(&values);
    xo_numbers_free(inputs, count + 1);
    xo_slopes_end(&slopes, ctx);
    s->boxes++;
    return ok;
}

/* Each path turns the last comparison that is still false, and forgets those after it. */
static bool read_part(reading *r, xo_box_search *s, const part *p, const fmpq *centre,
                      xo_context *ctx) {
    r->bounded = r->empty = true;
    r->smooth = false;
    for (uint32_t turns = 0;;) {
        int forks = 0;
        if (!read_path(r, &forks, turns, s, p, centre, ctx)) {
            return false;
        }
        while (forks > 0 && turns >> (forks - 1) & 1) {
            forks--;
        }
        if (forks == 0 || !r->bounded) {
            r->smooth = r->smooth && r->bounded;
            return true;
        }
        turns = (turns & ((1U << (forks - 1)) - 1)) | 1U << (forks - 1);
    }
}

/* The side that is the largest share of what it was, or `count` for a point. */
static size_t widest_side(double *share, const xo_box_search *s, const part *p) {
    size_t widest = s->f->count;
    fmpq *widths = _fmpq_vec_init(2);
    *share = -INFINITY;
    for (size_t i = 0; i < s->f->count; i++) {
        if (!is_flat(p, i)) {
            fmpq_sub(&widths[0], &p->ends[2 * i + 1], &p->ends[2 * i]);
            fmpq_sub(&widths[1], &s->f->sides[i].high, &s->f->sides[i].low);
            fmpq_div(&widths[0], &widths[0], &widths[1]);
            const double bits =
                (fmpz_dlog(fmpq_numref(widths)) - fmpz_dlog(fmpq_denref(widths))) / log(2);
            widest = bits > *share ? i : widest;
            *share = fmax(*share, bits);
        }
    }
    _fmpq_vec_clear(widths, 2);
    return widest;
}

/* Where g never falls or never rises along a side, its least value is on one face, up to the noise.
 * Says whether it flattened any side. */
static bool flatten(part *p, const reading *r, size_t count) {
    bool flattened = false;
    for (size_t i = 0; r->smooth && i < count; i++) {
        if (!is_flat(p, i) && (r->signs[i] & XO_NOT_ZERO) != XO_NOT_ZERO) {
            const bool falls = r->signs[i] & XO_NEGATIVE;
            fmpq_set(&p->ends[2 * i + !falls], &p->ends[2 * i + falls]);
            flattened = true;
        }
    }
    if (flattened) {
        mag_add(p->slack, p->slack, r->noise);
    }
    return flattened;
}

static void lower_by_slack(arf_t out, const arf_t x, const part *p, const xo_context *ctx) {
    arf_t slack;
    arf_init(slack);
    arf_set_mag(slack, p->slack);
    arf_sub(slack, x, slack, ctx->effort.precision, ARF_RND_FLOOR);
    arf_swap(out, slack);
    arf_clear(slack);
}

static bool settle_point(xo_box_search *s, const part *p, const fmpq *point, xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    const bool ok = xo_box_value(&value, s->f, point, ctx) && note_value(s, &value, point, ctx);
    if (ok && !mag_is_zero(p->slack)) {
        xo_interval bounds = {0};
        (s->greatest ? xo_number_neg : xo_number_set)(&value, &value);
        xo_interval_set_number(&bounds, &value, ctx->effort.precision);
        lower_by_slack(bounds.low, bounds.low, p, ctx);
        arf_min(s->floor, s->floor, bounds.low);
        xo_interval_clear(&bounds);
    }
    xo_number_clear(&value);
    return ok;
}

static void raise_bound(part *p, xo_box_search *s, const reading *r, const xo_context *ctx) {
    arf_t x;
    arf_init(x);
    lower_by_slack(x, r->values.low, p, ctx);
    arf_max(p->bound, p->bound, x);
    if (mag_is_zero(s->spread)) {
        arf_sub(x, r->values.high, r->values.low, MAG_BITS, ARF_RND_UP);
        arf_get_mag(s->spread, x);
    }
    arf_clear(x);
}

typedef enum { DONE, OPEN, ON_THE_CUT } outcome;

/* Bounds the part, and shrinks it to its faces for as long as it can. `cut` is NULL, or the place
 * on side `p->widest` at which another part takes over from it. */
static bool examine(outcome *out, part *p, const fmpq *cut, xo_box_search *s, xo_context *ctx) {
    const size_t count = s->f->count;
    const size_t side = p->widest;
    reading r = {.signs = XO_NEW(xo_signs, count), .centre = XO_NUMBER_ZERO};
    bool ok = true;
    for (bool again = true; ok && again;) {
        double share = 0;
        fmpq *centre = centre_of(p, count);
        p->widest = widest_side(&share, s, p);
        *out = cut && is_flat(p, side) && fmpq_equal(&p->ends[2 * side], cut) ? ON_THE_CUT
               : p->widest == count                                           ? DONE
                                                                              : OPEN;
        ok = xo_work(ctx, 1) && (*out != DONE || settle_point(s, p, centre, ctx)) &&
             (*out != OPEN || read_part(&r, s, p, centre, ctx));
        again = false;
        if (ok && *out == OPEN && r.bounded && r.empty) {
            *out = DONE;
        } else if (ok && *out == OPEN) {
            if (r.bounded) {
                raise_bound(p, s, &r, ctx);
            }
            again = flatten(p, &r, count);
            p->widest = r.smooth ? r.steepest : p->widest;
            const bool sharp =
                !r.centre.doubt || arb_rel_accuracy_bits(r.centre.ball) >= ctx->effort.accuracy;
            ok = r.smooth && sharp ? note_value(s, &r.centre, centre, ctx)
                                   : try_point(s, centre, ctx);
            if (ok && !r.bounded && share < (double)-ctx->effort.accuracy) {
                ctx->failure = s->unbounded;
                ctx->failure.status = XO_UNDECIDED;
                ok = xo_cure(ctx, "it has no bounds near some allowed inputs; narrow them");
            }
        }
        _fmpq_vec_clear(centre, (slong)count);
    }
    xo_interval_clear(&r.values);
    xo_number_clear(&r.centre);
    mag_clear(r.noise);
    xo_free(r.signs);
    return ok;
}

static void keep_if_open(xo_box_search *s, part *p, outcome found) {
    if (found == OPEN) {
        heap_push(s, *p);
    } else {
        part_clear(p, s);
    }
}

/* A part cut in two: the lower piece, and the upper. */
typedef struct {
    part pieces[2];
    outcome found[2];
} halves;

/* A piece whose least value is on the cut is left to the other piece, which takes on its slack. */
static bool cut_part(halves *out, const part *whole, const fmpq *cut, xo_box_search *s,
                     xo_context *ctx) {
    const size_t side = whole->widest;
    *out = (halves){0};
    for (size_t i = 0; i < 2; i++) {
        part *p = &out->pieces[i];
        *p = (part){_fmpq_vec_init(2 * (slong)s->f->count), .widest = side,
                    .depth = whole->depth + 1};
        for (size_t j = 0; j < 2 * s->f->count; j++) {
            fmpq_set(&p->ends[j], j == 2 * side + 1 - i ? cut : &whole->ends[j]);
        }
        arf_set(p->bound, whole->bound);
        mag_set(p->slack, whole->slack);
    }
    part *lower = &out->pieces[0];
    part *upper = &out->pieces[1];
    bool ok = examine(&out->found[1], upper, cut, s, ctx);
    if (out->found[1] == ON_THE_CUT) {
        mag_set(lower->slack, upper->slack);
    }
    ok = ok && examine(&out->found[0], lower, out->found[1] == OPEN ? cut : NULL, s, ctx);
    if (out->found[0] == ON_THE_CUT) {
        mag_add(upper->slack, upper->slack, lower->slack);
        lower_by_slack(upper->bound, upper->bound, lower, ctx);
    }
    return ok;
}

/* Whether both pieces may still hold a better value than the best so far. */
static bool branches(const halves *h, const xo_box_search *s) {
    bool both = true;
    for (size_t i = 0; i < 2; i++) {
        both = both && h->found[i] == OPEN &&
               (!s->found || arf_cmp(h->pieces[i].bound, s->at_best.low) < 0);
    }
    return both;
}

static void halves_clear(halves *h, const xo_box_search *s) {
    part_clear(&h->pieces[0], s);
    part_clear(&h->pieces[1], s);
}

/* Branching on each of many sides multiplies the parts. So where the middle cut branches, thinner
 * and thinner slices are tried at both ends, for one that can be dropped. */
static bool try_slices(halves *best, const part *whole, xo_box_search *s, xo_context *ctx) {
    const fmpq *ends = &whole->ends[2 * whole->widest];
    size_t sides = 0;
    for (size_t i = 0; i < s->f->count; i++) {
        sides += !is_flat(whole, i);
    }
    fmpq *cut = _fmpq_vec_init(2);
    bool ok = true;
    for (ulong turn = 0; ok && sides >= LEAST_SLICED_SIDES && turn < 2 * MOST_SLICE_BITS - 2 &&
                         s->slices < SPARE_SLICES && branches(best, s);
         turn++, s->slices++) {
        const size_t end = (turn + whole->depth) % 2;
        fmpq_sub(&cut[1], &ends[1 - end], &ends[end]);
        fmpq_div_2exp(&cut[1], &cut[1], 2 + turn / 2);
        fmpq_add(&cut[0], &ends[end], &cut[1]);
        fmpq_div_2exp(&cut[1], &cut[1], 2);
        fmpq_sub(&cut[1], &cut[0], &cut[1]);
        fmpq_simplest_between(&cut[0], &cut[0], &cut[1]);
        halves trial;
        ok = cut_part(&trial, whole, &cut[0], s, ctx);
        if (ok && !branches(&trial, s)) {
            halves_clear(best, s);
            *best = trial;
            s->slices -= SLICES_PER_GAIN;
        } else {
            halves_clear(&trial, s);
        }
    }
    _fmpq_vec_clear(cut, 2);
    return ok;
}

static bool split(xo_box_search *s, xo_context *ctx) {
    part whole = heap_pop(s);
    fmpq *centre = centre_of(&whole, s->f->count);
    halves h;
    const bool ok =
        cut_part(&h, &whole, &centre[whole.widest], s, ctx) && try_slices(&h, &whole, s, ctx);
    for (size_t i = 2; i-- > 0;) {
        keep_if_open(s, &h.pieces[i], ok ? h.found[i] : DONE);
    }
    _fmpq_vec_clear(centre, (slong)s->f->count);
    part_clear(&whole, s);
    return ok;
}

/* With no slopes to go by, moving each input in turn finds a likely corner. */
static bool try_likely_corner(xo_box_search *s, xo_context *ctx) {
    fmpq *point = nominal_point(s->f);
    xo_number nominal;
    xo_number_init(&nominal);
    bool ok = xo_box_value(&nominal, s->f, point, ctx) && note_value(s, &nominal, point, ctx);
    if (ok) {
        xo_box_survey survey;
        ok = xo_box_survey_take(&survey, s->f, &nominal, false, ctx) &&
             try_point(s, survey.corners[s->greatest], ctx);
        xo_box_survey_clear(&survey, s->f->count);
    }
    xo_number_clear(&nominal);
    _fmpq_vec_clear(point, (slong)s->f->count);
    return ok;
}

static bool start(xo_box_search *s, xo_context *ctx) {
    part whole = {.ends = _fmpq_vec_init(2 * (slong)s->f->count)};
    for (size_t i = 0; i < s->f->count; i++) {
        fmpq_set(&whole.ends[2 * i], &s->f->sides[i].low);
        fmpq_set(&whole.ends[2 * i + 1], &s->f->sides[i].high);
    }
    arf_neg_inf(whole.bound);
    s->started = true;
    s->operations = ctx->operations;
    outcome found = DONE;
    const bool ok = examine(&found, &whole, NULL, s, ctx);
    keep_if_open(s, &whole, ok ? found : DONE);
    return ok && ((found == DONE && s->found) || try_likely_corner(s, ctx));
}

/* ---- Questions ---- */

static const arf_struct *least_bound(const xo_box_search *s) {
    const arf_struct *first = s->heap.count > 0 ? s->heap.items[0].bound : s->floor;
    return arf_cmp(first, s->floor) < 0 ? first : s->floor;
}

/* Whether cutting further would tell nothing at this accuracy. A value near 0 has no digits of its
 * own, so it is measured against the spread. A few more cuts may show a fraction to be the extreme.
 */
static bool is_narrow(const xo_box_search *s, const xo_context *ctx) {
    if (s->heap.count == 0 || arf_is_inf(s->heap.items[0].bound)) {
        return s->heap.count == 0;
    }
    arf_t gap;
    mag_t allowed, size;
    arf_init(gap);
    mag_init(allowed);
    mag_init(size);
    arf_sub(gap, s->at_best.low, s->heap.items[0].bound, MAG_BITS, ARF_RND_CEIL);
    mag_mul_2exp_si(allowed, s->spread, -ctx->effort.accuracy);
    xo_interval_size(size, &s->at_best);
    mag_max(allowed, allowed, size);
    mag_mul_2exp_si(allowed, allowed, -ctx->effort.accuracy);
    const bool may_be_exact = !s->least.doubt && s->boxes < FEW_BOXES;
    const bool narrow = may_be_exact ? arf_cmp(s->heap.items[0].bound, s->at_best.high) >= 0
                                     : arf_sgn(gap) <= 0 || arf_cmpabs_mag(gap, allowed) <= 0;
    arf_clear(gap);
    mag_clear(allowed);
    mag_clear(size);
    return narrow;
}

/* A part that holds a jump keeps its bound, even when its ends agree far beyond the precision. */
static bool is_tiny(const part *p, size_t count, const xo_context *ctx) {
    fmpq_t width;
    fmpq_init(width);
    bool tiny = p->depth > (size_t)ctx->effort.precision;
    for (size_t i = 0; tiny && i < count; i++) {
        fmpq_sub(width, &p->ends[2 * i + 1], &p->ends[2 * i]);
        fmpq_mul_2exp(width, width, 2 * (ulong)ctx->effort.precision);
        tiny = fmpq_cmp(width, &p->ends[2 * i + 1]) <= 0;
        fmpq_neg(width, width);
        tiny = tiny || fmpq_cmp(width, &p->ends[2 * i]) >= 0 || is_flat(p, i);
    }
    fmpq_clear(width);
    return tiny;
}

static bool is_spent(const xo_box_search *s, const xo_context *ctx) {
    return (s->heap.count > 0 && is_tiny(s->heap.items, s->f->count, ctx)) ||
           s->boxes > s->f->patience * MOST_BOXES ||
           (double)(ctx->operations - s->operations) > s->f->patience * MOST_OPERATIONS;
}

static bool refuse_work(const xo_box_search *s, xo_context *ctx) {
    if (arf_is_inf(least_bound(s))) {
        ctx->failure = s->unbounded;
        ctx->failure.status = XO_UNDECIDED;
        return xo_cure(ctx, "it has no bounds near some allowed inputs; narrow them");
    }
    return xo_fail(ctx, XO_UNDECIDED,
                   "the search over the allowed inputs reached its limit of work") ||
           xo_cure(ctx, "take the inputs that matter least as exact");
}

/* The least value of g, as far as it is known. Its bound is finite. */
static bool bound_least(xo_number *out, const xo_box_search *s, xo_context *ctx) {
    const arf_struct *bound = least_bound(s);
    xo_interval all = {0};
    xo_interval_set_number(&all, &s->least, ctx->effort.precision);
    bool ok = true;
    xo_number_set(out, &s->least);
    if (arf_cmp(bound, s->least.doubt ? all.low : all.high) < 0) {
        arb_t ball;
        arb_init(ball);
        arf_min(all.low, all.low, bound);
        xo_interval_ball(ball, &all);
        const bool spent = !is_narrow(s, ctx) && is_spent(s, ctx);
        ok = xo_number_set_ball(out, ball, spent ? XO_BRACKETED : XO_IRRATIONAL, ctx);
        arb_clear(ball);
    }
    xo_interval_clear(&all);
    return ok;
}

bool xo_box_bounds(xo_number *out, fmpq_t bound, const xo_box_search *search, xo_context *ctx) {
    if (!bound_least(out, search, ctx)) {
        return false;
    }
    xo_interval all = {0};
    xo_interval_set_number(&all, out, ctx->effort.precision);
    const bool fits = fmpz_bits(ARF_EXPREF(all.low)) < FLINT_BIT_COUNT(MOST_BOUND_BITS);
    fmpq_set(bound, out->fraction);
    if (out->doubt && fits) {
        xo_float_fraction(bound, all.low);
    }
    if (search->greatest) {
        xo_number_neg(out, out);
        fmpq_neg(bound, bound);
    }
    xo_interval_clear(&all);
    return fits || xo_fail(ctx, XO_LIMIT, "this value is past the limit of size for a certificate");
}

bool xo_box_extreme(xo_number *out, xo_box_search *search, xo_context *ctx) {
    xo_tracker *outer = xo_tracker_suspend(ctx);
    ctx->unrecorded++;
    bool ok = search->started || start(search, ctx);
    while (ok && !is_narrow(search, ctx) && !is_spent(search, ctx)) {
        ok = split(search, ctx);
    }
    ok = ok && (!arf_is_neg_inf(least_bound(search)) || refuse_work(search, ctx)) &&
         bound_least(out, search, ctx);
    (search->greatest ? xo_number_neg : xo_number_set)(out, out);
    xo_method_note(&ctx->methods, &BRANCH_AND_BOUND);
    ctx->unrecorded--;
    ctx->tracker = outer;
    return ok;
}

bool xo_box_reaches(bool *reaches, xo_box_search *search, const xo_number *bar, bool closed,
                    xo_context *ctx) {
    const xo_relation relation = closed ? XO_AT_MOST : XO_LESS;
    xo_number level, least;
    xo_number_init(&level);
    xo_number_init(&least);
    (search->greatest ? xo_number_neg : xo_number_set)(&level, bar);
    ctx->unrecorded++;
    bool ok = search->started || start(search, ctx);
    for (bool decided = false; ok && !decided;) {
        decided = (xo_number_relate(reaches, &search->least, relation, &level, ctx) && *reaches) ||
                  (!arf_is_neg_inf(least_bound(search)) && bound_least(&least, search, ctx) &&
                   xo_number_relate(reaches, &least, relation, &level, ctx));
        ok = decided || (!is_narrow(search, ctx) &&
                         (is_spent(search, ctx) ? refuse_work(search, ctx) : split(search, ctx)));
    }
    xo_method_note(&ctx->methods, &BRANCH_AND_BOUND);
    ctx->unrecorded--;
    xo_number_clear(&level);
    xo_number_clear(&least);
    return ok;
}
