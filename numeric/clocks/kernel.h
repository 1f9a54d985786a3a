/* The body of the kernel KERNEL_NAME, with one time in each lane.
 *
 * Groups of clocks are the leaves of two balanced trees, one for the wanted clocks and one for the
 * others. Going up, each branch gets the chances that k of its clocks have rung. Going down, a
 * wanted branch gets the mean prize given that k have, less a centre that is near the mean of all.
 * The many roundings then touch only that difference. */
#ifndef XO_NUMERIC_CLOCKS_KERNEL_H
#define XO_NUMERIC_CLOCKS_KERNEL_H

#include "exact/containers.h"
#include "numeric/clocks/chances.h"

#include <math.h>

enum {
    CLOCK_ROUNDINGS = 4, /* two for its chance, and two as it joins its group */
    TERM_ROUNDINGS = 8,  /* two for q, two as the centre is taken off, and four for w x q G */
    LOSS_FACTOR = 8,
    CLOCKS_PER_OPERATION = 2,
    BLOCK = 6,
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
    value *padded; /* room for a band between two blocks of zeros */
    /* The rest belong to the times and the tree in hand. */
    const xo_twofold *rates;
    size_t clocks;
    running_total *totals;
    value time;
    value weight;
    value *free_space;
    lanes lost;    /* the chance of all that was left out */
    lanes x_total; /* over the clocks below the cap */
    lanes centre;
    lanes mean_deviation; /* of the prizes from the centre */
    lanes most_deviation;
    lanes relative; /* the error of an outcome's chance */
    double x_error;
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

/* out[k] = the sum of a[j] b[offset + k + stride j] over the entries of both bands, for a stride of
 * 1 or -1. A sum of w terms takes w roundings. BLOCK sums advance together, so that none waits for
 * its last addition, and the last block may write past `count`. */
INLINE void slide(race_state *state, value *out, slong count, band a, band b, slong offset,
                  slong stride) {
    value *padded = state->padded + BLOCK;
    memcpy(padded, b.entries, (size_t)width(b) * sizeof(value));
    memset(padded + width(b), 0, BLOCK * sizeof(value));
    for (slong k = 0; k < count; k += BLOCK) {
        const slong at = offset + k;
        const slong from = FLINT_MAX(0, stride > 0 ? 1 - BLOCK - at : at + 1 - width(b));
        const slong end = FLINT_MIN(width(a), stride > 0 ? width(b) - at : at + BLOCK);
        value sums[BLOCK];
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK; i++) {
            sums[i] = constant(0);
        }
        for (slong j = from; j < end; j++) {
#pragma GCC unroll 8
            for (int i = 0; i < BLOCK; i++) {
                sums[i] = multiply_add(a.entries[j], padded[at + stride * j + i], sums[i]);
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK; i++) {
            out[k + i] = sums[i];
        }
    }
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
    lanes x_total = zero;
    lanes lost = zero;
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++) {
        const size_t clock = index * GROUP + i;
        const value x = clock < state->clocks ? multiply(spread(state->rates[clock]), state->time)
                                              : constant(0);
        const lane_mask below = x.high < cap;
        group->x[i] = make_value(choose(below, x.high, cap), choose(below, low_part(x), zero));
        largest = greater(group->x[i].high, largest);
        x_total += choose(below, x.high, zero);
        lost += choose(below, zero, broadcast(state->cut));
    }
    state->x_total += x_total;
    state->lost += lost;
    const int roundings = find_chances(group, &state->series, largest_lane(largest));
    state->x_roundings = FLINT_MAX(state->x_roundings, roundings);
    value row[GROUP + 1];
    row[0] = constant(1);
#pragma GCC unroll 8
    for (int i = 0; i < GROUP; i++) {
        join_clock(row, row, group, i);
    }
#pragma GCC unroll 9
    for (int k = 0; k <= GROUP; k++) {
        state->free_space[k] = row[k];
    }
    return (band){state->free_space, 0, GROUP + 1};
}

