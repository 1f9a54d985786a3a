/* The sheets of examples/, which the build embeds. */
#ifndef XO_CLI_COMMANDS_EXAMPLES_H
#define XO_CLI_COMMANDS_EXAMPLES_H

typedef struct {
    const char *name;
    const char *text; /* its first line is a comment that says what it models */
} xo_example;

/* Ends in one with no name. */
extern const xo_example xo_examples[];

#endif
