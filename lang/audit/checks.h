/* The formulas of an audit, as definitions of a sheet in which columns stand for cells. */
#ifndef XO_LANG_AUDIT_CHECKS_H
#define XO_LANG_AUDIT_CHECKS_H

#include "lang/machine/dataset.h"

typedef struct {
    const char *path;
    const char *const *checks; /* each COLUMN = FORMULA; at least one */
    size_t check_count;
    /* For a two-way table, which has one check: the variables of its first columns, and that of its
     * header. Any other table has none. */
    const char *const *down;
    size_t down_count;
    const char *across;
    /* The inputs to take as rounded whatever their digits, and those to take as exact. */
    const char *const *rounded;
    size_t rounded_count;
    const char *const *unrounded;
    size_t unrounded_count;
    bool as_sheet; /* in place of the verdicts; there is then one check, and no model */
} xo_audit;

/* The column that stands for the variable across the top of a two-way table. */
#define XO_ACROSS SIZE_MAX

/* A column's name in a formula, turned into a literal that each row fills in. */
typedef struct {
    xo_node *node;
    size_t column;
} xo_check_input;

/* Its formula is a function of the row number, so that no value is remembered from another row. */
typedef struct {
    xo_source source;
    const char *name;
    size_t column; /* not used in a two-way table */
    uint32_t definition;
    XO_ARRAY(xo_check_input) inputs;
    XO_ARRAY(size_t) needs; /* the earlier checks that it names */
    size_t filled_for;      /* the count of the cell whose inputs it holds, or 0 */
} xo_column_check;

typedef struct {
    const xo_audit *audit;
    xo_dataset *data;
    xo_column_check *all;
    xo_number row_number;
} xo_checks;

/* Adds a definition to the sheet for each check, before its names are resolved. */
bool xo_checks_parse(xo_checks *checks, xo_sheet *sheet, xo_context *ctx);

/* Refuses a formula that rests on a definition with the name of an input column. The sheet's names
 * are resolved. */
bool xo_checks_require_one_reading(const xo_checks *checks, const xo_sheet *sheet, xo_context *ctx);

/* The column of a variable of a two-way table, which may be XO_ACROSS. False if it is none. */
bool xo_audit_variable(size_t *column, const xo_audit *audit, const char *name);

#endif
