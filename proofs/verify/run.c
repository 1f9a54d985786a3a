#include "proofs/verify/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { QUICK_DIVISOR = 64, MOST_ACCURACY = 1 << 25, MOST_QUICK_ACCURACY = 1 << 12 };

struct vf_run vf_run;

void vf_set_failure(vf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vf_run.message, sizeof vf_run.message, format, arguments);
    va_end(arguments);
    vf_run.status = status;
}

long vf_most_accuracy(void) {
    return vf_run.quick ? MOST_QUICK_ACCURACY : MOST_ACCURACY;
}

double vf_limit(double usual) {
    return vf_run.quick ? usual / QUICK_DIVISOR : usual;
}

void *vf_checked(void *memory) {
    if (!memory) {
        fputs("exactodds-verify: unchecked: the limit of memory was reached\n", stderr);
        exit(VF_UNCHECKED);
    }
    return memory;
}
void *vf_allocate(size_t count, size_t size) {
    return vf_checked(calloc(count ? count : 1, size ? size : 1));
}
