/* Refinement ladders: each try costs something, and either climbs one level or fails and falls.
 * docs/methods/refine.md derives the closed forms. */
#ifndef XO_MODELS_REFINE_LADDER_H
#define XO_MODELS_REFINE_LADDER_H

#include "numeric/number.h"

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

#endif