TARGET static band convolve(race_state *state, band a, band b) {
    band out = {state->free_space, a.first + b.first, a.first + b.first};
    if (width(a) > 0 && width(b) > 0) {
        out.end = a.end + b.end - 1;
    }
    slide(state, out.entries, width(out), a, b, 0, -1);
    state->roundings += (double)FLINT_MIN(width(a), width(b));
    return out;
}

/* Drops the ends that are below the cut, and keeps the space of the rest. */
INLINE band trim(race_state *state, band chances) {
    while (width(chances) > 0 && all_below(chances.entries[width(chances) - 1].high, state->cut)) {
        state->lost += chances.entries[width(chances) - 1].high;
        chances.end--;
    }
    while (width(chances) > 0 && all_below(chances.entries[0].high, state->cut)) {
        state->lost += chances.entries[0].high;
        chances.entries++;
        chances.first++;
    }
    state->free_space = chances.entries + width(chances);
    return chances;
}

TARGET static band count_rung(race_state *state, branch b) {
    band out;
    if (b.groups == 1) {
        out = count_group(state, b.first);
    } else {
        const band left = count_rung(state, left_of(b));
        out = convolve(state, left, count_rung(state, right_of(b)));
    }
    return state->chances[b.index] = trim(state, out);
}

INLINE size_t groups_for(size_t clocks) {
    return (clocks + GROUP - 1) / GROUP;
}

/* The chances of the counts among these clocks. Their tree replaces the one in hand. */
TARGET static band count_tree(race_state *state, const xo_twofold *rates, size_t clocks) {
    if (clocks == 0) {
        *state->free_space = constant(1);
        return (band){state->free_space++, 0, 1};
    }
    state->rates = rates;
    state->clocks = clocks;
    state->roundings += CLOCK_ROUNDINGS * (double)clocks;
    return count_rung(state, (branch){0, 0, groups_for(clocks)});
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
    const lanes relative = state->relative + (roundings + GROUP) * UNIT;
    const double term_error =
        (TERM_ROUNDINGS + state->summing_roundings) * UNIT + state->race->prize_error;
    const value centre = make_value(state->centre, broadcast(0));
#pragma GCC unroll 8
    for (int i = GROUP - 1; i >= 0; i--) {
        const value silent = group->silent[i];
        const value scale = multiply(group->x[i], state->weight);
        value mean = constant(0);
#pragma GCC unroll 8
        for (int k = 0; k <= i; k++) {
            mean = multiply_add(rows[i][k], means[k], mean);
        }
        mean = add(mean, centre);
        const lanes own = (group->x[i].high + 1) * state->x_error + term_error;
        const lanes deviation = lesser(state->mean_deviation, silent.high * state->most_deviation);
        running_total *total = &state->totals[index * GROUP + (size_t)i];
        total->sum = add(total->sum, multiply(multiply(scale, silent), mean));
        total->error += scale.high * (silent.high * absolute(state->centre) * own +
                                      deviation * (relative + own) +
                                      lesser(silent.high, state->lost) * (double)LOSS_FACTOR);
#pragma GCC unroll 8
        for (int k = 0; k < i; k++) {
            means[k] = multiply_add(means[k + 1], group->rung[i], multiply(means[k], silent));
        }
    }
}

/* `prizes` go by the count among the branch and the clocks beside it, whose chances are `beside`.
 * `roundings` were made on the way down to them. */
TARGET static void pay(race_state *state, branch b, band beside, band prizes, double roundings) {
    band own = state->chances[b.index];
    own.entries = state->free_space;
    slide(state, own.entries, width(own), beside, prizes, own.first + beside.first - prizes.first,
          1);
    roundings += (double)width(beside);
    if (b.groups == 1) {
        pay_group(state, b.first, own, roundings);
        return;
    }
    state->free_space += width(own);
    pay(state, left_of(b), state->chances[right_of(b).index], own, roundings);
    pay(state, right_of(b), state->chances[left_of(b).index], own, roundings);
    state->free_space = own.entries;
}

INLINE value prize_for(const xo_race *race, slong count) {
    return count < (slong)race->places ? spread(race->prizes[count]) : constant(0);
}

