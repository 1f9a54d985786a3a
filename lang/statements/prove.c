#include "lang/statements/statements.h"

#include "lang/machine/machine.h"
#include "lang/symbolic/games.h"
#include "lang/symbolic/run.h"
#include "numeric/functions.h"
#include "proofs/induction/prove.h"
#include "proofs/witness/induction.h"

enum { ENDLESS_CASES = 5 }; /* that are tried of a range with no end */

typedef struct {
    const xo_formula *formula;
    const xo_node *comparison;
    xo_evaluator *evaluator;
    xo_problem problem;
    xo_proof notes;        /* on the games in it */
    xo_strings conditions; /* that its formulas need, beyond the assumptions */
    slong cases;           /* that were found to hold, one by one */
    bool all_cases;
} proof_job;

static size_t clause_count(const proof_job *job) {
    return job->formula->root == job->comparison ? 0 : job->formula->root->count - 1;
}

static const xo_node *clause_at(const proof_job *job, size_t i) {
    return job->formula->root->children[i + 1];
}

static void job_clear(proof_job *job) {
    xo_problem_clear(&job->problem);
    xo_proof_clear(&job->notes);
    xo_strings_clear(&job->conditions);
}

static bool require_comparison(proof_job *job, xo_context *ctx) {
    const xo_node *root = job->formula->root;
    const xo_node *comparison = job->comparison =
        root->kind == XO_NODE_LOOP ? root->children[0] : root;
    if (comparison->kind != XO_NODE_COMPARE || comparison->count != 2) {
        return xo_fail(ctx, XO_UNDECIDED, "only one comparison of two sides can be proved") ||
               xo_cure(ctx, "write a line for each, as in prove LEFT <= RIGHT") ||
               xo_at(ctx, comparison->span);
    }
    for (size_t i = 0; i < clause_count(job); i++) {
        if (xo_clause_test(clause_at(job, i))) {
            return xo_fail(ctx, XO_UNDECIDED, "the ranges of a proof take no filter") ||
                   xo_cure(ctx, "narrow a range, or state the test with assume");
        }
    }
    return true;
}

static bool translate(proof_job *job, bool (*read)(proof_job *, xo_scope *)) {
    job_clear(job);
    job->problem.relation = job->comparison->children[1]->relation;
    job->problem.is_inequality = job->problem.relation != XO_EQUAL;
    xo_formula_run run;
    bool ok = xo_formula_run_begin(&run, &job->problem, job->evaluator);
    run.reading.read_game = xo_read_game;
    run.reading.notes = &job->notes;
    xo_scope in = xo_scope_open(&run.reading, job->formula->slots);
    ok = ok && read(job, &in);
    if (ok) {
        xo_formula_run_conditions(&job->conditions, &run);
    }
    xo_scope_close(&in);
    return xo_formula_run_end(&run, ok);
}

/* ---- The statement as formulas in its variables ---- */

static bool read_statement(proof_job *job, xo_scope *in) {
    xo_problem *problem = &job->problem;
    for (size_t i = 0; i < clause_count(job); i++) {
        const xo_expr *ends[3] = {0};
        if (xo_read_values(ends, in, clause_at(job, i)->children[0]) != 2) {
            return false;
        }
        const uint32_t variable = xo_scope_bind(in, clause_at(job, i));
        *XO_PUSH(problem->quantifiers) =
            (xo_quantifier){variable, ends[0], ends[1]->kind == XO_EXPR_INFINITY ? NULL : ends[1]};
    }
    problem->left = xo_read_node(in, job->comparison->children[0]);
    problem->right = problem->left ? xo_read_node(in, job->comparison->children[1]) : NULL;
    return problem->right != NULL;
}

static bool attempt_statement(void *job, xo_context *ctx) {
    (void)ctx;
    return translate(job, read_statement);
}

/* ---- Case by case, with the machine's formulas for the two sides ---- */

