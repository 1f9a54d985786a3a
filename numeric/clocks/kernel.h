/* The body of the kernel KERNEL_NAME, with one time in each lane.
 *
 * Groups of clocks are the leaves of a balanced tree. Going up, each branch gets the chances that
 * k of its clocks have rung. Going down, it gets the mean prize given that k have. */
#ifndef XO_NUMERIC_CLOCKS_KERNEL_H
#define XO_NUMERIC_CLOCKS_KERNEL_H

#include "exact/containers.h"
#include "numeric/clocks/chances.h"

#include <math.h>

enum {
    CLOCK_ROUNDINGS = 4, /* two for its chance, and two as it joins its group */
    TERM_ROUNDINGS = 2,  /* for x * q * G */
    LOSS_FACTOR = 4,
    CLOCKS_PER_OPERATION = 2,
};

static const double UNDERFLOW_LOSS = 0x1p-300;
static const double HIGHER_ORDERS = 1.0625; /* also covers the rounding of the bound itself */

/* Entries for the counts from `first` to before `end`; all others are zero. */
typedef struct {
    value *entries;
    slong first;
    slong end;
} band;

/* The groups from `first` on. Bands are numbered in preorder. */
typedef struct {
    size_t index;
    size_t first;
    size_t groups;
} branch;

typedef struct {
    value sum;
    lanes error;
} running_total;

typedef struct {
    const xo_race *race;
    exp_series series;
    double cut;
    double cap; /* on x, where q falls to the cut */
    double summing_roundings;
    clock_group *groups;
    band *chances;
    running_total *totals;
    /* The rest belong to the times in hand. */
    value time;
    value *free_space;
    lanes lost;     /* the chance of all that was left out */
    lanes x_total;  /* over the clocks below the cap */
    lanes relative; /* the error that all clocks share */
    double roundings;
    int x_roundings;
} race_state;

INLINE branch left_of(branch b) {
    return (branch){b.index + 1, b.first, b.groups / 2};
}

INLINE branch right_of(branch b) {
    const size_t half = b.groups / 2;
    return (branch){b.index + 2 * half, b.first + half, b.groups - half};
}

INLINE slong width(band b) {
    return b.end - b.first;
}

/* The sum of a[j] * b[j * stride]. Two running sums halve both the wait and the rounding. */
INLINE value dot(const value *a, const value *b, slong stride, slong count) {
    value even = constant(0);
    value odd = constant(0);
    slong j = 0;
    for (; j + 1 < count; j += 2) {
        even = multiply_add(a[j], b[j * stride], even);
        odd = multiply_add(a[j + 1], b[(j + 1) * stride], odd);
    }
    if (j < count) {
        even = multiply_add(a[j], b[j * stride], even);
    }
    return add(even, odd);
}

INLINE double dot_roundings(slong count) {
    const slong longer_half = (count + 1) / 2;
    return (double)(longer_half + 1);
}

/* Row i + 1, of the chances among the first i + 1 clocks, from row i. They may be one array. */
INLINE void join_clock(value *next, const value *row, const clock_group *group, int i) {
    next[i + 1] = multiply(row[i], group->rung[i]);
#pragma GCC unroll 8
    for (int k = i; k > 0; k--) {
        next[k] = multiply_add(row[k - 1], group->rung[i], multiply(row[k], group->silent[i]));
    }
    next[0] = multiply(row[0], group->silent[i]);
}

