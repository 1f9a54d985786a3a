/* libexactodds: exact and certified probabilities of games. See docs/reference/library.md.
 *
 * Numbers go in and come out as UTF-8 strings, so that nothing rounds them on the way. Pointer
 * arguments may be NULL only where a comment says so. One thread at a time may use a handle, and
 * different handles are independent. Enumerations only ever grow at the end. */
#ifndef EXACTODDS_EXACTODDS_H
#define EXACTODDS_EXACTODDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Options, and what the latest computation found. */
typedef struct xo_calc xo_calc;

/* A result, claim, proof or table, or a part of one. It and its strings belong to the calculator,
 * and last until that computes again or is freed. */
typedef struct xo_answer xo_answer;

/* A Markov chain under construction. */
typedef struct xo_markov xo_markov;

/* A sheet that is typed a statement at a time, as at a prompt. */
typedef struct xo_notebook xo_notebook;

typedef enum {
    XO_CALC_OK,        /* all is decided; a claim may still be wrong */
    XO_CALC_INVALID,   /* bad input */
    XO_CALC_UNDECIDED, /* something could not be proved; its bounds are given where known */
    XO_CALC_LIMIT,     /* a stated limit was reached */
    XO_CALC_STOPPED    /* by the time limit or the progress callback */
} xo_calc_status;

/* Such as "0.1.0". */
const char *xo_calc_version(void);

/* Starts with 12 digits, one thread and no time limit. Freeing NULL does nothing. */
xo_calc *xo_calc_new(void);
void xo_calc_free(xo_calc *calc);

/* Options. A value that is refused leaves the option as it was. */

/* Significant digits or decimal places; the later call wins. */
xo_calc_status xo_calc_set_digits(xo_calc *calc, int digits);
xo_calc_status xo_calc_set_places(xo_calc *calc, int places);

/* Asks for the fraction, however long it is. */
void xo_calc_set_exact(xo_calc *calc, bool exact);
xo_calc_status xo_calc_set_threads(xo_calc *calc, int threads);

/* For each computation; 0 is no limit. */
xo_calc_status xo_calc_set_time_limit(xo_calc *calc, double seconds);

/* For each computation. 0 is the default: three quarters of the machine's memory. No limit is more
 * than three quarters of what `ulimit -v` allows. Work that needs more gives XO_CALC_LIMIT. */
xo_calc_status xo_calc_set_memory_limit(xo_calc *calc, size_t bytes);

/* Of messages and of the reports for people: "en", which is the default, or "ja". A locale's name
 * such as "ja_JP.UTF-8" does too. */
xo_calc_status xo_calc_set_language(xo_calc *calc, const char *language);

/* Called often during long work, on the library's threads but never on two at once. Returns false
 * to cancel. `task` may be empty, and `total` is 0 when it is not known. */
typedef bool (*xo_calc_progress)(void *data, const char *task, uint64_t done, uint64_t total);

/* Both may be NULL. */
void xo_calc_set_progress(xo_calc *calc, xo_calc_progress progress, void *data);

/* The host: what a calculator knows of the world. */

typedef enum {
    XO_CALC_REPORT,      /* a command's standard output, or the file of --output */
    XO_CALC_CERTIFICATE, /* the file of --certificate */
    XO_CALC_MESSAGES,    /* its standard error */
    XO_CALC_LEAN         /* the file of --lean */
} xo_calc_stream;

/* Where a stream is shown. A zeroed one is a file. */
typedef struct {
    int width; /* in columns */
    bool colour;
} xo_calc_screen;

typedef struct {
    const char *task; /* NULL when it has no name */
    uint64_t done;
    uint64_t total; /* 0 when it is not known */
    double seconds; /* since the computation began */
    bool warns;     /* the task names a reason why it may never end */
} xo_calc_work;

/* Any member may be NULL. All are called on the thread that called the library, and may not use the
 * calculator. An int is 0 for success, or else an errno value such as ENOENT. */