/* A case that is not seen to hold becomes the problem. */
static bool try_case(proof_job *job, xo_scope *in, xo_frame *frame) {
    xo_problem *problem = &job->problem;
    xo_node *const *nodes = job->comparison->children;
    xo_number *sides = xo_numbers_new(3);
    bool ok = xo_evaluate_number(&sides[0], nodes[0], frame) &&
              xo_evaluate_number(&sides[1], nodes[1], frame);
    xo_number_sub(&sides[2], &sides[0], &sides[1], frame->ctx);
    if (ok && xo_number_is_exact(&sides[2]) &&
        (xo_problem_signs(problem) >> (fmpq_sgn(sides[2].fraction) + 1) & 1)) {
        problem->unstated |=
            !((sides[0].doubt | sides[1].doubt) & XO_VARIED) && problem->lemmas.count == 0;
        job->cases++;
    } else if (ok) {
        problem->unstated = false;
        problem->left = xo_read_number(in, &sides[0], nodes[0]);
        problem->right = problem->left ? xo_read_number(in, &sides[1], nodes[1]) : NULL;
        for (size_t i = 0; i < clause_count(job); i++) {
            const xo_expr *value =
                xo_expr_number(in->pool, frame->slots[clause_at(job, i)->index].number.fraction);
            *XO_PUSH(problem->quantifiers) =
                (xo_quantifier){xo_scope_bind(in, clause_at(job, i)), value, value};
        }
        ok = problem->right != NULL;
    }
    xo_numbers_free(sides, 3);
    return ok;
}

static bool try_cases(proof_job *job, xo_scope *in, xo_frame *frame, size_t next) {
    if (next == clause_count(job)) {
        return try_case(job, in, frame);
    }
    const xo_node *clause = clause_at(job, next);
    const xo_node *values = clause->children[0];
    if (values->kind != XO_NODE_RANGE || values->count != 2 || xo_clause_pattern(clause)) {
        return xo_refuse_reading(in, values, "in a proof, a range must be a..b, with no step") !=
               NULL;
    }
    xo_range range;
    fmpz_t turn;
    fmpz_init(turn);
    bool ok = xo_range_read(&range, values, frame) &&
              xo_require_whole(turn, &range.first, "the end of a range", frame->ctx);
    if (range.endless) {
        fmpz_set_si(range.count, ENDLESS_CASES);
        job->all_cases = false;
    }
    xo_value *slot = &frame->slots[clause->index];
    for (fmpz_zero(turn); ok && !job->problem.left && fmpz_cmp(turn, range.count) < 0;
         fmpz_add_ui(turn, turn, 1)) {
        if (job->cases == XO_MOST_PROOF_CASES || fmpz_cmp_si(turn, XO_MOST_PROOF_CASES) == 0) {
            job->all_cases = false;
            break;
        }
        xo_value_clear(slot);
        xo_range_value(xo_value_make_number(slot), &range, turn, frame->ctx);
        ok = try_cases(job, in, frame, next + 1);
        if (!ok) {
            xo_failure_within_loop(frame->ctx, clause->name, slot);
        }
    }
    fmpz_clear(turn);
    xo_range_clear(&range);
    return ok;
}

static bool read_cases(proof_job *job, xo_scope *in) {
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->formula);
    job->cases = 0;
    job->all_cases = true;
    const bool ok = try_cases(job, in, &frame, 0);
    xo_frame_clear(&frame);
    return ok;
}

static bool attempt_cases(void *job, xo_context *ctx) {
    (void)ctx;
    return translate(job, read_cases);
}

/* ---- Verdicts ---- */

static const xo_goal FRACTIONS = {.grid = {XO_DIGITS, 1}, .exact = true};

static bool refuse_conditions(const proof_job *job, xo_context *ctx) {
    return xo_fail(ctx, XO_UNDECIDED, "it holds where %s, which is not assumed",
                   job->conditions.items[0]) ||
           xo_cure(ctx, "add the line: assume %s", job->conditions.items[0]);
}