/* Clocks past the last have rate zero, and never ring. */
TARGET static band count_group(race_state *state, size_t index) {
    clock_group *group = &state->groups[index];
    const lanes cap = broadcast(state->cap);
    const lanes zero = broadcast(0);
    lanes largest = zero;
    for (size_t i = 0; i < GROUP; i++) {
        const size_t clock = index * GROUP + i;
        const value x = clock < state->race->clocks
                            ? multiply(spread(state->race->rates[clock]), state->time)
                            : constant(0);
        const lane_mask below = x.high < cap;
        group->x[i] = make_value(choose(below, x.high, cap), choose(below, low_part(x), zero));
        largest = choose(group->x[i].high > largest, group->x[i].high, largest);
        state->x_total += choose(below, x.high, zero);
        state->lost += choose(below, zero, broadcast(state->cut));
    }
    const int roundings = find_chances(group, &state->series, largest_lane(largest));
    state->x_roundings = FLINT_MAX(state->x_roundings, roundings);
    value *row = state->free_space;
    row[0] = constant(1);
#pragma GCC unroll 8
    for (int i = 0; i < GROUP; i++) {
        join_clock(row, row, group, i);
    }
    return (band){row, 0, FLINT_MIN(GROUP + 1, (slong)state->race->places)};
}

TARGET static band convolve(race_state *state, band a, band b) {
    band out = {state->free_space, a.first + b.first, a.first + b.first};
    if (width(a) > 0 && width(b) > 0) {
        out.end = FLINT_MAX(out.first, FLINT_MIN(a.end + b.end - 1, (slong)state->race->places));
    }
    for (slong k = 0; k < width(out); k++) {
        const slong from = FLINT_MAX(0, k - width(b) + 1);
        const slong count = FLINT_MIN(k + 1, width(a)) - from;
        out.entries[k] = dot(a.entries + from, b.entries + k - from, -1, count);
    }
    state->roundings += dot_roundings(FLINT_MIN(width(a), width(b)));
    return out;
}

TARGET static void count_rung(race_state *state, branch b) {
    band out;
    if (b.groups == 1) {
        out = count_group(state, b.first);
    } else {
        count_rung(state, left_of(b));
        count_rung(state, right_of(b));
        out = convolve(state, state->chances[left_of(b).index], state->chances[right_of(b).index]);
    }
    while (width(out) > 0 && largest_lane(out.entries[width(out) - 1].high) < state->cut) {
        state->lost += out.entries[width(out) - 1].high;
        out.end--;
    }
    while (width(out) > 0 && largest_lane(out.entries[0].high) < state->cut) {
        state->lost += out.entries[0].high;
        out.entries++;
        out.first++;
    }
    state->chances[b.index] = out;
    state->free_space = out.entries + width(out);
}

TARGET static void pay_group(race_state *state, size_t index, band prizes, double roundings) {
    const clock_group *group = &state->groups[index];
    value rows[GROUP][GROUP];
    value means[GROUP]; /* given the count among the clocks before i, with i silent */
    rows[0][0] = constant(1);
#pragma GCC unroll 8
    for (int i = 0; i + 1 < GROUP; i++) {
        join_clock(rows[i + 1], rows[i], group, i);
    }
    for (slong k = 0; k < GROUP; k++) {
        const bool inside = k >= prizes.first && k < prizes.end;
        means[k] = inside ? prizes.entries[k - prizes.first] : constant(0);
    }
    const lanes relative = state->relative + (roundings + dot_roundings(GROUP)) * UNIT;
#pragma GCC unroll 8
    for (int i = GROUP - 1; i >= 0; i--) {
        const value silent = group->silent[i];
        const value term = multiply(multiply(group->x[i], silent), dot(rows[i], means, 1, i + 1));
        const lanes lost = choose(silent.high < state->lost, silent.high, state->lost);
        running_total *total = &state->totals[index * GROUP + (size_t)i];
        total->sum = add(total->sum, term);
        total->error += term.high * relative + group->x[i].high * lost * (double)LOSS_FACTOR;
#pragma GCC unroll 8
        for (int k = 0; k < i; k++) {
            means[k] = multiply_add(means[k + 1], group->rung[i], multiply(means[k], silent));
        }
    }
}

