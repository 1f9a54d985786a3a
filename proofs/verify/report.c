#include "proofs/verify/report.h"

#include "proofs/verify/describe.h"

#include <string.h>

enum { MOST_LISTED = 200 };

typedef enum { FAULT, UNPROVED, PROVED, PROBLEM, PREMISE, WORKING, ORIGIN, SECTIONS } section;

static const char *const HEADINGS[SECTIONS] = {
    [FAULT] = "Shown not to hold",
    [UNPROVED] = "Not proved",
    [PROVED] = "Proved",
    [PROBLEM] = "The problems, trusted to be those that were meant",
    [PREMISE] = "Envelopes, trusted to bound what a closed form or a list of cases leaves out",
    [WORKING] = "The other steps",
    [ORIGIN] = "Origin, as labels",
};

/* A step has the first role whose kind it has, and whose key it has as that word. */
static const struct role {
    const char *kind;
    const char *key;
    int word;
    section section;
    const char *subject; /* what it counts as; NULL for a step that is no conclusion */
    const char *verdict;
} ROLES[] = {
    {"claim", "holds", 3, PROVED, "claim", "holds"},
    {"asserted", "holds", 2, PROVED, "claim", "holds"},
    {"claim", "consistent", 3, PROVED, "claim", "consistent"},
    {"asserted", "consistent", 2, PROVED, "claim", "consistent"},
    {"claim", "truncated", 3, FAULT, "claim", "truncated"},
    {"claim", "carried", 3, FAULT, "claim", "carried"},
    {"claim", NULL, 0, FAULT, "claim", "wrong"},
    {"asserted", NULL, 0, FAULT, "claim", "wrong"},
    {"unproved", "claim", 0, UNPROVED, "claim", "not proved"},
    {"identity", NULL, 0, PROVED, "statement", "proved"},
    {"counterexample", NULL, 0, FAULT, "statement", "refuted"},
    {"unproved", "statement", 0, UNPROVED, "statement", "not proved"},
    {"result", NULL, 0, PROVED, "result", "proved"},
    {"truth", NULL, 0, PROVED, "result", "proved"},
    {"unproved", "result", 0, UNPROVED, "result", "not proved"},
    {"unproved", NULL, 0, UNPROVED, "plot", "not proved"},
    {"random_cases", "norm", 1, .section = PREMISE},
    {"random_cases", "indicator", 1, .section = PREMISE},
    {"chain", .section = PROBLEM},
    {"policy", .section = PROBLEM},
    {"total", .section = PROBLEM},
    {"outlook", .section = PROBLEM},
    {"tournament", .section = PROBLEM},
    {"finishes", .section = PROBLEM},
    {"showdown", .section = PROBLEM},
    {"sorted", .section = PROBLEM},
    {"series", .section = PROBLEM},
    {"series_product", .section = PROBLEM},
    {"limit", .section = PROBLEM},
    {"between", .section = PROBLEM},
    {"allowed", .section = PROBLEM},
    {"cutoff", .section = PROBLEM},
    {"rest_of_sum", "exactly", .section = PROBLEM},
    {"rest_of_product", "exactly", .section = PROBLEM},
    {"rest_of_limit", "exactly", .section = PROBLEM},
    {"rest_of_sum", .section = PREMISE},
    {"rest_of_product", .section = PREMISE},
    {"rest_of_limit", .section = PREMISE},
    {"program", .section = ORIGIN},
    {"settings", .section = ORIGIN},
    {"input", .section = ORIGIN},
    {NULL, .section = WORKING},
    {NULL, .section = PROBLEM}, /* any other random value */
};

enum { ROLE_COUNT = sizeof ROLES / sizeof *ROLES };

static const struct role *role_of(const vf_step *step) {
    const struct role *role = ROLES;
    while (role->kind && (strcmp(role->kind, step->kind) != 0 ||
                          (role->key && strcmp(role->key, step->first[role->word]) != 0))) {
        role++;
    }
    return role +
           (!role->kind && step->type == VF_DATA && strstr(step->kind, "random_") == step->kind);
}

/* One line, such as "3 claims: 2 hold, 1 wrong". */
static void print_counts(const char *subject, const size_t *counts) {
    static const char *const VERDICTS[] = {"holds",   "consistent", "proved",  "truncated",
                                           "carried", "wrong",      "refuted", "not proved"};
    size_t tally[sizeof VERDICTS / sizeof *VERDICTS] = {0};
    size_t total = 0;
    for (size_t v = 0; v < sizeof tally / sizeof *tally; v++) {
        for (size_t i = 0; ROLES[i].subject; i++) {
            if (!strcmp(ROLES[i].subject, subject) && !strcmp(ROLES[i].verdict, VERDICTS[v])) {
                tally[v] += counts[i];
            }
        }
        total += tally[v];
    }
    if (total == 0) {
        return;
    }
    printf("%zu %s%s", total, subject, total == 1 ? "" : "s");
    const char *separator = ":";
    for (size_t v = 0; v < sizeof tally / sizeof *tally; v++) {
        if (tally[v] > 0) {
            printf("%s %zu %s", separator, tally[v], v == 0 && tally[v] > 1 ? "hold" : VERDICTS[v]);
            separator = ",";
        }
    }
    putchar('\n');
}

