/* exactodds-verify: checks a certificate, and says what it proves.
 *
 * To read the checker, start with number.h (fractions and intervals), step.h (how a rule reads its
 * step) and session.c (the loop over the steps, and the file of each list of rules). report.c and
 * describe.c put the checked steps into words. Nothing here is shared with the solver. */
#include "proofs/verify/describe.h"
#include "proofs/verify/report.h"
#include "proofs/verify/session.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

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
    const char *message = step ? text : vf_run.message;
    vf_print_text(stderr, path, strlen(path));
    fprintf(stderr, ": %s: ", WORDS[status]);
    vf_print_text(stderr, message, strlen(message));
    fputc('\n', stderr);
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
    const char *path = NULL;
    bool show = false;
    bool help = false;
    bool understood = true;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--quick") == 0) {
            vf_run.quick = true;
        } else if (strcmp(argv[i], "--show") == 0) {
            show = true;
        } else if (strcmp(argv[i], "--rules") == 0) {
            vf_print_rules(true);
            return is_written() ? VF_VALID : VF_UNCHECKED;
        } else if (strcmp(argv[i], "--help") == 0) {
            help = true;
        } else {
            understood = understood && !path && strncmp(argv[i], "--", 2) != 0;
            path = argv[i];
        }
    }
    if (help || !understood || !path) {
        fputs("usage: exactodds-verify [--quick] [--show] CERTIFICATE\n"
              "  --quick  give up on a step sooner: at 1/64 of each limit of work\n"
              "  --show   print every problem, premise and step in full\n"
              "  --rules  only list every kind of step that can be checked\n"
              "Exit status: 0 valid, 1 invalid, 2 unreadable, 3 a step cannot be checked\n"
              "A valid certificate may show that a claim is wrong: read the counts.\n",
              help ? stdout : stderr);
        return help ? VF_VALID : VF_UNREADABLE;
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);
    mp_set_memory_functions(allocate, reallocate, NULL);
    vf_file file = {0};
    const bool valid = read_file(&file, path) && vf_session_check(&file);
    if (valid) {
        vf_print_report(&file, show);
    }
    const vf_status status = valid ? VF_VALID : tell_failure(path);
    vf_session_clear();
    vf_file_clear(&file);
    mpfr_free_cache();
    return status == VF_VALID && !is_written() ? VF_UNCHECKED : (int)status;
}