/* Replaces the chance of each count by its prize, less the centre. */
TARGET static void centre_prizes(race_state *state, band counts) {
    state->centre = state->mean_deviation = state->most_deviation = broadcast(0);
    for (slong k = 0; k < width(counts); k++) {
        state->centre += counts.entries[k].high * prize_for(state->race, counts.first + k).high;
    }
    const value less = make_value(-state->centre, broadcast(0));
    for (slong k = 0; k < width(counts); k++) {
        const value prize = add(prize_for(state->race, counts.first + k), less);
        state->mean_deviation += counts.entries[k].high * absolute(prize.high);
        state->most_deviation = greater(state->most_deviation, absolute(prize.high));
        counts.entries[k] = prize;
    }
}

INLINE value gather(const xo_twofold *numbers, size_t first, size_t end) {
    lanes high = broadcast(0);
    lanes low = broadcast(0);
    for (size_t lane = 0; lane < LANES && first + lane < end; lane++) {
        high[lane] = numbers[first + lane].high;
        low[lane] = numbers[first + lane].low;
    }
    return make_value(high, low);
}

/* The state is a copy, so that each variant starts from what the other clocks left. */
TARGET static void run_variant(race_state state, band others, const xo_twofold *rates) {
    const xo_race *race = state.race;
    const band wanted = count_tree(&state, rates, race->wanted);
    const band prizes = trim(&state, convolve(&state, wanted, others));
    centre_prizes(&state, prizes);
    /* A relative change of x moves q by x times as much, and 1 - q and x by no more. */
    state.x_error = race->x_error + (state.x_roundings + 1) * UNIT;
    state.relative = (state.x_total + (double)prizes.end) * state.x_error + state.roundings * UNIT;
    pay(&state, (branch){0, 0, groups_for(race->wanted)}, others, prizes, 0);
}

/* Lanes past the last time have time zero, and add nothing. */
TARGET static void run_times(race_state state, size_t first) {
    const xo_race *race = state.race;
    state.time = gather(race->times, first, race->time_count);
    state.weight = gather(race->weights, first, race->time_count);
    const band others = count_tree(&state, race->other_rates, race->others);
    for (size_t variant = 0; variant < race->variants; variant++) {
        run_variant(state, others, race->rates + variant * race->wanted);
        state.totals += groups_for(race->wanted) * GROUP;
    }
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

/* Room for the chances of every branch, and the prizes on one path down. */
TARGET static size_t space_for(size_t groups) {
    return (FLINT_BIT_COUNT(groups) + 5) * groups * (GROUP + 1) + BLOCK;
}

TARGET bool KERNEL_NAME(xo_race_total *totals, const xo_race *race, size_t part, size_t parts,
                        xo_context *ctx) {
    const size_t seats = groups_for(race->wanted) * GROUP;
    const size_t groups = groups_for(race->wanted) + groups_for(race->others);
    const size_t batches = race->time_count / (parts * LANES) + 1;
    race_state state = {.race = race,
                        .cut = ldexp(1, -race->cut_bits),
                        .cap = race->cut_bits * M_LN2,
                        .summing_roundings = (double)(batches + LANES),
                        .groups = XO_NEW(clock_group, groups),
                        .chances = XO_NEW(band, 2 * groups),
                        .padded = XO_NEW(value, (groups + 1) * GROUP + (size_t)2 * BLOCK),
                        .totals = XO_NEW(running_total, race->variants * seats),
                        .free_space = XO_NEW(value, space_for(groups)),
                        .lost = broadcast(UNDERFLOW_LOSS)};
    series_init(&state.series);
    const size_t results = race->variants * race->wanted;
    bool ok = true;
    for (size_t first = part * LANES; ok && first < race->time_count; first += parts * LANES) {
        run_times(state, first);
        ok = xo_work(ctx, (results + race->others) / CLOCKS_PER_OPERATION + 1);
    }
    for (size_t i = 0; i < results; i++) {
        totals[i] = add_lanes(&state.totals[i / race->wanted * seats + i % race->wanted]);
    }
    xo_free(state.groups);
    xo_free(state.chances);
    xo_free(state.padded);
    xo_free(state.totals);
    xo_free(state.free_space);
    return ok;
}

#endif
