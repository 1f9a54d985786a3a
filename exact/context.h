/* What every computation carries: its effort, its watcher, and the reason when it fails.
 *
 * A function that can fail returns false after xo_fail, so that steps chain with &&. Its outputs
 * are then unspecified but still safe to clear. */
#ifndef XO_EXACT_CONTEXT_H
#define XO_EXACT_CONTEXT_H

#include "exact/containers.h"
#include "exact/limits.h"

/* Which methods a result came from, for --explain */

/* Each engine keeps a constant one beside the code of each of its methods. */
typedef struct {
    const char *name;  /* "the continued fraction of the incomplete beta function" */
    const char *bound; /* a clause: "successive convergents bracket the value" */
    const char *page;  /* that derives the bound: "docs/methods/tails.md" */
} xo_method;

enum { XO_MOST_KNOWN_METHODS = 128 };

/* Bit i stands for the i-th method that the context came to know. */
typedef struct {
    uint64_t bits[XO_MOST_KNOWN_METHODS / 64];
} xo_method_set;

typedef struct {
    const xo_method *known[XO_MOST_KNOWN_METHODS];
    size_t count;
    xo_method_set used; /* by the computation under way */
} xo_method_log;

/* Call it whenever the method gives a value, also one that it had kept. */
void xo_method_note(xo_method_log *log, const xo_method *method);

/* Notes what another log has, such as that of a worker's context. */
void xo_method_merge(xo_method_log *log, const xo_method_log *other);

static inline void xo_method_set_add(xo_method_set *set, xo_method_set more) {
    for (size_t i = 0; i < XO_MOST_KNOWN_METHODS / 64; i++) {
        set->bits[i] |= more.bits[i];
    }
}

/* The i-th known method if it is in use, and else NULL. */
static inline const xo_method *xo_method_used(const xo_method_log *log, size_t i) {
    return log->used.bits[i / 64] >> (i % 64) & 1 ? log->known[i] : NULL;
}

/* Failure, effort and progress */

typedef enum {
    XO_OK,
    XO_IMPRECISE, /* more effort may settle it; only xo_settle acts on this */
    XO_UNDECIDED, /* no effort within the limits settles it */
    XO_LIMIT,     /* a stated limit was reached; the message has the word "limit" */
    XO_STOPPED,   /* the watcher ended the work: time is up, or the user said so */
    XO_INVALID,   /* bad input */
} xo_status;

/* Why a number is not a fraction: a set of these, and empty for an exact number. */
typedef unsigned xo_doubt;
enum {
    XO_ROUNDED = 1,    /* a fraction that was too costly to keep at this effort */
    XO_IRRATIONAL = 2, /* made from a value not known to be a fraction */
    XO_BRACKETED = 4,  /* from a method at its finest: more effort does not narrow it */
    XO_VARIED = 8,     /* it rests on a rounded input or an unknown: see numeric/tracker.h */
};

enum { XO_MESSAGE_BYTES = 640, XO_EXCERPT_BYTES = 512 };

typedef struct {
    char file[XO_EXCERPT_BYTES];
    int line; /* from 1; 0 when the failure has no place */
    int column;
    char excerpt[XO_EXCERPT_BYTES]; /* the line, cut short around the place when it is long */
    int caret_start;                /* in terminal columns of the excerpt */
    int caret_width;
    char within[XO_EXCERPT_BYTES]; /* such as "in f(3)" or "where n = 5"; may be empty */
} xo_place;

typedef struct {
    xo_status status;
    xo_doubt doubt;       /* of the number that was too imprecise */
    slong least_accuracy; /* that could settle it, when that is known; else 0 */
    double radius_bits;   /* log2 of that number's radius, when that is known; else NAN */
    bool tie; /* the last question that bounds left open had sharp ones: see xo_number_note_tie */
    char message[XO_MESSAGE_BYTES];
    char cure[XO_MESSAGE_BYTES]; /* what to do about it; may be empty */
    xo_place place;
} xo_failure;