static void print_value(const vf_step *step) {
    if (step->type == VF_TRUTH) {
        printf("\n      is %s", step->truth ? "true" : "false");
    } else if (step->type == VF_NUMBER && step->value.exact) {
        gmp_printf("\n      is %Qd", step->value.fraction);
    } else if (step->type == VF_NUMBER) {
        mpfr_printf("\n      lies from %.11RDe to %.11RUe", step->value.low, step->value.high);
    }
}

/* The line number, unless it is NULL or 0, and then that many texts. They have a line to
 * themselves, below what was checked. */
static void print_labels(const char *line, const char *const *texts, int count, bool whole) {
    printf("\n      labels:");
    if (line && strcmp(line, "0") != 0) {
        printf(" line %s,", line);
    }
    for (int i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : " ", stdout);
        vf_print_label(texts[i], whole);
    }
}

static void print_origin(const vf_step *step) {
    const bool input = strcmp(step->kind, "input") == 0;
    printf("  %s", step->kind);
    for (const char **word = step->first; word < step->last - input; word++) {
        putchar(' ');
        vf_print_label(*word, true);
    }
    printf("%s%s\n", input ? " with SHA-256 " : "", input ? step->last[-1] : "");
}

static void print_entry(const vf_step *step, const struct role *role, bool whole) {
    const char *const *word = step->first;
    printf("  $%ld %s%s", step->id, role->verdict ? role->verdict : "= ",
           role->verdict ? ": " : "");
    if (role->section == UNPROVED) {
        printf("a %s", role->subject);
        print_labels(word[1], word + 2, 2, whole);
    } else {
        vf_print_step(step, whole);
    }
    if (!strcmp(step->kind, "claim") || !strcmp(step->kind, "asserted")) {
        print_labels(*word, word + 1, strcmp(step->kind, "claim") == 0 ? 2 : 1, whole);
    } else if (!strcmp(step->kind, "result") || !strcmp(step->kind, "truth")) {
        print_labels(NULL, word, 1, whole);
    } else if (!strcmp(step->kind, "allowed")) {
        print_labels(NULL, word + 1, 1, whole);
    } else if (whole) {
        print_value(step);
    }
    putchar('\n');
}

/* What does not hold or is not proved is never left out. */
static void print_section(section wanted, size_t count, bool whole) {
    const bool cut = !whole && wanted > UNPROVED && wanted != ORIGIN && count > MOST_LISTED;
    printf("\n%s\n", HEADINGS[wanted]);
    size_t left = cut ? MOST_LISTED : count;
    for (const vf_step *step = vf_current.steps; left > 0; step++) {
        const struct role *role = role_of(step);
        if (role->section != wanted) {
            continue;
        }
        left--;
        if (wanted == ORIGIN) {
            print_origin(step);
        } else {
            print_entry(step, role, whole);
        }
    }
    if (cut) {
        printf("  and %zu more, which --show lists\n", count - MOST_LISTED);
    }
}

static bool is_used(const char *kind) {
    const vf_step *step = vf_current.steps;
    while (step < vf_current.steps + vf_current.count && !vf_is(step->kind, kind)) {
        step++;
    }
    return step < vf_current.steps + vf_current.count;
}

void vf_print_rules(bool all) {
    for (const vf_rule_file *file = vf_rule_files; file->rules; file++) {
        bool any = false;
        for (const vf_rule *rule = file->rules; rule->kind; rule++) {
            if (all || is_used(rule->kind)) {
                printf("%s%s%s %s", any ? "" : "  ", any ? "" : file->file, any ? "," : ":",
                       rule->kind);
                any = true;
            }
        }
        fputs(any ? "\n" : "", stdout);
    }
}

void vf_print_report(const vf_file *file, bool whole) {
    size_t counts[ROLE_COUNT] = {0};
    size_t sizes[SECTIONS] = {0};
    for (size_t i = 0; i < vf_current.count; i++) {
        const struct role *role = role_of(&vf_current.steps[i]);
        counts[role - ROLES]++;
        sizes[role->section]++;
    }
    printf("Valid: all %zu steps are checked.\n", file->steps - sizes[UNPROVED] - sizes[ORIGIN]);
    print_counts("claim", counts);
    print_counts("statement", counts);
    print_counts("result", counts);
    print_counts("plot", counts);
    if (sizes[FAULT] + sizes[PROVED] == 0) {
        puts("It proves no claim, statement or result.");
    }
    if (file->version == 1) {
        puts("A certificate of version 1 leaves out whatever was undecided.");
    }
    for (section s = FAULT; s < SECTIONS; s++) {
        if (sizes[s] > 0 && (whole || s != WORKING)) {
            print_section(s, sizes[s], whole);
        }
    }
    puts("\nThe kinds of step that it relies on, by their file in proofs/verify");
    vf_print_rules(false);
    puts("\nLabels are not checked: compare what stands above them with what was meant.");
    if (!whole) {
        puts("--show prints each step $n, and each problem in full.");
    }
}
