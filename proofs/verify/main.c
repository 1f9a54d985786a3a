/* exactodds-verify: checks a certificate, and says what it proves. */
#include "proofs/verify/session.h"
#include "proofs/verify/step.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 200 };

/* Decodes %XX, and shows nothing that a terminal would act on. */
static void print_text(FILE *stream, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        int byte = *at;
        if (byte == '%' && at[1] == '2' && (at[2] == '2' || at[2] == '5')) {
            byte = at[2] == '2' ? '"' : '%';
            at += 2;
        }
        const bool control = byte < ' ' || byte == 0x7f || (byte == 0xc2 && at[1] < 0xa0);
        fputc(control ? '?' : byte, stream);
    }
    fputc('\n', stream);
}

/* The data that later steps rest on, or the conclusions, which none names. */
static void print_data(const char *heading, bool named) {
    size_t listed = 0;
    for (size_t i = 0; i < vf_current.count; i++) {
        const vf_step *step = &vf_current.steps[i];
        if (step->type == VF_DATA && step->named == named && listed++ < MOST_LISTED) {
            printf("%s  step %ld: ", listed == 1 ? heading : "", step->id);
            print_text(stdout, step->words);
        }
    }
    if (listed > MOST_LISTED) {
        printf("  and %zu more\n", listed - MOST_LISTED);
    }
}

static vf_status tell_failure(const char *path) {
    static const char *const WORDS[] = {
        [VF_INVALID] = "invalid", [VF_UNREADABLE] = "unreadable", [VF_UNCHECKED] = "unchecked"};
    const vf_status status = vf_run.status == VF_IMPRECISE ? VF_UNCHECKED : vf_run.status;
    char text[2 * VF_MESSAGE_BYTES];
    const vf_step *step = vf_current.count ? &vf_current.steps[vf_current.count - 1] : NULL;
    if (step) {
        snprintf(text, sizeof text, "step %ld (%.40s): %s", step->id, step->kind ? step->kind : "?",
                 vf_run.message);
    }
    fprintf(stderr, "%s: %s: ", path, WORDS[status]);
    print_text(stderr, step ? text : vf_run.message);
    return status;
}

static void *allocate(size_t size) {
    return vf_checked(malloc(size));
}

static void *reallocate(void *block, size_t old_size, size_t size) {
    (void)old_size;
    return vf_checked(realloc(block, size));
}

static bool read_file(vf_file *file, const char *path) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream) {
        return vf_fail(VF_UNREADABLE, "%s", strerror(errno));
    }
    const bool ok = vf_file_read(file, stream);
    fclose(stream);
    return ok;
}

static bool is_written(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    perror("exactodds-verify: cannot write the report");
    return false;
}

int main(int argc, char **argv) {
    vf_run.quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    const char *path = argv[argc - 1];
    if (argc != 2 + vf_run.quick || strncmp(path, "--", 2) == 0) {
        const bool help = argc == 2 && strcmp(path, "--help") == 0;
        fputs("usage: exactodds-verify [--quick] CERTIFICATE\n"
              "  --quick  give up on a step sooner: at 1/64 of each limit of work\n"
              "Exit status: 0 valid, 1 invalid, 2 unreadable, 3 a step cannot be checked\n",
              help ? stdout : stderr);
        return help ? VF_VALID : VF_UNREADABLE;
    }
    signal(SIGPIPE, SIG_IGN);
    mp_set_memory_functions(allocate, reallocate, NULL);
    vf_file file = {0};
    const bool valid = read_file(&file, path) && vf_session_check(&file);
    if (valid) {
        printf("Valid: all %zu steps are checked.\n", file.steps);
        print_data("\nThe problems, and what was checked of them\n", true);
        print_data("\nProved\n", false);
    }
    const vf_status status = valid ? VF_VALID : tell_failure(path);
    vf_session_clear();
    vf_file_clear(&file);
    mpfr_free_cache();
    return status == VF_VALID && !is_written() ? VF_UNCHECKED : (int)status;
}