/* How hard one attempt tries. xo_settle raises it; nothing else decides how precise to be. */
typedef struct {
    slong accuracy;       /* relative bits that a method with a step or cut-off should aim for */
    slong first_accuracy; /* that of the first attempt, which the digits asked for need */
    slong precision;      /* bits of ball arithmetic: the accuracy plus guard bits */
    slong exact_bits;     /* the longest fraction to keep */
    double exact_work;    /* the most work to spend on keeping one result exact */
    uint64_t provenance;  /* names the one in force (numeric/provenance.h); 0 for none */
    bool continuous;      /* bounds may not be taken across a jump: that is imprecise instead */
} xo_effort;

typedef struct {
    const char *task; /* such as "building states"; NULL when nothing long is under way */
    uint64_t done;
    uint64_t total; /* 0 when unknown */
    bool warns;     /* the task names a reason why it may never end */
    bool waits;     /* for input, which someone may be typing */
} xo_progress;

/* Called many times a second during long work. Returns NULL to go on, or the reason to stop. */
typedef const char *(*xo_watcher)(void *data, const xo_progress *progress);

typedef struct {
    xo_effort effort;
    int threads;
    uint32_t most_states; /* of one game: XO_MOST_STATES, unless a test lowers it */
    xo_watcher watcher;
    void *watcher_data;
    xo_progress progress; /* long tasks keep this up to date */
    uint64_t operations;  /* counted by xo_work */
    uint64_t recalled;    /* the most that a remembered value took, of those read in this attempt */
    slong turns;          /* of a sheet's loops, in the attempt under way */
    double unwatched;     /* work since the watcher was last called */
    double memory_limit;  /* in bytes; the guard also keeps within `ulimit -v` */
    bool abandoned;       /* the guard jumped out of the work: see exact/guard.h */
    size_t stack_bytes;   /* address space for deep recursion; only the part in use takes memory */
    uintptr_t stack_floor;            /* recursion stops at this address; 0 when it is not known */
    struct xo_trace *trace;           /* NULL unless a certificate is wanted */
    xo_text *origin;                  /* NULL, or its lines on the settings and the files read */
    struct xo_tracker *tracker;       /* NULL unless numbers are being followed as functions */
    struct xo_provenance *provenance; /* NULL unless equalities are being proved */
    int unrecorded;                   /* above 0 inside a step of the trace */
    const struct xo_files *files;     /* all that may be read; NULL for none */
    xo_method_log methods;
    xo_failure failure;
    char bracket_cause[XO_MESSAGE_BYTES]; /* of a value in the attempt under way; may be empty */
} xo_context;

/* Of the machine's memory, or of what the system allows the process, that a computation may use. */
#define XO_MEMORY_SHARE 0.75
double xo_default_memory_limit(void);

/* One thread, no watcher, the default memory limit, and the first effort for 12 digits. */
void xo_context_init(xo_context *ctx);

/* The effort that a computation to `accuracy` bits starts with. */
xo_effort xo_effort_first(slong accuracy);
bool xo_effort_equal(const xo_effort *a, const xo_effort *b);

/* Whether it pays more for fractions than a first attempt does. */
bool xo_effort_seeks_fractions(const xo_effort *effort);

/* Work is a count that is the same on every machine; a unit takes roughly a nanosecond. */
double xo_multiplication_work(double bits);
double xo_gcd_work(double bits);

/* Whether this effort pays for fractions of that length and that much work on them. */
bool xo_exact_is_cheap(const xo_context *ctx, double bits, double work);

/* Counts operations on numbers of the working precision, and lets the watcher stop the work.
 * Every loop whose length the input decides calls it. */
bool xo_work(xo_context *ctx, uint64_t operations);

/* These record a failure, with no cure or place yet, and are false. */
#define xo_fail(ctx, status, ...) (xo_failure_set(ctx, status, 0, __VA_ARGS__), false)
#define xo_imprecise(ctx, doubt, ...) (xo_failure_set(ctx, XO_IMPRECISE, doubt, __VA_ARGS__), false)
XO_PRINTF(4)
void xo_failure_set(xo_context *ctx, xo_status status, xo_doubt doubt, const char *format, ...);

/* Adds the cure and is false: `return xo_fail(...) || xo_cure(...)`. */
#define xo_cure(ctx, ...) (xo_failure_set_cure(ctx, __VA_ARGS__), false)
XO_PRINTF(2) void xo_failure_set_cure(xo_context *ctx, const char *format, ...);

#endif