static bool require_verdict(const xo_proof *proof, const proof_job *job, xo_context *ctx) {
    if (proof->verdict == XO_UNPROVED) {
        return xo_fail(ctx, XO_UNDECIDED, "no proof was found, and no counterexample") ||
               xo_cure(
                   ctx,
                   "the report says where the proof stopped; check the ranges and the assumptions");
    }
    return proof->verdict == XO_REFUTED || job->conditions.count == 0 ||
           refuse_conditions(job, ctx);
}

static bool prove_in_general(xo_proof *proof, proof_job *job, xo_context *ctx) {
    if (!xo_settle(attempt_statement, job, &FRACTIONS, ctx) ||
        !xo_prove(proof, &job->problem, ctx)) {
        return false;
    }
    xo_problem *problem = &job->problem;
    if (proof->verdict == XO_UNPROVED && problem->quantifiers.count == 2 &&
        xo_turn_ranges(problem->quantifiers.items, &problem->pool) &&
        !xo_prove(proof, problem, ctx)) {
        return false;
    }
    if (proof->verdict != XO_REFUTED) {
        xo_proof_put_first(proof, &job->notes);
    }
    return require_verdict(proof, job, ctx);
}

/* If this decides nothing, the failure of the general proof stands, unless a case has an error. */
static bool prove_by_cases(xo_proof *proof, proof_job *job, xo_context *ctx) {
    const xo_failure general = ctx->failure;
    xo_proof found = {.verdict = XO_UNPROVED};
    bool ok = xo_settle(attempt_cases, job, &FRACTIONS, ctx);
    if (ok && job->problem.left) {
        ok = xo_prove(&found, &job->problem, ctx);
        found.verdict = found.verdict == XO_REFUTED ? XO_REFUTED : XO_UNPROVED;
    } else if (ok && job->all_cases) {
        job->problem.left = job->problem.right = xo_expr_si(&job->problem.pool, 0);
        found.verdict = XO_PROVED;
        xo_proof_say(&found, 0, "cases", "%s in %s %ld",
                     job->problem.is_inequality ? "it holds" : "the sides are the same",
                     job->cases == 1 ? "its" : "all", job->cases);
    }
    if (ok && found.verdict != XO_UNPROVED) {
        xo_proof_clear(proof);
        *proof = found;
        return require_verdict(proof, job, ctx);
    }
    xo_proof_clear(&found);
    if (!ok && ctx->failure.status == XO_INVALID) {
        xo_proof_say(proof, 0, "undefined", "%s%s%s", ctx->failure.message,
                     *ctx->failure.place.within ? " " : "", ctx->failure.place.within);
    }
    if (ok || ctx->failure.status != XO_STOPPED) {
        ctx->failure = general;
    }
    return false;
}

bool xo_run_prove(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    proof_job job = {.formula = &statement->formula, .evaluator = evaluator};
    xo_theorem theorem = {.line = statement->line};
    bool decided = require_comparison(&job, ctx);
    if (decided && !prove_in_general(&theorem.proof, &job, ctx)) {
        const bool has_more = !job.problem.right || job.problem.games.count > 0;
        decided = has_more && xo_only_falls_short(ctx) && prove_by_cases(&theorem.proof, &job, ctx);
    }
    if (decided) {
        const bool restated =
            job.problem.games.count + job.problem.lemmas.count > 0 || job.cases > 0;
        theorem.proof.step =
            xo_record_proof(&theorem.proof, &job.problem, statement->text, restated, ctx);
    }
    job_clear(&job);
    if (!decided) {
        xo_failure_locate(ctx, statement->formula.root->span);
        if (!xo_only_falls_short(ctx)) {
            xo_proof_clear(&theorem.proof);
            return false;
        }
        theorem.proof.verdict = XO_UNPROVED;
        theorem.problem = XO_NEW(xo_failure, 1);
        *theorem.problem = ctx->failure;
    }
    theorem.statement = xo_string_copy(statement->text);
    *XO_PUSH(report->theorems) = theorem;
    return true;
}
