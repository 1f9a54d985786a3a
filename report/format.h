/* What a format is, and the wording of results that the formats for people share. A new format is a
 * file in this folder and a line in xo_formats. */
#ifndef XO_REPORT_FORMAT_H
#define XO_REPORT_FORMAT_H

#include "report/language.h"
#include "report/page.h"

typedef struct xo_format xo_format;

/* How a report is to be written. */
typedef struct {
    const xo_format *format;
    const xo_language *language; /* NULL for English */
    const char *title;
    const char *const *settings; /* each NAME=EXPRESSION that the sheet was run with */
    size_t setting_count;
    slong table; /* the only one to write, counted from 1; 0 when none was chosen */
    int width;   /* of the terminal; 0 for a file */
    bool colour;
    bool exact;       /* no fraction is too long to show */
    bool bounds;      /* numbers get columns for their bounds */
    bool fractions;   /* and for their fractions */
    bool explain;     /* each result names its methods */
    bool bare_answer; /* the text format leaves out the name of a single result */
} xo_report_options;

/* What a format writes with. The page is sent, and emptied, between events. */
typedef struct {
    xo_page *page;
    const xo_report_options *options;
    const xo_report *report; /* all that is found so far, without the tables that were streamed */
    bool finished;           /* the command has ended, so the report will not grow */
    void *state;             /* the format's own `state_size` bytes, zeroed at first */
} xo_writer;

/* The events are `open`, then `entries` and tables in any order, then `close`, even after a
 * failure. A table is `head`, any number of `rows`, and `foot`. Any event may be NULL. */
struct xo_format {
    const char *name;
    const char *ending; /* of a file in this format, such as ".csv" */
    bool for_programs;  /* its names and verdicts stay in English */
    bool holds_one_table;
    bool has_extras;  /* always gives bounds and fractions, so it needs no columns for them */
    bool draws_plots; /* any other format gets their points, as the last tables */
    bool needs_plot;
    bool joins;         /* the bytes of shards, one after another, are those of the whole */
    bool omits_methods; /* has no place for what --explain adds */
    size_t state_size;
    void (*open)(xo_writer *writer);
    /* `fresh` holds only what is not yet written, and no tables. Results come before the table that
     * follows them; claims and proofs come all at once, after the last table. */
    void (*entries)(xo_writer *writer, const xo_report *fresh);
    /* The cells are the first batch, to look at: `rows` gets them next. There may be none. */
    void (*head)(xo_writer *writer, const xo_table *table);
    void (*rows)(xo_writer *writer, const xo_table *table);
    void (*foot)(xo_writer *writer);
    void (*close)(xo_writer *writer);
};

/* A zeroed one is empty. */
typedef struct {
    xo_text fraction; /* "1/3" or "[1/3, 1]"; empty when it is long or says nothing more */
    xo_text decimal;  /* "0.333333333333", "true", "[0.5, 1]", "between 1 and 2" or "unknown" */
    bool rounded;     /* the decimal is not the value itself */
    bool open;        /* the decimal is only bounds, or "unknown" */
} xo_wording;

/* With `exact`, no fraction is too long. */
xo_wording xo_wording_of(const xo_result *result, bool exact);
void xo_wording_clear(xo_wording *wording);

/* Appends what stands beside a value, if anything: its range, or the conditions of a formula. */
void xo_word_aside(xo_text *text, const xo_result *result);

/* Appends a claim's guess and its note, after a semicolon if the text is not empty. */
void xo_word_remarks(xo_text *text, const xo_claim *claim);

/* Appends those from that one on: "0 < p < 1 and c > 0". */
void xo_word_conditions(xo_text *text, const xo_result *formula, size_t first);

/* The decimal of a cell, or nothing for a blank one. For xo_free. */
char *xo_cell_wording(const xo_result *cell, bool percent_sign);

/* The column's name, with "(%)" for cells that have no sign of their own. For xo_free. */
char *xo_column_heading(const xo_column *column);
bool xo_column_has_number(const xo_table *table, size_t column);

/* Adds "n = 3, k = 1/2". */
void xo_word_counterexample(xo_text *text, const xo_proof *proof);

void xo_add_json_string(xo_text *text, const char *string);

/* Whether the text is one number as the program writes them: -1.5, 2e-30 or -1/3. */
bool xo_is_numeral(const char *text);

typedef struct {
    const char *sign;
    const char *written;
} xo_escape;

/* Adds a user's text on one line, with stand-ins for control characters. `escapes` ends in NULLs.
 */
void xo_add_escaped(xo_text *out, const char *text, const xo_escape *escapes);

#endif
