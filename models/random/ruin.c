/* The risk of ruin: the chance that a running sum of draws falls to minus a budget. */
#include "models/random/node.h"

#include "numeric/functions.h"
#include "numeric/trace.h"

#include <math.h>

static const double MOST_RUIN_WORK = 2e9; /* values of the table, added over its steps */

static const xo_method BY_RUNNING_SUMS = {
    "a table of the running sum, less the plays that are ruined or safe",
    "both shares are exact or lower bounds, and the chance lies between them",
    "docs/methods/random.md"};

typedef struct {
    xo_law purse; /* the budget plus the sum so far, in plays that are still open */
    xo_law draw;
    xo_law block; /* of `block_draws` draws */
    fmpz_t block_draws;
    fmpz_t left;
    const xo_extremes *extremes; /* of one draw */
    xo_number shares[2];         /* ruined, and safe */
    slong bits;
} bankroll;

enum { RUINED, SAFE };

/* Takes out the plays that have nothing, and those that the draws left cannot ruin. */
static void close_plays(bankroll *b, const xo_context *ctx) {
    xo_law *purse = &b->purse;
    fmpq_t value, worst;
    fmpz weights[2] = {0, 0};
    fmpq_init(value);
    fmpq_init(worst);
    fmpq_mul_fmpz(worst, b->extremes->least, b->left);
    fmpq_neg(worst, worst);
    const bool any_safe = b->extremes->has_least || fmpz_is_zero(b->left);
    size_t ends[2] = {0, purse->atoms.count};
    for (int side = RUINED; side <= SAFE; side++) {
        while (ends[RUINED] < ends[SAFE]) {
            const size_t at = ends[side] - (size_t)side;
            xo_law_value(value, purse, at);
            if (side == RUINED ? fmpq_sgn(value) > 0 : !any_safe || fmpq_cmp(value, worst) <= 0) {
                break;
            }
            fmpz_add(&weights[side], &weights[side], &purse->atoms.items[at].weight);
            fmpz_clear(&purse->atoms.items[at].point);
            fmpz_clear(&purse->atoms.items[at].weight);
            ends[side] = at + (side == RUINED);
        }
        fmpq_set_fmpz_frac(value, &weights[side], purse->denominator);
        xo_number_add(&b->shares[side], &b->shares[side], &(xo_number){.fraction = {*value}}, ctx);
        fmpz_clear(&weights[side]);
    }
    purse->atoms.count = ends[SAFE] - ends[RUINED];
    if (purse->atoms.count > 0) {
        memmove(purse->atoms.items, purse->atoms.items + ends[RUINED],
                purse->atoms.count * sizeof(xo_law_atom));
    }
    fmpq_clear(value);
    fmpq_clear(worst);
}

/* No play of the tables is ruined before the last of so many draws. */
static void count_block(fmpz_t out, const bankroll *b) {
    fmpq_t poorest, loss;
    fmpq_init(poorest);
    fmpq_init(loss);
    xo_law_value(poorest, &b->purse, 0);
    xo_law_value(loss, &b->draw, 0);
    fmpz_set(out, b->left);
    if (fmpq_sgn(loss) < 0) {
        fmpq_div(poorest, poorest, loss);
        fmpz_fdiv_q(out, fmpq_numref(poorest), fmpq_denref(poorest));
        fmpz_neg(out, out);
        fmpz_set(out, fmpz_cmp(out, b->left) < 0 ? out : b->left);
    }
    fmpq_clear(poorest);
    fmpq_clear(loss);
}

/* The latest block serves again when it is only a little short. */
static bool play_block(bankroll *b, xo_context *ctx) {
    fmpz_t draws, spare;
    fmpz_init(draws);
    fmpz_init(spare);
    count_block(draws, b);
    fmpz_sub(spare, draws, b->block_draws);
    bool ok = true;
    if (fmpz_sgn(spare) < 0 || fmpz_cmp(spare, b->block_draws) >= 0) {
        fmpz_set(b->block_draws, draws);
        ok = xo_law_power(&b->block, &b->draw, draws, b->bits, ctx);
    } else if (fmpz_is_one(spare)) {
        ok = xo_law_convolve(&b->purse, &b->purse, &b->draw, b->bits, ctx);
        fmpz_sub_ui(b->left, b->left, 1);
    }
    fmpz_sub(b->left, b->left, b->block_draws);
    fmpz_clear(draws);
    fmpz_clear(spare);
    return ok && xo_law_convolve(&b->purse, &b->purse, &b->block, b->bits, ctx);
}