/* `roundings` were made on the way down to these prizes. */
TARGET static void pay(race_state *state, branch b, band prizes, double roundings) {
    if (b.groups == 1) {
        pay_group(state, b.first, prizes, roundings);
        return;
    }
    const branch sides[] = {left_of(b), right_of(b)};
    for (int side = 0; side < 2; side++) {
        const band other = state->chances[sides[1 - side].index];
        band own = state->chances[sides[side].index];
        own.entries = state->free_space;
        for (slong k = 0; k < width(own); k++) {
            const slong shift = own.first + k + other.first - prizes.first;
            const slong from = FLINT_MAX(0, -shift);
            const slong count = FLINT_MIN(width(other), width(prizes) - shift) - from;
            own.entries[k] =
                count > 0 ? dot(other.entries + from, prizes.entries + shift + from, 1, count)
                          : constant(0);
        }
        state->free_space += width(own);
        pay(state, sides[side], own, roundings + dot_roundings(width(other)));
        state->free_space = own.entries;
    }
}

/* Lanes past the last time have time zero, and add nothing. */
TARGET static void run_times(race_state *state, branch root, size_t first, value *space) {
    const xo_race *race = state->race;
    lanes high = broadcast(0);
    lanes low = broadcast(0);
    for (size_t lane = 0; lane < LANES && first + lane < race->time_count; lane++) {
        high[lane] = race->times[first + lane].high;
        low[lane] = race->times[first + lane].low;
    }
    state->time = make_value(high, low);
    state->free_space = space;
    state->lost = broadcast(UNDERFLOW_LOSS);
    state->x_total = broadcast(0);
    state->roundings = CLOCK_ROUNDINGS * (double)race->clocks + TERM_ROUNDINGS;
    state->x_roundings = 0;
    count_rung(state, root);
    band prizes = state->chances[root.index];
    for (slong k = 0; k < width(prizes); k++) {
        prizes.entries[k] = spread(race->prizes[prizes.first + k]);
    }
    /* A relative change of x moves q by x times as much, and 1 - q and x by no more. */
    const double x_error = race->x_error + (state->x_roundings + 1) * UNIT;
    state->relative = (state->x_total + (double)prizes.end) * x_error +
                      ((state->roundings + state->summing_roundings) * UNIT + race->prize_error);
    pay(state, root, prizes, 0);
}

TARGET static xo_race_total add_lanes(const running_total *total) {
    value sum = constant(0);
    double error = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum = add(sum, spread((xo_twofold){total->sum.high[lane], low_part(total->sum)[lane]}));
        error += total->error[lane];
    }
    return (xo_race_total){{sum.high[0], low_part(sum)[0]}, error * HIGHER_ORDERS};
}

/* Room for the chances of every branch, and as much for its prizes. */
TARGET static size_t space_for(branch b, size_t places) {
    if (b.groups == 1) {
        return (size_t)2 * (GROUP + 1);
    }
    return 2 * FLINT_MIN(b.groups * GROUP + 1, places) + space_for(left_of(b), places) +
           space_for(right_of(b), places);
}

TARGET bool KERNEL_NAME(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                        xo_context *ctx) {
    const branch root = {0, 0, (race->clocks + GROUP - 1) / GROUP};
    const size_t batches = race->time_count / (parts * LANES) + 1;
    race_state state = {.race = race,
                        .cut = ldexp(1, -race->cut_bits),
                        .cap = race->cut_bits * M_LN2,
                        .summing_roundings = (double)(batches + LANES),
                        .groups = XO_NEW(clock_group, root.groups),
                        .chances = XO_NEW(band, 2 * root.groups),
                        .totals = XO_NEW(running_total, root.groups * GROUP)};
    value *space = XO_NEW(value, space_for(root, race->places));
    series_init(&state.series);
    bool ok = true;
    for (size_t first = part * LANES; ok && first < race->time_count; first += parts * LANES) {
        run_times(&state, root, first, space);
        ok = xo_work(ctx, race->clocks / CLOCKS_PER_OPERATION + 1);
    }
    for (size_t i = 0; i < race->clocks; i++) {
        totals[i] = add_lanes(&state.totals[i]);
    }
    xo_free(space);
    xo_free(state.groups);
    xo_free(state.chances);
    xo_free(state.totals);
    return ok;
}

#endif
