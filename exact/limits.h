/* The limits that docs/reference/limits.md states. */
#ifndef XO_EXACT_LIMITS_H
#define XO_EXACT_LIMITS_H

enum {
    XO_MOST_DIGITS = 1000000,         /* asked for with --digits or --places */
    XO_MOST_EXACT_BITS = 1 << 27,     /* of a fraction: about 40 million digits */
    XO_MOST_EXPONENT = 10000000,      /* after the e of a typed number */
    XO_MOST_EXPONENT_BITS = 4096,     /* of a number that is written or raised to a power */
    XO_MOST_FILE_BYTES = 64 << 20,    /* of any file read */
    XO_MOST_CELLS = 2000000,          /* of a table that is read or audited */
    XO_MOST_INCLUDE_DEPTH = 32,       /* of sheets that include each other */
    XO_MOST_NESTING = 1000,           /* of brackets and operators in one statement */
    XO_MOST_HEIGHT = 100000,          /* operators in a row in one expression */
    XO_MOST_NAME_BYTES = 1000,        /* of a name in a sheet */
    XO_MOST_LOCALS = 10000,           /* local names in force at once, and rewards */
    XO_MOST_CALL_DEPTH = 200000,      /* of functions that call each other */
    XO_MOST_ITEMS = 10000000,         /* of a list */
    XO_MOST_LOOP_STEPS = 100000000,   /* of one loop */
    XO_MOST_ENDLESS_TURNS = 10000000, /* of a search through a range that ends in inf */
    XO_MOST_COLUMNS = 10000,          /* of a two-way table, or one that is read */
    XO_MOST_TURNS = 500000000,        /* of all the loops that give one result */
    XO_MOST_REMEMBERED = 8000000,     /* values and arguments, by one recursion */
    XO_MOST_EMPTY_TURNS = 10000000,   /* values of a table's variables that give no row */
    XO_MOST_STATES = 20000000,        /* of one chain */
    XO_MOST_ARROWS = 200000000,       /* of one chain */
    XO_MOST_ARGUMENT_BITS = 1 << 16,  /* of a number in a state's arguments */
    XO_MOST_TOTALS = 4000000,         /* held at once for the distribution of a total */
    XO_MOST_VALUES = 4000000,         /* in the table of a random value */
    XO_MOST_SHOWN_VALUES = 10000,     /* that are not fractions, in the table of `show` */
    XO_MOST_RETESTS = 500,     /* calls deep, for an if whose branch names the draw that it tests */
    XO_MOST_POOL = 10000,      /* draws in one hand or roll */
    XO_MOST_CASES = 100000000, /* of draws that are gone through one by one */
    XO_MOST_CHAIN_ENTRIES = 100000000, /* of the matrix of one component, with its fill */
    XO_MOST_LEVELS = 100000,           /* of one refinement ladder */
    XO_MOST_METHODS = 1000,            /* in a table of them */
    XO_MOST_LEVEL_METHODS = 1000000,   /* a ladder's levels times its methods */
    XO_MOST_PLAYERS = 100000,          /* of a tournament, and its places and envelopes */
    XO_MOST_DRAWN_ARROWS = 100000,     /* of a state diagram */
    XO_MOST_PLOT_POINTS = 10001,       /* of one series */
    XO_MOST_PLOT_SERIES = 8,           /* of one plot */
    XO_MOST_BUBBLE_SEATS = 30,         /* in a table of bubble factors */
    XO_MOST_TABLE_SEATS = 100,         /* at the table of an all-in, or in its showdown */
    XO_MOST_SHOWN = 6,                 /* hands or ranges in a showdown whose cards are counted */
    XO_MOST_AMOUNT_BITS = 1 << 12,     /* of a stack, prize or bounty that a command reads */
    XO_MOST_FINISHES = 200000,         /* players times paid places in a table of finishes */
    XO_MOST_SERIES_ROOTS = 100,        /* distinct, that are found for a rational term */
    XO_MOST_SERIES_GROWTH = 1000,      /* the power of n in a term that is expanded in 1/n */
    XO_MOST_SERIES_HEAD = 300000,      /* terms taken one by one before an expansion in 1/n */
    XO_MOST_SERIES_TERMS = 20000000,   /* that matter in one series */
    XO_MOST_RATIO_FACTORS = 2000,      /* from factorials, in the ratio of successive terms */
    XO_MOST_PRISM_PARTS = 1000000,     /* of a PRISM expression, with formulas written out */
    XO_MOST_PRISM_HEIGHT = 10000,      /* operators in a row in a PRISM expression */
    XO_MOST_PRISM_PROPERTIES = 10000,  /* of one run */
    XO_MOST_INPUTS = 500,              /* rounded ones, that one result rests on */
    XO_MOST_FORMULA_STATES = 10000,    /* of a game whose numbers hold unknowns */
    XO_MOST_FORMULA_TERMS = 10000,     /* above and below the line */
    XO_MOST_FORMULA_DEGREE = 2000,     /* in one unknown */
    XO_MOST_FORMULA_WORK = 12000000,   /* for one result */
    XO_MOST_PIECES = 1000,             /* points and intervals that a formula is found for */
    XO_MOST_PROOF_CASES = 500,         /* of a proof that takes them one by one */
    XO_MOST_LEAN_WORK = 55000,         /* milliseconds that one file is estimated to take */
    XO_MOST_LEAN_EXPONENT_BITS = 24,   /* which is the kernel's own limit */
    XO_MOST_RECORDED = 5000000,        /* recorded for one certificate */
    XO_MOST_CERTIFIED_AMOUNTS = 20000000, /* a certified ladder: levels times methods squared */
};

#define XO_MOST_STEPS 1000000000000000000LL /* that a question may name */
#define XO_MOST_SPACE_BITS 4000000000LL     /* of the long arguments of one chain's states */
#define XO_MOST_STEP_WORK 4000000000LL      /* arrows taken in following play step by step */

#endif
