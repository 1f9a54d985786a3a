/* The record of a built-in function. Checking calls, messages and help all come from it. */
#ifndef XO_LANG_CODE_BUILTIN_H
#define XO_LANG_CODE_BUILTIN_H

#include "lang/text/suggest.h"
#include "models/distribution/tracked.h"
#include "symbolic/distributions.h"
#include "symbolic/expr.h"

typedef enum {
    XO_TAKES_NUMBER,
    XO_TAKES_LIST,
    XO_TAKES_NUMBERS, /* a list of them */
    XO_TAKES_STATE,   /* with its arguments */
    XO_TAKES_GOAL,    /* a state, its bare name, one with a test, stop, or a list of these */
    XO_TAKES_ANY,     /* the function checks it */
    /* The rest are not evaluated, and the function reads their nodes. */
    XO_TAKES_REWARD,
    XO_TAKES_EXPRESSION,
    XO_TAKES_NAME,     /* of a value, an unknown or a variable */
    XO_TAKES_LOOP,     /* over one variable */
    XO_TAKES_EQUATION, /* such a loop, whose variable is the unknown */
    XO_TAKES_ITEMS,    /* a loop or a list, for xo_call_each_item; several are gathered into one */
} xo_parameter_kind;

typedef struct {
    const char *name;
    xo_parameter_kind kind;
    bool optional;
    bool textual; /* it takes texts, even those that look like numbers */
} xo_parameter;

enum { XO_MOST_PARAMETERS = 10 };

/* A value as the machine passes it: an integer from COEFF_MIN to COEFF_MAX as itself, or one of the
 * marks below. What a step of a certificate gave is always boxed. */
typedef slong xo_word;
#define XO_FAILED WORD_MIN
#define XO_BOXED (WORD_MIN + 1) /* it is held in an xo_value */
#define XO_FALSE (WORD_MIN + 2)
#define XO_TRUE (WORD_MIN + 3)

static inline bool xo_is_integer(xo_word word) {
    return word >= COEFF_MIN;
}

/* Whether a function is the chance of one outcome of a discrete distribution, or of all outcomes
 * to one side of it. A plot of either takes whole outcomes. */
typedef enum { XO_CHANCE_NONE, XO_CHANCE_MASS, XO_CHANCE_TAIL } xo_chance_kind;

/* What a function has to do with quantities that vary. */
typedef enum {
    XO_VARIES_NOTHING,
    XO_IS_ROUNDED,
    XO_IS_BETWEEN,
    XO_VARIES_INPUTS, /* it runs its first argument over all rounded inputs */
    XO_VARIES_NAME,   /* it runs its first argument near the value of its second */
} xo_variation;

/* The questions about a game that a proof can follow for all sizes. */
typedef enum { XO_ASKS_NOTHING, XO_ASKS_MEAN, XO_ASKS_VARIANCE, XO_ASKS_REACH } xo_game_question;

/* How large a function's value can be, by the sizes of its arguments (lang/random/growth.h). */
typedef enum {
    XO_GROWS_ANYHOW,
    XO_GROWS_AS_FIRST,  /* it holds only numbers and lists of its first argument */
    XO_GROWS_AS_SECOND, /* the same for its second */
    XO_GROWS_UP_TO_FIRST,
    XO_GROWS_UP_TO_SECOND,
    XO_GROWS_AS_ROUNDING,
    XO_GROWS_AS_ROOT,
    XO_GROWS_AS_EXP,
    XO_GROWS_AS_LOG,
    XO_GROWS_AS_CHANCE,
    XO_GROWS_AS_LENGTH,
    XO_GROWS_AS_SUM,
    XO_GROWS_AS_CONCAT,
    XO_GROWS_AS_DIE,
    XO_GROWS_AS_REPEAT,
    XO_GROWS_AS_KEEP,
    XO_GROWS_AS_ROLL,
} xo_growth_rule;

typedef struct xo_call xo_call;

typedef struct xo_builtin {
    const char *name;
    xo_parameter parameters[XO_MOST_PARAMETERS]; /* up to the first with no name */
    const char *help;
    const char *example; /* a sheet whose claims all hold */
    bool monotone;       /* in each argument: it never rises, or never falls */
    bool records; /* it leaves its own steps in a trace; any other call is one step of its name */
    /* What long sums, limits and proofs read a call as. The default is XO_EXPR_OPAQUE: they
     * evaluate it where its arguments are constant. */
    xo_expr_kind symbolic;
    const xo_gamma_product *formula; /* of an XO_EXPR_DISTRIBUTION */
    xo_game_question question;
    xo_variation variation;
    const xo_tracked_function *tracked; /* NULL, or the rule for its last argument varying */
    xo_growth_rule growth;
    xo_chance_kind chance;
    size_t outcome; /* of a chance: the position of that argument */
    /* One of these is set; all but the first take and give numbers. */
    bool (*apply)(const xo_call *call);
    bool (*of_none)(xo_number *, xo_context *);
    bool (*of_one)(xo_number *, const xo_number *, xo_context *);
    bool (*of_two)(xo_number *, const xo_number *, const xo_number *, xo_context *);
    bool (*of_three)(xo_number *, const xo_number *, const xo_number *, const xo_number *,
                     xo_context *);
    /* NULL, or a quick way for of_one or of_two on unboxed integers; it may decline with XO_BOXED.
     * A function of items may have this and of_two beside `apply`, to fold its arguments with. */
    xo_word (*of_integers)(slong a, slong b);
} xo_builtin;

typedef struct {
    const char *title;
    const xo_builtin *builtins;
    size_t count;
} xo_builtin_group;

/* Groups, up to a NULL. */
typedef const xo_builtin_group *const *xo_catalogue;

/* NULL when there is none of that name. */
const xo_builtin *xo_catalogue_find(xo_catalogue catalogue, const char *name);

/* A name may have a second record, with fewer parameters. NULL if this one has none after it. */
const xo_builtin *xo_catalogue_shorter(xo_catalogue catalogue, const xo_builtin *builtin);

void xo_catalogue_offer(xo_suggestion *suggestion, xo_catalogue catalogue);

size_t xo_builtin_parameter_count(const xo_builtin *builtin);

/* Appends name(first, second, [optional]). */
void xo_write_signature(xo_text *text, const char *name, const xo_parameter *parameters,
                        size_t count);

#endif
