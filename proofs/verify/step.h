/* A certificate as steps and words, and one step as the rule that checks it sees it.
 * docs/reference/certificates.md is the format. */
#ifndef VF_STEP_H
#define VF_STEP_H

#include "proofs/verify/number.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static inline bool vf_is(const char *word, const char *wanted) {
    return strcmp(word, wanted) == 0;
}

/* A certificate split into steps and words. */
typedef struct {
    char *text;
    const char **words;
    size_t *starts; /* where each step's words begin, and one past the last */
    size_t steps;
    int version;
} vf_file;

/* The file is to be cleared also after a failure. */
bool vf_file_read(vf_file *file, FILE *stream);
void vf_file_clear(vf_file *file);

typedef enum { VF_DATA, VF_NUMBER, VF_TRUTH } vf_type;

typedef struct vf_step {
    long id;
    const char *kind;
    bool (*check)(struct vf_step *step); /* the rule of that kind */
    const char **first, **last;          /* its words after the kind, and where its value begins */
    vf_type type;
    bool stated_exactly; /* a number step ends in "= fraction", and else in "~ bits" */
    long accuracy;       /* relative bits to aim for; MPFR's default precision is 64 more */
    vf_number value; /* the rule sets it to what it finds; it holds a stated fraction on entry */
    bool truth;      /* the rule sets it */
    bool marked;     /* by a search for steps, while it lasts */
    void *data;      /* the rule may keep what later steps need */
    void (*free_data)(void *data);
    char *words; /* the statement of an identity or counterexample, as a sheet has it; else NULL */
} vf_step;

/* The steps that are checked so far, and the words of the one under way. */
extern struct vf_current {
    vf_step *steps; /* so far; the last is the one under way */
    size_t count;
    const char **next; /* the words that are left to read */
    const char **end;
} vf_current;

/* A rule reads all the words of its step with the functions below. The verifier then compares
 * what the rule found with what the step states. */
typedef struct {
    const char *kind;
    vf_type type;
    bool (*check)(vf_step *step);
} vf_rule;

/* Every kind of step that can be checked. Each list ends in a rule with no kind. */
extern const vf_rule vf_arithmetic_rules[];
extern const vf_rule vf_bounded_rules[];
extern const vf_rule vf_card_rules[];
extern const vf_rule vf_chain_rules[];
extern const vf_rule vf_conclusion_rules[];
extern const vf_rule vf_envelope_rules[];
extern const vf_rule vf_extreme_rules[];
extern const vf_rule vf_policy_rules[];
extern const vf_rule vf_icm_rules[];
extern const vf_rule vf_total_rules[];
extern const vf_rule vf_identity_rules[];
extern const vf_rule vf_distribution_rules[];
extern const vf_rule vf_special_rules[];
extern const vf_rule vf_statistic_rules[];
extern const vf_rule vf_root_rules[];
extern const vf_rule vf_product_rules[];
extern const vf_rule vf_sum_rules[];
extern const vf_rule vf_random_family_rules[];
extern const vf_rule vf_random_game_rules[];
extern const vf_rule vf_random_mixture_rules[];
extern const vf_rule vf_random_operation_rules[];
extern const vf_rule vf_random_question_rules[];

/* The lists of rules, each with its file. The last has none. */
typedef struct {
    const char *file;
    const vf_rule *rules;
} vf_rule_file;
extern const vf_rule_file vf_rule_files[];

/* Every check of a witness or a domain goes through one of these, so that a test can see that each
 * is needed. vf_require_order proves a <= b, or a < b when strict, and is imprecise while the
 * bounds leave that open. `what` says what is wrong otherwise. */
#define vf_require(condition, what) ((condition) || vf_fail(VF_INVALID, "%s", what))
bool vf_require_order(const vf_number *a, bool strict, const vf_number *b, const char *what);

/* How many words the step has left: no count read from the file can be larger. */
size_t vf_words_left(void);

/* The next word, or NULL after a failure at the end of the step. Quoted text is one word. */
const char *vf_word(void);

/* Steps over the next word if it is that one. */
bool vf_accept(const char *word);
bool vf_expect(const char *word);

/* Reads a whole number from `least` to `most`, or a fraction. */
bool vf_whole(long *out, long least, long most);
bool vf_fraction(mpq_t out);

/* A fraction, $n or -$n. */
bool vf_operand(vf_number *out);

/* An operand that must be whole. `what` says what is wrong with any other fraction. */
bool vf_whole_operand(vf_number *out, const char *what);

/* "[ a b c ]". The caller frees the numbers with vf_numbers_free, also after a failure. */
bool vf_operands(vf_number **out, size_t *count);

/* A sign such as <=, as the set of orders that it allows. */
bool vf_relation(unsigned *out);

/* The earlier step that a word such as $12 or -$12 names, or NULL. */
vf_step *vf_step_named(const char *word);

/* $n for an earlier step of that kind, or of any kind when it is NULL. NULL after a failure. */
const vf_step *vf_reference(const char *kind);

/* $n for an earlier truth step. NULL after a failure. */
const vf_step *vf_truth_reference(void);

#endif
