#include "lang/statements/table_cells.h"

#include "exact/parallel.h"
#include "exact/stack.h"
#include "lang/machine/machine.h"
#include "lang/statements/show.h"

enum { PER_CENT = 100, SPARE_MEMO_VALUES = 1 << 12 };

typedef struct {
    xo_crew *crew;
    xo_evaluator evaluator;
    size_t most_memo_values; /* 0 until a cell shows how many one needs */
    size_t failed;           /* the cell, or SIZE_MAX */
    xo_failure failure;
} hand;

struct xo_crew {
    const xo_table_plan *plan;
    xo_context *ctx;
    hand lead; /* does the first cells alone, and the others read what it remembers */
    bool led;
    hand *hands;
    size_t hand_count;
    xo_result *cells;
    const xo_binding *rows;
    atomic_size_t next;
    atomic_size_t end;
};

static void hand_init(hand *self, xo_crew *crew, const xo_evaluator *elder) {
    *self = (hand){.crew = crew, .failed = SIZE_MAX};
    xo_evaluator_init(&self->evaluator, elder->sheet, elder->ctx);
    self->evaluator.constants.inherited = &elder->constants;
    self->evaluator.plain->calls.inherited = &elder->plain->calls;
    self->evaluator.repeatable = true;
}

static void hand_clear(hand *self) {
    xo_evaluator_clear(&self->evaluator);
}

xo_crew *xo_crew_new(const xo_table_plan *plan, const xo_evaluator *evaluator) {
    xo_crew *crew = XO_NEW(xo_crew, 1);
    crew->plan = plan;
    crew->ctx = evaluator->ctx;
    hand_init(&crew->lead, crew, evaluator);
    crew->hand_count = crew->ctx->trace ? 1 : xo_workers(SIZE_MAX, crew->ctx);
    crew->hands = XO_NEW(hand, crew->hand_count);
    for (size_t i = 0; i < crew->hand_count; i++) {
        hand_init(&crew->hands[i], crew, &crew->lead.evaluator);
    }
    return crew;
}

void xo_crew_free(xo_crew *crew) {
    for (size_t i = 0; i < crew->hand_count; i++) {
        hand_clear(&crew->hands[i]);
    }
    hand_clear(&crew->lead);
    xo_free(crew->hands);
    xo_free(crew);
}

/* A variable that is a decimal is shown in full, whatever digits were asked for. */
static xo_goal goal_of_variable(const xo_value *value, xo_goal goal) {
    if (value->kind != XO_VALUE_NUMBER || !xo_number_is_exact(&value->number)) {
        return goal;
    }
    fmpz_t rest;
    fmpz_init(rest);
    const slong twos = fmpz_remove(rest, fmpq_denref(value->number.fraction), &(fmpz){2});
    const slong fives = fmpz_remove(rest, rest, &(fmpz){5});
    if (fmpz_is_one(rest)) {
        goal.grid = (xo_grid){XO_PLACES, FLINT_MAX(twos, fives)};
    }
    fmpz_clear(rest);
    return goal;
}

static bool scale_to_percent(xo_value *value, xo_context *ctx) {
    if (value->kind != XO_VALUE_NUMBER) {
        return value->kind == XO_VALUE_TEXT || xo_require_kind(value, XO_VALUE_NUMBER, ctx);
    }
    xo_number hundred;
    xo_number_init(&hundred);
    xo_number_set_si(&hundred, PER_CENT);
    xo_number_mul(&value->number, &value->number, &hundred, ctx);
    xo_number_clear(&hundred);
    return true;
}

typedef struct {
    hand *self;
    xo_result *cell;
    const xo_binding *row;
    size_t column;
    xo_goal goal;
} cell_job;

