#include "lang/statements/statements.h"

#include "lang/symbolic/read.h"
#include "proofs/induction/prove.h"
#include "proofs/witness/induction.h"

typedef struct {
    const xo_formula *formula;
    xo_evaluator *evaluator;
    xo_problem problem;
} proof_job;

static bool attempt_translation(void *data, xo_context *ctx) {
    proof_job *job = data;
    xo_problem_clear(&job->problem);
    ctx->unrecorded++; /* the constants become part of the explicit problem */
    const bool ok = xo_read_problem(&job->problem, job->formula, job->evaluator);
    ctx->unrecorded--;
    return ok;
}

bool xo_run_prove(xo_report *report, const xo_statement *statement, xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    proof_job job = {.formula = &statement->formula, .evaluator = evaluator};
    xo_theorem theorem = {.line = statement->line};
    const xo_goal fractions = {.grid = {XO_DIGITS, 1}, .exact = true};
    const bool decided =
        xo_settle(attempt_translation, &job, &fractions, ctx) &&
        xo_prove(&theorem.proof, &job.problem, ctx) &&
        (theorem.proof.verdict != XO_UNPROVED ||
         xo_fail(ctx, XO_UNDECIDED, "no proof was found, and no counterexample") ||
         xo_cure(ctx,
                 "the report says where the proof stopped; check the ranges and the assumptions"));
    if (decided) {
        theorem.proof.step = xo_record_proof(&theorem.proof, &job.problem, ctx);
    }
    xo_problem_clear(&job.problem);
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