typedef struct {
    void *data;

    /* Gives a whole file, whose bytes must last until the next read or the end of the computation.
     * The path has no needless "." or "..", and "-" is standard input. With NULL, the disk is read.
     */
    int (*read)(void *data, const char *path, const char **bytes, size_t *length);

    /* Only xo_calc_command writes. The path is NULL for standard output or error. Each stream that
     * opens is closed, and a file that is not `complete` should not take the place of an old one.
     * With no `write`, the text is kept for xo_calc_written, and nothing goes to the disk. */
    int (*open)(void *data, xo_calc_stream stream, const char *path, xo_calc_screen *screen);
    int (*write)(void *data, xo_calc_stream stream, const char *bytes, size_t length);
    int (*close)(void *data, xo_calc_stream stream, bool complete);

    /* Both are called several times a second during long work. `progress` gets NULL once the work
     * has ended. `cancel` gives NULL to go on, or a reason that lasts to the end of the call. */
    void (*progress)(void *data, const xo_calc_work *work);
    const char *(*cancel)(void *data);
} xo_calc_host;

/* Copies the host. NULL is the default one, whose members are all NULL. */
void xo_calc_set_host(xo_calc *calc, const xo_calc_host *host);

/* Computations. Each replaces the answers; after a failure they hold what was settled before it. */

/* `settings` is NULL, or a list of "NAME=EXPRESSION" that ends with NULL. Each replaces or adds a
 * definition. "NAME:=JSON" gives it as data: see docs/reference/commands.md#values. */
xo_calc_status xo_calc_eval(xo_calc *calc, const char *expression, const char *const *settings);
xo_calc_status xo_calc_run(xo_calc *calc, const char *sheet, const char *const *settings);
xo_calc_status xo_calc_run_file(xo_calc *calc, const char *path, const char *const *settings);

/* Any command of the program: `words` are those after its name, and end with NULL. The calculator's
 * options are their defaults. `input` is NULL, or the text of the file "-". A host with `write`
 * gets the report as it is made, in place of the answers. */
xo_calc_status xo_calc_command(xo_calc *calc, const char *const *words, const char *input);

/* What the latest computation wrote, for a host with no `write`; never NULL. It lasts as the
 * answers do. */
const char *xo_calc_written(const xo_calc *calc, xo_calc_stream stream);

typedef enum {
    XO_CALC_EXIT_DONE,
    XO_CALC_EXIT_WRONG, /* a claim is wrong, or a statement is refuted */
    XO_CALC_EXIT_INVALID,
    XO_CALC_EXIT_UNDECIDED /* or past a limit, or stopped */
} xo_calc_exit;

/* What the program would exit with after the latest call that gives a status. */
xo_calc_exit xo_calc_exit_status(const xo_calc *calc);

/* The calls below take numbers such as "5000", "2.5%", "1e-30", "1/319.7" or "(1 - 1/7.4)^5", and
 * give one result. */

/* A list of each player's equity under the Independent Chip Model. */
xo_calc_status xo_calc_icm(xo_calc *calc, const char *const *stacks, size_t players,
                           const char *const *payouts, size_t places);

typedef enum {
    XO_CALC_BINOMIAL,          /* parameters: tries, chance */
    XO_CALC_NEGATIVE_BINOMIAL, /* successes, chance; counts the failures */
    XO_CALC_GEOMETRIC,         /* chance; counts the tries */
    XO_CALC_POISSON,           /* mean */
    XO_CALC_HYPERGEOMETRIC     /* population, successes in it, draws */
} xo_calc_family;

typedef enum { XO_CALC_EXACTLY, XO_CALC_AT_MOST, XO_CALC_MORE_THAN } xo_calc_side;

/* The chance that the count is exactly, at most or more than k. */
xo_calc_status xo_calc_tail(xo_calc *calc, xo_calc_family family, xo_calc_side side, const char *k,
                            const char *const *parameters, size_t count);

/* Freeing NULL does nothing. */
xo_markov *xo_markov_new(void);
void xo_markov_free(xo_markov *chain);

/* States are numbered from 0, and arrows may come in any order. Play ends at a state with no
 * arrows; the chances of any other add up to exactly 1. A NULL reward is 0. A refusal is told by
 * the calculator and leaves the chain as it was. */
xo_calc_status xo_markov_add(xo_markov *chain, size_t from, size_t to, const char *chance,
                             const char *reward, xo_calc *calc);