static bool attempt_cell(void *data, xo_context *ctx) {
    const cell_job *job = data;
    const xo_table_plan *plan = job->self->crew->plan;
    const xo_column_plan *column = &plan->columns.items[job->column];
    const xo_node *node = column->value ? column->value : job->row[job->column].clause;
    xo_frame frame;
    xo_frame_init(&frame, &job->self->evaluator, plan->formula);
    xo_value value = {0};
    bool ok = xo_work(ctx, 1) &&
              xo_bind_variables(job->row, plan->variables, column->across, &frame) &&
              (!column->value || xo_evaluate(&value, node, &frame)) &&
              (!column->percent || scale_to_percent(&value, ctx));
    if (ok) {
        xo_result_clear(job->cell);
        ok = xo_result_set_value(job->cell, column->value ? &value : &frame.slots[node->index],
                                 &job->goal, ctx);
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return ok || xo_at(ctx, node->span);
}

/* The memo may grow to twice what one cell needs. So memory does not grow with the rows, and a
 * recursion that goes on from row to row still takes linear time. */
static void trim_memo(hand *self) {
    xo_memo *calls = &self->evaluator.plain->calls;
    for (xo_variant *variant = self->evaluator.plain; variant; variant = variant->inner) {
        calls = &variant->calls;
    }
    if (self->most_memo_values == 0 && calls->size > 0) {
        self->most_memo_values = 2 * calls->size + SPARE_MEMO_VALUES;
    } else if (calls->size > self->most_memo_values) {
        xo_memo_clear(calls);
        self->most_memo_values = 0;
    }
}

static bool fill_cell(hand *self, size_t index, xo_context *ctx) {
    const xo_table_plan *plan = self->crew->plan;
    cell_job job = {.self = self,
                    .cell = &self->crew->cells[index],
                    .row = &self->crew->rows[index / plan->columns.count * plan->variables],
                    .column = index % plan->columns.count};
    const xo_column_plan *column = &plan->columns.items[job.column];
    job.goal =
        column->value ? column->goal : goal_of_variable(&job.row[job.column].value, column->goal);
    if (xo_settle(attempt_cell, &job, &job.goal, ctx)) {
        return true;
    }
    xo_binding *where = XO_NEW(xo_binding, plan->variables + 1);
    memcpy(where, job.row, plan->variables * sizeof *where);
    if (column->across) {
        where[plan->variables] = *column->across;
    }
    xo_failure_within_row(&ctx->failure, where, plan->variables + (column->across != NULL));
    xo_free(where);
    return xo_result_keep_problem(job.cell, ctx);
}

/* Cells start in order, so all those before a failed one have started, and will finish. */
static bool take_cells(void *data, xo_context *ctx) {
    hand *self = data;
    xo_crew *crew = self->crew;
    self->evaluator.ctx = ctx;
    const size_t end = crew->end;
    while (crew->end > 0) {
        const size_t index = crew->next++;
        if (index >= end) {
            break;
        }
        if (!fill_cell(self, index, ctx)) {
            self->failed = index;
            self->failure = ctx->failure;
            crew->end = 0;
        }
        if (self != &crew->lead) {
            trim_memo(self);
        }
    }
    return true;
}

static bool start_hand(void *data, size_t job, size_t worker, xo_context *ctx) {
    (void)worker;
    xo_crew *crew = data;
    return xo_on_large_stack(take_cells, &crew->hands[job], ctx);
}

/* Lowers *end to the first cell that fails. */
static bool fill_range(xo_crew *crew, hand *hands, size_t hand_count, size_t first, size_t *end) {
    crew->next = first;
    crew->end = *end;
    /* With no room for more threads, this one does the rest. */
    if (hand_count == 1 || !xo_parallel(start_hand, crew, hand_count, crew->ctx)) {
        take_cells(hands, crew->ctx);
    }
    bool ok = true;
    for (size_t i = 0; i < hand_count; i++) {
        if (hands[i].failed < *end) {
            *end = hands[i].failed;
            crew->ctx->failure = hands[i].failure;
            ok = false;
        }
    }
    return ok;
}

bool xo_crew_fill(xo_crew *crew, xo_result *cells, size_t count, const xo_binding *rows,
                  size_t *done) {
    const xo_table_plan *plan = crew->plan;
    crew->cells = cells;
    crew->rows = rows;
    size_t first = 0;
    if (!crew->led) {
        crew->led = true;
        first = FLINT_MIN(count, plan->variables + plan->formula->root->children[0]->count);
        if (!fill_range(crew, &crew->lead, 1, 0, &first)) {
            *done = first;
            return false;
        }
    }
    *done = count;
    const size_t hands = FLINT_MAX(1, FLINT_MIN(crew->hand_count, count - first));
    return fill_range(crew, crew->hands, hands, first, done);
}
