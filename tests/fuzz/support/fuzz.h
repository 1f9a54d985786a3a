/* What the fuzz targets of lang/ share. A find is a crash, a sanitizer's report, a hang, a huge
 * allocation or an abort, which is also how FLINT, GMP and `require` give up. */
#ifndef TESTS_FUZZ_SUPPORT_FUZZ_H
#define TESTS_FUZZ_SUPPORT_FUZZ_H

#include "lang/text/source.h"
#include "report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Most changes of bytes break the syntax. So half of the time this puts one of the words, which
 * end with NULL, in the place of a number. */
size_t fuzz_mutate(uint8_t *data, size_t size, size_t most, unsigned seed,
                   const char *const *words);

#define FUZZ_GOAL ((xo_goal){.grid = {XO_DIGITS, 12}})

enum { FUZZ_PARTS = 3 };

/* An input, cut at its form feeds. The parts that it lacks are empty. */
typedef struct {
    xo_source parts[FUZZ_PARTS];
} fuzz_input;

/* False for what is not text. The input is to be cleared either way. */
bool fuzz_input_read(fuzz_input *input, const uint8_t *data, size_t size);
void fuzz_input_clear(fuzz_input *input);

/* A fresh context whose watcher stops the work after a small count of it. Until the next call,
 * every file that is opened has the text of `file`. */
xo_context *fuzz_begin(const xo_source *file);

/* Checks the failure, if the work failed, and every problem in the report, which it clears. */
void fuzz_end(bool ok, xo_report *report);

#define require(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

#endif
