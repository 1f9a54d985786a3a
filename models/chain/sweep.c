#include "models/chain/sweep.h"

#include <float.h>
#include <math.h>

enum { HEAP_WORK = 300, MOST_GROWTH = 8, LEAST_STAGE_WORK = 10000, STAGE_SHARE = 8 };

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
    *sweep = (xo_sweep){.walk = walk, .unending = XO_NUMBER_ZERO};
    push(sweep, &(xo_pending){.node = walk->start, .chance = XO_NUMBER_ONE});
}

static size_t atoms_before(const xo_sweep *sweep, size_t stage) {
    return stage > 0 ? sweep->stages.items[stage - 1].atoms : 0;
}

void xo_sweep_clear(xo_sweep *sweep) {
    for (size_t i = 0; i < sweep->stages.count; i++) {
        xo_stage *stage = &sweep->stages.items[i];
        fmpz_clear(&stage->next);
        xo_number_clear(&stage->beyond);
        xo_numbers_free(stage->tails, stage->atoms - atoms_before(sweep, i));
    }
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
    xo_number_clear(&sweep->unending);
    xo_free(sweep->stages.items);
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

static double ball_move_work(const xo_context *ctx) {
    return HEAP_WORK + 4 * xo_multiplication_work((double)ctx->effort.precision);
}

/* A product with a short fraction is cheap, and a sum takes a gcd of half the bits. */
static double move_work(const xo_number *chance, const xo_context *ctx) {
    return chance->doubt ? ball_move_work(ctx)
                         : HEAP_WORK + xo_gcd_work((double)xo_number_bits(chance) / 2) / 4;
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

/* Follows the moves from the first pending node and total. */
static bool advance(xo_sweep *sweep, xo_context *ctx) {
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
    xo_id_range moves = {0, 0};
    if (here.node == XO_SETTLED) {
        add_atom(sweep, &here, ctx);
    } else {
        moves = xo_walk_moves(walk, here.node);
    }
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        if (move->target == XO_UNENDING) {
            xo_number_addmul(&sweep->unending, &here.chance, &chances[move->chance], ctx);
            sweep->work += move_work(&sweep->unending, ctx);
        } else {
            xo_pending next = {.node = move->target, .chance = XO_NUMBER_ZERO};
            fmpz_add(&next.total, &here.total, &move->amount);
            xo_number_mul(&next.chance, &here.chance, &chances[move->chance], ctx);
            sweep->work +=
                move_work(&next.chance, ctx) + (double)fmpz_bits(&next.total) / BITS_PER_WORK;
            push(sweep, &next);
        }
    }
    arrival_clear(&here);
    return xo_work(ctx, 1 + moves.end - moves.first);
}

static bool is_full(const xo_sweep *sweep) {
    return sweep->pending.count + sweep->atoms.count > XO_MOST_TOTALS;
}

/* Every play is in an atom, pending or unending, so this is 1 - cdf with nothing subtracted. */
static void add_up_beyond(xo_number *out, const xo_sweep *sweep, const xo_context *ctx) {
    arb_t part;
    arb_init(part);
    xo_number_ball(out->ball, &sweep->unending, ctx->effort.precision);
    out->doubt = sweep->unending.doubt | sweep->atoms.items[sweep->atoms.count - 1].cdf.doubt;
    for (size_t i = 0; i < sweep->pending.count; i++) {
        xo_number_ball(part, &sweep->pending.items[i].chance, ctx->effort.precision);
        arb_add(out->ball, out->ball, part, ctx->effort.precision);
        out->doubt |= sweep->pending.items[i].chance.doubt;
    }
    arb_clear(part);
}

static void add_stage(xo_sweep *sweep, const xo_context *ctx) {
    xo_stage *stage = XO_PUSH(sweep->stages);
    *stage = (xo_stage){.atoms = sweep->atoms.count,
                        .work = sweep->work,
                        .ended = sweep->pending.count == 0,
                        .full = is_full(sweep),
                        .rounded = sweep->rounded != NULL,
                        .beyond = XO_NUMBER_ZERO};
    if (!stage->ended) {
        fmpz_set(&stage->next, &sweep->pending.items->total);
        stage->move_work = move_work(&sweep->pending.items->chance, ctx);
    }
    if (stage->atoms > 0 && sweep->atoms.items[stage->atoms - 1].cdf.doubt) {
        add_up_beyond(&stage->beyond, sweep, ctx);
    }
}

bool xo_sweep_reach(xo_sweep *sweep, size_t stage, xo_context *ctx) {
    while (sweep->stages.count <= stage) {
        const size_t count = sweep->stages.count;
        const double done = count > 0 ? sweep->stages.items[count - 1].work : 0;
        const double pause = done + fmax(LEAST_STAGE_WORK, done / STAGE_SHARE);
        while (sweep->pending.count > 0 && sweep->work < pause && !is_full(sweep)) {
            ctx->progress = (xo_progress){"adding up totals", .done = sweep->atoms.count};
            if (!advance(sweep, ctx)) {
                return false;
            }
        }
        add_stage(sweep, ctx);
    }
    return true;
}

double xo_sweep_work_left(const xo_sweep *sweep, size_t stage, const fmpz_t total,
                          const xo_context *ctx) {
    const xo_stage *now = &sweep->stages.items[stage];
    if (now->full) {
        return INFINITY;
    }
    /* The work goes on growing as the power of the total that it has since a third of it. */
    const xo_stage *then = now;
    while (then > sweep->stages.items && 3 * then->work > now->work) {
        then--;
    }
    const double reached = size_of(&now->next) + 1;
    const double growth = log(now->work / then->work) / log(reached / (size_of(&then->next) + 1));
    const double ratio = (size_of(total) + 1) / reached;
    const double trend = now->work * (pow(ratio, fmin(fmax(growth, 1), MOST_GROWTH)) - 1);
    /* No total takes more than every move. Fractions grow with the total until they are rounded. */
    const double moves = (size_of(total) + 2 - reached) * (double)sweep->walk->moves.count;
    const double in_balls = moves * ball_move_work(ctx);
    const double most = now->rounded ? in_balls
                                     : fmin(moves * now->move_work * ratio,
                                            fmax(0, ctx->effort.exact_work - now->work) + in_balls);
    return fmin(trend, most);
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

void xo_sweep_tail(xo_number *out, xo_sweep *sweep, const xo_atom *atom, const xo_context *ctx) {
    if (!atom->cdf.doubt) {
        xo_number_complement(out, &atom->cdf, ctx);
        return;
    }
    const size_t index = (size_t)(atom - sweep->atoms.items);
    size_t place = 0;
    while (sweep->stages.items[place].atoms <= index) {
        place++;
    }
    xo_stage *stage = &sweep->stages.items[place];
    const size_t first = atoms_before(sweep, place);
    if (!stage->tails) {
        const size_t count = stage->atoms - first;
        stage->tails = xo_numbers_new(count);
        xo_number_set(&stage->tails[count - 1], &stage->beyond);
        for (size_t i = count - 1; i > 0; i--) {
            xo_number_add(&stage->tails[i - 1], &stage->tails[i],
                          &sweep->atoms.items[first + i].pmf, ctx);
        }
    }
    xo_number_set(out, &stage->tails[index - first]);
}

bool xo_sweep_quantile(fmpz_t out, const xo_sweep *sweep, size_t stage, const xo_number *q,
                       xo_context *ctx) {
    size_t high = sweep->stages.items[stage].atoms - 1;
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
