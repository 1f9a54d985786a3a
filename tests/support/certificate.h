/* Writing certificates with the program, tampering with them, and running the verifier. */
#ifndef TESTS_SUPPORT_CERTIFICATE_H
#define TESTS_SUPPORT_CERTIFICATE_H

#include "tests/support/program.h"

/* The certificate of a command whose exit status is not 2; for xo_free. */
char *certificate_of(program_call call);
#define CERTIFY(...) certificate_of((program_call){.arguments = WORDS(__VA_ARGS__)})
#define CERTIFY_SHEET(text, ...)                                                                   \
    certificate_of((program_call){.arguments = WORDS("run", "-", ##__VA_ARGS__), .input = (text)})

program_run verify(const char *certificate);

/* These take a certificate, or just its steps: then the first and last lines are added. */
program_run verify_shown(const char *certificate);
void assert_valid(const char *certificate);

/* It exits with that status, and its message has the word. */
void assert_rejected(const char *certificate, int status, const char *word);

/* The same under the lower limits of --quick. */
void assert_quickly_rejected(const char *certificate, int status, const char *word);

/* The same for the certificate with the first `old` in it replaced. */
void assert_tampered(const char *certificate, const char *old, const char *replacement, int status,
                     const char *word);

/* Writes the sheet's certificate, which must be valid and have a step of that kind. */
void assert_certified(const char *sheet, const char *kind);

#endif
