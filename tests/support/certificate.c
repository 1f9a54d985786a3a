#include "tests/support/certificate.h"

#include "lang/text/source.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_WORDS = 40 };

char *certificate_of(program_call call) {
    char path[] = P_tmpdir "/exactodds-certificate-XXXXXX";
    close(mkstemp(path));
    const char *words[MOST_WORDS + 3] = {NULL};
    size_t count = 0;
    for (; call.arguments[count] && count < MOST_WORDS; count++) {
        words[count] = call.arguments[count];
    }
    words[count] = "--certificate";
    words[count + 1] = path;
    call.arguments = words;
    const program_run run = run_program(call);
    xo_source source;
    const bool read = xo_source_from_file(&source, path, NULL, ctx);
    unlink(path);
    ck_assert_msg(read && source.length > 0, "exit %d and no certificate:\n%.1500s", run.status,
                  run.err);
    char *certificate = xo_string_copy(source.text);
    xo_source_clear(&source);
    return certificate;
}

static program_run verify_with(const char *const *arguments, const char *certificate) {
    return run_program(
        (program_call){.program = XO_VERIFIER, .arguments = arguments, .input = certificate});
}

program_run verify(const char *certificate) {
    return verify_with(WORDS("-"), certificate);
}

static program_run verify_steps(const char *const *arguments, const char *steps) {
    if (strncmp(steps, "exactodds", strlen("exactodds")) == 0) {
        return verify_with(arguments, steps);
    }
    int count = 0;
    for (const char *at = steps; *at; at++) {
        count += (at == steps || at[-1] == '\n') && *at != ' ' && *at != '\n';
    }
    xo_text text = {0};
    xo_text_format(&text, "exactodds-certificate 2\n%s\nend %d\n", steps, count);
    const program_run run = verify_with(arguments, text.bytes);
    xo_text_clear(&text);
    return run;
}

program_run verify_shown(const char *certificate) {
    return verify_steps(WORDS("--show", "-"), certificate);
}

void assert_valid(const char *certificate) {
    const program_run run = verify_shown(certificate);
    ck_assert_msg(run.status == 0, "exit %d: %.500s\n%.2500s", run.status, run.err, certificate);
}

static void assert_failure(program_run run, const char *certificate, int status, const char *word) {
    ck_assert_msg(run.status == status && strstr(run.err, word),
                  "exit %d: %.500s\nnot %d: %s\n%.2500s", run.status, run.err, status, word,
                  certificate);
}

void assert_rejected(const char *certificate, int status, const char *word) {
    assert_failure(verify_steps(WORDS("-"), certificate), certificate, status, word);
}

void assert_quickly_rejected(const char *certificate, int status, const char *word) {
    assert_failure(verify_steps(WORDS("--quick", "-"), certificate), certificate, status, word);
}

void assert_tampered(const char *certificate, const char *old, const char *replacement, int status,
                     const char *word) {
    assert_has(certificate, old);
    const char *at = strstr(certificate, old);
    xo_text text = {0};
    xo_text_format(&text, "%.*s%s%s", (int)(at - certificate), certificate, replacement,
                   at + strlen(old));
    assert_rejected(text.bytes, status, word);
    xo_text_clear(&text);
}

void assert_certified(const char *sheet, const char *kind) {
    char *certificate = CERTIFY_SHEET(sheet);
    xo_text word = {0};
    xo_text_format(&word, " %s", kind);
    assert_has(certificate, word.bytes);
    assert_valid(certificate);
    xo_text_clear(&word);
    xo_free(certificate);
}
