/* Refinement ladders: each try costs something, and either climbs one level or fails and falls.
 * docs/methods/refine.md derives the closed forms. */
#ifndef XO_MODELS_REFINE_H
#define XO_MODELS_REFINE_H

#include "models/chain/optimum.h"

typedef enum { XO_FALL_STAY, XO_FALL_RESET, XO_FALL_DOWN, XO_FALL_TO_LEVEL } xo_fall_kind;

typedef struct {
    xo_fall_kind kind;
    slong level; /* for XO_FALL_TO_LEVEL */
} xo_fall;

/* What a method does at the levels first..last. */
typedef struct {
    slong first;
    slong last;
    xo_number chance;
    xo_number cost;
    xo_fall fall;
} xo_refine_rule;

/* A zeroed one is empty. Its rules are checked, in rising order, and do not overlap. */
typedef struct {
    char *name; /* may be NULL */
    XO_ARRAY(xo_refine_rule) rules;
} xo_refine_method;

/* A zeroed one is empty. Levels lie in 0..XO_HIGHEST_LEVEL. */
typedef struct {
    XO_ARRAY(xo_refine_method) methods;
    slong lowest; /* where a reset leads; `down` stays there, and no rule starts below it */
} xo_ladder;

enum { XO_HIGHEST_LEVEL = 1000000000 };

void xo_ladder_clear(xo_ladder *ladder);

/* Fails when so many levels and methods are past the limits. */
bool xo_ladder_fits(slong levels, size_t methods, xo_context *ctx);

/* Appends a rule with chance and cost 0, whose address the next one may move. */
xo_refine_rule *xo_refine_add_rule(xo_refine_method *method, slong first, slong last);

/* The chance lies in 0..1, the cost is not negative, and a failure never climbs. */
bool xo_refine_check_rule(const xo_refine_rule *rule, xo_context *ctx);

/* The rule for a level, or NULL when the method does not cover it. */
const xo_refine_rule *xo_refine_rule_at(const xo_refine_method *method, slong level);

/* Where a failure at the level leads; a try that is sure to succeed never falls. */
slong xo_refine_fall(const xo_ladder *ladder, const xo_refine_rule *rule, slong level);

typedef struct {
    size_t method;
    const xo_refine_rule *rule; /* kept by the ladder; its chance is positive */
    slong fall;                 /* the level after a failure */
} xo_climb_step;

/* A zeroed one is safe to clear. */
typedef struct {
    slong base;   /* the lowest level that any method could lead to */
    slong lowest; /* that failures can lead to; at most `from` */
    slong from;
    slong to;
    xo_climb_step *steps; /* for the levels lowest..to - 1 */
} xo_climb;

void xo_climb_clear(xo_climb *climb);

static inline const xo_climb_step *xo_climb_at(const xo_climb *climb, slong level) {
    return &climb->steps[level - climb->lowest];
}

/* The climb of least mean cost; a tie goes to fewer mean tries, and then to the earlier method.
 * When there is no way up it is XO_INVALID, and the message names the level that bars the way. */
bool xo_climb_choose(xo_climb *climb, const xo_ladder *ladder, slong from, slong to,
                     xo_context *ctx);

/* What is added up over the tries. */
typedef struct {
    enum { XO_TOTAL_COST, XO_TOTAL_TRIES, XO_TOTAL_USES } kind;
    size_t method; /* whose uses are counted */
} xo_climb_total;

bool xo_climb_mean(xo_number *out, const xo_climb *climb, xo_climb_total total, xo_context *ctx);
bool xo_climb_variance(xo_number *out, const xo_climb *climb, xo_climb_total total,
                       xo_context *ctx);

/* The mean total from each of the levels lowest..to - 1 to the next. */
bool xo_climb_step_means(xo_number *out, const xo_climb *climb, xo_climb_total total,
                         xo_context *ctx);

/* Initialises the chain of the climb, in which state s is level lowest + s and the cost is the
 * reward XO_CLIMB_COST. The climb outlives it. */
enum { XO_CLIMB_COST };
void xo_climb_chain(xo_chain *chain, const xo_climb *climb, const xo_context *ctx);

/* Initialises the game in which state s is level base + s and choice i is method i. The climb
 * outlives it. xo_climb_reward gives the reward that counts a total there. */
void xo_ladder_game(xo_chain *game, const xo_climb *climb, const xo_ladder *ladder,
                    const xo_context *ctx);
uint32_t xo_climb_reward(xo_climb_total total);

/* The climb as the best policy of that game, the question that it answers, and the chain that it
 * leaves, which is initialised only on success. */
bool xo_climb_policy(xo_optimum *optimum, xo_policy_question *question, xo_chain *induced,
                     const xo_chain *game, const xo_climb *climb, xo_context *ctx);

#endif