/* The mean total reward until play ends, and the chance of ever being at the goal. */
xo_calc_status xo_calc_mean(xo_calc *calc, const xo_markov *chain, size_t start);
xo_calc_status xo_calc_reach(xo_calc *calc, const xo_markov *chain, size_t start, size_t goal);

/* Freeing NULL does nothing. */
xo_notebook *xo_notebook_new(void);
void xo_notebook_free(xo_notebook *notebook);

/* Whether the text has a bracket open or ends in an operator, and so goes on in the next line. */
bool xo_notebook_awaits_more(const char *typed, xo_calc *calc);

/* Keeps each definition in place of any earlier one of its name, and answers each question or bare
 * expression as xo_calc_command does. What fails is not kept. */
xo_calc_status xo_notebook_enter(xo_notebook *notebook, const char *typed, xo_calc *calc);

/* Drops its definition, and the questions and assumptions that name it. False if there are none. */
bool xo_notebook_forget(xo_notebook *notebook, const char *name);

/* All that is kept, as a sheet, and the names that it defines, up to a NULL. They last until the
 * notebook is used again. */
const char *xo_notebook_sheet(xo_notebook *notebook);
const char *xo_notebook_name(const xo_notebook *notebook, size_t index);

/* Answers. Every xo_answer_ function takes NULL, and then gives NULL, 0 or false. */

/* Lists, each in the order of the sheet. A table is a list of rows, and a row a list of cells. */
const xo_answer *xo_calc_results(const xo_calc *calc);
const xo_answer *xo_calc_claims(const xo_calc *calc);
const xo_answer *xo_calc_proofs(const xo_calc *calc);
const xo_answer *xo_calc_tables(const xo_calc *calc);

/* The first result. */
const xo_answer *xo_calc_result(const xo_calc *calc);

/* Why the latest call that gives a status failed, or NULL if it did not. Valid until the next. */
const xo_answer *xo_calc_diagnostic(const xo_calc *calc);

typedef enum {
    XO_ANSWER_NAME,       /* what was shown, claimed or to be proved; a title; a cell's column */
    XO_ANSWER_DECIMAL,    /* correctly rounded; beside a problem it may be short or missing */
    XO_ANSWER_LOWER,      /* proven bounds */
    XO_ANSWER_UPPER,      /* on the value */
    XO_ANSWER_FRACTION,   /* "n/d" or "n", when the value is known exactly */
    XO_ANSWER_TEXT,       /* a string, or "true" or "false" */
    XO_ANSWER_VERDICT,    /* of a claim or a proof, in the words of the JSON format */
    XO_ANSWER_PRINTED,    /* the figure that a claim quotes */
    XO_ANSWER_RIGHT,      /* that figure as it should stand */
    XO_ANSWER_WHY,        /* what explains a claim's verdict */
    XO_ANSWER_PROBLEM,    /* why something is missing; the message of a diagnostic */
    XO_ANSWER_CURE,       /* what to do about the problem */
    XO_ANSWER_FILE,       /* where the problem is */
    XO_ANSWER_FORMULA,    /* a result that rests on unknowns, in the syntax of sheets */
    XO_ANSWER_CONDITIONS, /* under which that holds */
    XO_ANSWER_LEAST,      /* a shown value's range over its rounded inputs, */
    XO_ANSWER_GREATEST,   /* correctly rounded */
    XO_ANSWER_GUESS       /* a slip that would explain a wrong figure */
} xo_answer_field;

/* NULL when the answer has no such field. */
const char *xo_answer_get(const xo_answer *answer, xo_answer_field field);

/* Whether it is the truth value true. */
bool xo_answer_is_true(const xo_answer *answer);

/* Of a claim, a proof or a problem, from 1; 0 when there is none. */
int xo_answer_line(const xo_answer *answer);
int xo_answer_column(const xo_answer *answer);

/* The items of a list, or the variables of a proof's counterexample. NULL when there is no such. */
size_t xo_answer_count(const xo_answer *answer);
const xo_answer *xo_answer_item(const xo_answer *answer, size_t index);
const xo_answer *xo_answer_find(const xo_answer *answer, const char *name);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