static bool play_out(bankroll *b, xo_context *ctx) {
    const double draws = fmpz_get_d(b->left);
    double work = 0;
    bool ok = true;
    for (close_plays(b, ctx); ok && b->purse.atoms.count > 0; close_plays(b, ctx)) {
        const double left = fmpz_get_d(b->left);
        ctx->progress = (xo_progress){"adding up draws", (uint64_t)fmin(draws - left, 1e18),
                                      .total = (uint64_t)fmin(draws, 1e18)};
        ok = play_block(b, ctx);
        const double values = (double)b->purse.atoms.count + 100;
        work += values;
        /* The table is widest about halfway, so a quarter of this pace is a low forecast. */
        const double ahead = values * left / (left - fmpz_get_d(b->left)) / 4;
        ok = ok && (work + (work > 1e6 ? ahead : 0) <= MOST_RUIN_WORK ||
                    xo_fail(ctx, XO_LIMIT,
                            "the risk of ruin over so many draws is past the limit of work") ||
                    xo_cure(ctx, "take fewer draws, or round the values to a larger common unit"));
    }
    return ok;
}

static bool give_risk(xo_number *out, bankroll *b, xo_context *ctx) {
    if (!b->purse.doubt) {
        xo_number_set(out, &b->shares[RUINED]);
        return true;
    }
    xo_number_complement(&b->shares[SAFE], &b->shares[SAFE], ctx);
    return xo_number_set_between(out, &b->shares[RUINED], &b->shares[SAFE], b->bits, b->purse.doubt,
                                 ctx);
}

static bool find_risk(xo_number *out, bankroll *b, xo_random *x, const fmpq_t budget,
                      xo_context *ctx) {
    b->bits = xo_random_bits(ctx) + 2 * (slong)fmpz_bits(b->left);
    const xo_law *draw = xo_random_law_to(x, b->bits, ctx);
    if (!draw || draw->atoms.count == 0) {
        return draw && xo_imprecise(ctx, draw->doubt, "this value is not known well enough");
    }
    xo_law_set(&b->draw, draw);
    const double draws = fmpz_get_d(b->left);
    const double bits = draws * fmpz_dlog(draw->denominator) / M_LN2;
    if (!xo_exact_is_cheap(ctx, bits,
                           draws * draws * (double)draw->atoms.count * (1 + bits / FLINT_BITS))) {
        xo_law_round(&b->draw, b->bits);
    }
    xo_law_set_constant(&b->purse, budget);
    xo_method_note(&ctx->methods, &BY_RUNNING_SUMS);
    return play_out(b, ctx) && give_risk(out, b, ctx);
}

bool xo_random_ruin(xo_number *out, const xo_number *draws, xo_random *x, const xo_number *budget,
                    xo_context *ctx) {
    xo_recording recording = xo_random_begin("random_ruin", x, ctx);
    if (recording.active) {
        xo_trace_operand(&recording.line, draws, ctx);
        xo_trace_operand(&recording.line, budget, ctx);
    }
    bankroll b = {.extremes = &x->extremes, .shares = {XO_NUMBER_ZERO, XO_NUMBER_ZERO}};
    xo_law_init(&b.purse);
    xo_law_init(&b.draw);
    xo_law_init(&b.block);
    const bool ok = xo_require_whole(b.left, draws, "the number of draws", ctx) &&
                    xo_require_nonnegative(draws, "the number of draws", ctx) &&
                    xo_require_positive(budget, "the budget", ctx) &&
                    xo_require_table_value(budget, ctx) &&
                    find_risk(out, &b, x, budget->fraction, ctx);
    xo_law_clear(&b.purse);
    xo_law_clear(&b.draw);
    xo_law_clear(&b.block);
    fmpz_clear(b.block_draws);
    fmpz_clear(b.left);
    xo_number_clear(&b.shares[RUINED]);
    xo_number_clear(&b.shares[SAFE]);
    xo_random_hint(&recording, out);
    return xo_record_end(&recording, ok, out, ctx);
}
