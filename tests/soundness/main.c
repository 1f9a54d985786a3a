/* exactodds-soundness [--gaps] [--only SUBJECT] FIRST COUNT
 *
 * Tries that many random sheets, numbered from FIRST, and prints each one that shows a fault and
 * then a count of the checks that passed. --gaps also prints those on which a check could not be
 * made. It fails on a fault, and when a kind of check was made on too few sheets to mean much. */
#include "tests/soundness/grammar.h"
#include "tests/soundness/trial.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANG_SECONDS = 600, LEAST_PERCENT = 50, USAGE = 2 };

static const char *const CHECK_NAMES[CHECK_COUNT] = {"digits", "other", "ball", "threads",
                                                     "verified"};

typedef struct {
    long sheets;
    long passed[CHECK_COUNT];
    long faults;
} tally;

typedef struct {
    bool gaps;
    const char *only;
    long first;
    long count;
} request;

static request read_request(int argc, char **argv) {
    static const struct option OPTIONS[] = {
        {"gaps", no_argument, NULL, 'g'}, {"only", required_argument, NULL, 'o'}, {0}};
    request asked = {0};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == '?') {
            exit(USAGE);
        }
        asked.gaps = asked.gaps || option == 'g';
        asked.only = option == 'o' ? optarg : asked.only;
    }
    if (argc - optind != 2) {
        errx(USAGE, "usage: [--gaps] [--only SUBJECT] FIRST COUNT");
    }
    asked.first = strtol(argv[optind], NULL, 10);
    asked.count = strtol(argv[optind + 1], NULL, 10);
    return asked;
}

/* In a process of its own, so that a crash or a hang is one more fault. */
static void try_apart(trial_outcome *shared, const char *sheet, uint64_t seed) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        try_sheet(shared, sheet, seed);
        _exit(0);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        snprintf(shared->fault, sizeof shared->fault, "it crashed, with wait status %d", status);
    }
}

static void count_outcome(tally *sum, const trial_outcome *outcome) {
    sum->sheets++;
    sum->faults += outcome->fault[0] != '\0';
    for (int i = 0; i < CHECK_COUNT; i++) {
        sum->passed[i] += outcome->passed[i];
    }
}

static void print_tally(const char *name, const tally *sum) {
    printf("%-22s %8ld", name, sum->sheets);
    for (int i = 0; i < CHECK_COUNT; i++) {
        printf(" %8ld", sum->passed[i]);
    }
    printf(" %8ld\n", sum->faults);
}

static void print_tallies(const grammar *rules, const tally *of_subject, const tally *all) {
    printf("%-22s %8s", "subject", "sheets");
    for (int i = 0; i < CHECK_COUNT; i++) {
        printf(" %8s", CHECK_NAMES[i]);
    }
    printf(" %8s\n", "faults");
    for (size_t i = 0; i < rules->subjects.count; i++) {
        if (of_subject[i].sheets > 0) {
            print_tally(rules->rules.items[rules->subjects.items[i]].name, &of_subject[i]);
        }
    }
    print_tally("all", all);
}

static void try_number(long number, const grammar_rule *subject, const grammar *rules, bool gaps,
                       trial_outcome *shared) {
    uint64_t seed = (uint64_t)number;
    xo_text sheet = {0};
    seeded_between(&seed, 0, 0); /* parts neighbouring seeds */
    grammar_write(&sheet, rules, subject, &seed);
    try_apart(shared, sheet.bytes, seed);
    if (shared->fault[0] || (gaps && shared->gap[0])) {
        printf("# %s in sheet %ld, %s\n%s\n\n", shared->fault[0] ? "FAULT" : "gap", number,
               shared->fault[0] ? shared->fault : shared->gap, sheet.bytes);
    }
    xo_text_clear(&sheet);
}

int main(int argc, char **argv) {
    const request asked = read_request(argc, argv);
    grammar rules = {0};
    grammar_read_folder(&rules, XO_SOURCE_DIR "/tests/soundness/sheets");
    trial_outcome *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        err(USAGE, "mmap");
    }
    tally all = {0};
    tally *of_subject = XO_NEW(tally, rules.subjects.count);
    for (long number = asked.first; number < asked.first + asked.count; number++) {
        const size_t index = (size_t)number % rules.subjects.count;
        const grammar_rule *subject = &rules.rules.items[rules.subjects.items[index]];
        if (!asked.only || strstr(subject->name, asked.only)) {
            try_number(number, subject, &rules, asked.gaps, shared);
            count_outcome(&of_subject[index], shared);
            count_outcome(&all, shared);
        }
    }
    print_tallies(&rules, of_subject, &all);
    bool passed = all.faults == 0;
    for (int i = 0; i < CHECK_COUNT; i++) {
        passed = passed && 100 * all.passed[i] >= LEAST_PERCENT * FLINT_MAX(all.sheets, 1);
    }
    xo_free(of_subject);
    grammar_clear(&rules);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
