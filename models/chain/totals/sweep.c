#include "models/chain/totals/sweep.h"

#include <float.h>
#include <math.h>

enum { HEAP_WORK = 300, MOST_GROWTH = 8 };

/* A long total is charged by the byte, so that work bounds memory too. */
static const double BITS_PER_WORK = 8;

/* Free moves lead to lower nodes, so higher ones go first; XO_SETTLED wraps round to be last. */
static bool precedes(const xo_pending *a, const xo_pending *b) {
    const int order = fmpz_cmp(&a->total, &b->total);
    return order ? order < 0 : (uint32_t)(a->node + 1) > (uint32_t)(b->node + 1);
}

static void push(xo_sweep *sweep, const xo_pending *arrival) {
    *XO_PUSH(sweep->pending) = *arrival;
    xo_pending *heap = sweep->pending.items;
    size_t place = sweep->pending.count - 1;
    for (; place > 0 && precedes(arrival, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = *arrival;
}

static xo_pending pop(xo_sweep *sweep) {
    xo_pending *heap = sweep->pending.items;
    const xo_pending first = heap[0];
    const size_t last = --sweep->pending.count;
    size_t place = 0;
    for (size_t child = 1; child < last; child = 2 * place + 1) {
        child += child + 1 < last && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &heap[last])) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[last];
    return first;
}

static void arrival_clear(xo_pending *arrival) {
    fmpz_clear(&arrival->total);
    xo_number_clear(&arrival->chance);
}

void xo_sweep_init(xo_sweep *sweep, const xo_walk *walk) {
    *sweep = (xo_sweep){.walk = walk};
    push(sweep, &(xo_pending){.node = walk->start, .chance = XO_NUMBER_ONE});
}

void xo_sweep_clear(xo_sweep *sweep) {
    for (size_t i = 0; i < sweep->pending.count; i++) {
        arrival_clear(&sweep->pending.items[i]);
    }
    for (size_t i = 0; i < sweep->atoms.count; i++) {
        fmpz_clear(&sweep->atoms.items[i].total);
        xo_number_clear(&sweep->atoms.items[i].pmf);
        xo_number_clear(&sweep->atoms.items[i].cdf);
    }
    if (sweep->rounded) {
        xo_numbers_free(sweep->rounded, sweep->walk->chances.count);
    }
    xo_free(sweep->pending.items);
    xo_free(sweep->atoms.items);
    *sweep = (xo_sweep){0};
}

static void round_chances(xo_sweep *sweep, const xo_context *ctx) {
    const xo_walk *walk = sweep->walk;
    sweep->rounded = xo_numbers_new(walk->chances.count);
    for (size_t i = 0; i < walk->chances.count; i++) {
        xo_number_ball(sweep->rounded[i].ball, &walk->chances.items[i], ctx->effort.precision);
        sweep->rounded[i].doubt = walk->chances.items[i].doubt | XO_ROUNDED;
    }
}

/* A product with a short fraction is cheap, and a sum takes a gcd of half the bits. */
static double move_work(const xo_number *chance, const xo_context *ctx) {
    return HEAP_WORK + (chance->doubt ? 4 * xo_multiplication_work((double)ctx->effort.precision)
                                      : xo_gcd_work((double)xo_number_bits(chance) / 2) / 4);
}

static double size_of(const fmpz_t total) {
    return fmpz_bits(total) < DBL_MAX_EXP ? fmpz_get_d(total) : DBL_MAX;
}

static void add_atom(xo_sweep *sweep, const xo_pending *arrival, const xo_context *ctx) {
    xo_atom *atom = XO_PUSH(sweep->atoms);
    fmpz_set(&atom->total, &arrival->total);
    xo_number_set(&atom->pmf, &arrival->chance);
    xo_number_set(&atom->cdf, &arrival->chance);
    if (sweep->atoms.count > 1) {
        xo_number_add(&atom->cdf, &atom->cdf, &atom[-1].cdf, ctx);
    }
}

bool xo_sweep_advance(xo_sweep *sweep, xo_context *ctx) {
    const xo_walk *walk = sweep->walk;
    xo_pending here = pop(sweep);
    while (sweep->pending.count > 0 && !precedes(&here, sweep->pending.items)) {
        xo_pending same = pop(sweep);
        xo_number_add(&here.chance, &here.chance, &same.chance, ctx);
        arrival_clear(&same);
    }
    if (!sweep->rounded &&
        !xo_exact_is_cheap(ctx, (double)xo_number_bits(&here.chance), sweep->work)) {
        round_chances(sweep, ctx);
    }
    const xo_number *chances = sweep->rounded ? sweep->rounded : walk->chances.items;
    xo_run moves = {0, 0};
    if (here.node == XO_SETTLED) {
        add_atom(sweep, &here, ctx);
    } else {
        moves = xo_walk_moves(walk, here.node);
    }
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        if (move->target != XO_UNENDING) {
            xo_pending next = {.node = move->target, .chance = XO_NUMBER_ZERO};
            fmpz_add(&next.total, &here.total, &move->amount);
            xo_number_mul(&next.chance, &here.chance, &chances[move->chance], ctx);
            sweep->work +=
                move_work(&next.chance, ctx) + (double)fmpz_bits(&next.total) / BITS_PER_WORK;
            push(sweep, &next);
        }
    }
    if (sweep->work > 2 * sweep->later.work) {
        sweep->earlier = sweep->later;
        sweep->later = (xo_milestone){sweep->work, size_of(&here.total)};
    }
    arrival_clear(&here);
    return xo_work(ctx, 1 + moves.end - moves.first);
}

double xo_sweep_work_left(const xo_sweep *sweep, double total, const xo_context *ctx) {
    if (sweep->pending.count + sweep->atoms.count > XO_MOST_TOTALS) {
        return INFINITY;
    }
    /* The work goes on growing as the same power of the total, but no total takes more than every
     * move. */
    const xo_pending *first = sweep->pending.items;
    const double reached = size_of(&first->total);
    const double growth =
        log(sweep->work / sweep->earlier.work) / log((reached + 1) / (sweep->earlier.total + 1));
    const double ratio = (total + 1) / (reached + 1);
    const double dense =
        (total + 1 - reached) * (double)sweep->walk->moves.count * move_work(&first->chance, ctx);
    return fmin(sweep->work * (pow(ratio, fmin(fmax(growth, 2), MOST_GROWTH)) - 1),
                first->chance.doubt ? dense : dense * ratio);
}

const xo_atom *xo_sweep_find(const xo_sweep *sweep, const fmpz_t total) {
    size_t low = 0;
    for (size_t high = sweep->atoms.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (fmpz_cmp(&sweep->atoms.items[middle].total, total) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &sweep->atoms.items[low - 1] : NULL;
}

bool xo_sweep_quantile(fmpz_t out, const xo_sweep *sweep, const xo_number *q, xo_context *ctx) {
    size_t high = sweep->atoms.count - 1;
    for (size_t low = 0; low < high;) {
        const size_t middle = low + (high - low) / 2;
        bool enough = false;
        if (!xo_number_relate(&enough, &sweep->atoms.items[middle].cdf, XO_AT_LEAST, q, ctx)) {
            return false;
        }
        if (enough) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    fmpz_set(out, &sweep->atoms.items[high].total);
    return true;
}
