#include "tests/support/chains.h"

#include "tests/support/test.h"

static void name_state(xo_text *text, const void *data, uint32_t state) {
    (void)data;
    xo_text_format(text, "s(%u)", state);
}

void start_chain(xo_chain *chain) {
    xo_chain_init(chain, name_state, NULL);
}

void add_playing_state(xo_chain *chain) {
    xo_chain_add_state(chain);
    xo_chain_add_choice(chain);
}

void add_weighted_arrow(xo_chain *chain, uint32_t target, slong weight, slong total, slong amount) {
    xo_number x;
    xo_number_init(&x);
    fmpq_set_si(x.fraction, weight, (ulong)total);
    xo_chain_add_arrow(chain, target, xo_chain_share(chain, &x));
    xo_number_set_si(&x, amount);
    xo_chain_set_amount(chain, 0, xo_chain_share(chain, &x));
    xo_number_clear(&x);
}

void allow_fractions(void) {
    ctx->effort.exact_bits = XO_MOST_EXACT_BITS;
    ctx->effort.exact_work = 1e12;
}

void forbid_fractions(void) {
    ctx->effort.exact_work = 0;
}

static uint32_t random_target(uint32_t state, uint32_t size) {
    const slong near = FLINT_MAX(0, (slong)state + random_between(-1, 2));
    const slong target = random_between(0, 1) ? near : random_between(0, size);
    return target >= size ? XO_STOP : (uint32_t)target;
}

void start_random_chain(xo_chain *chain, uint32_t size, bool dense) {
    start_chain(chain);
    for (uint32_t state = 0; state < size; state++) {
        xo_chain_add_state(chain);
        const slong count = dense ? random_between(1, size) : random_between(0, 4);
        slong weights[MOST_RANDOM_STATES];
        slong total = 0;
        for (slong i = 0; i < count; i++) {
            weights[i] = random_between(0, 30) ? random_between(1, 5) : 1000000000;
            total += weights[i];
        }
        if (count > 0) {
            xo_chain_add_choice(chain);
        }
        for (slong i = 0; i < count; i++) {
            const slong amount = random_between(0, 1) ? 0 : random_between(-9, 9);
            add_weighted_arrow(chain, random_target(state, size), weights[i], total, amount);
        }
    }
}

void choose_random_effort(void) {
    ctx->effort.precision = random_between(0, 3) ? 108 : random_between(120, 300);
    ctx->effort.exact_work = (double)(random_between(0, 1) * random_between(0, 6000));
    ctx->effort.exact_bits = random_between(0, 200);
}

bool ask_mean(xo_number *out, xo_solver *solver, uint32_t start, uint32_t reward) {
    return xo_chain_answer(out, solver, &(xo_chain_question){XO_ASK_MEAN, start, .reward = reward},
                           ctx);
}

bool ask_reach(xo_number *out, xo_solver *solver, uint32_t start, xo_targets goal) {
    return xo_chain_answer(out, solver, &(xo_chain_question){XO_ASK_REACH, start, .goal = goal},
                           ctx);
}

bool ask_total(xo_number *out, xo_totals *totals, xo_total_ask ask, uint32_t reward,
               const xo_number *x) {
    return xo_totals_answer(out, totals, &(xo_total_question){ask, 0, reward, x}, ctx);
}

total_methods *total_methods_new(const xo_chain *chain) {
    total_methods *m = XO_NEW(total_methods, 1);
    m->tail_bracket.tail = true;
    assert_ok(xo_lattice_init(&m->lattice, (xo_total){.chain = chain}, ctx));
    xo_number finite = XO_NUMBER_ONE;
    if (m->lattice.unending != XO_ABSENT) {
        xo_solver *solver = xo_solver_new(chain);
        assert_ok(ask_reach(&finite, solver, 0, (xo_targets){m->lattice.settled, true}));
        xo_solver_free(solver);
    }
    if (m->lattice.walk.count > 0) {
        assert_ok(xo_walk_order(&m->ordered, &m->lattice.walk, (const fmpz[]){1}, false, ctx));
        m->recurrence = xo_recurrence_new(&m->ordered, &finite);
    }
    xo_number_clear(&finite);
    return m;
}

void total_methods_free(total_methods *methods) {
    xo_bracket_clear(&methods->bracket);
    xo_bracket_clear(&methods->tail_bracket);
    xo_recurrence_free(methods->recurrence);
    xo_walk_clear(&methods->ordered);
    xo_lattice_clear(&methods->lattice);
    xo_free(methods);
}
