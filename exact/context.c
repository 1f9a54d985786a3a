#include "exact/context.h"

#include <math.h>
#include <stdarg.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
    DEFAULT_ACCURACY = 44,
    LARGE_STACK = 512 << 20,
    GUARD_BITS = 64,
    FIRST_EXACT_BITS = 1 << 14,
    FIRST_EXACT_WORK = 30000000,
    WATCH_EVERY = 1000000,
};

double xo_default_memory_limit(void) {
    /* Asking is a system call, and some contexts are made for each cell of a table. */
    static _Atomic double limit;
    if (limit == 0) {
        const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        limit = machine > 0 ? XO_MEMORY_SHARE * machine : HUGE_VAL;
    }
    return limit;
}

void xo_context_init(xo_context *ctx) {
    *ctx = (xo_context){.effort = xo_effort_first(DEFAULT_ACCURACY),
                        .threads = 1,
                        .most_states = XO_MOST_STATES,
                        .memory_limit = xo_default_memory_limit(),
                        .stack_bytes = LARGE_STACK};
}

xo_effort xo_effort_first(slong accuracy) {
    return (xo_effort){.accuracy = accuracy,
                       .first_accuracy = accuracy,
                       .precision = accuracy + GUARD_BITS,
                       .exact_bits = FLINT_MAX(FIRST_EXACT_BITS, accuracy),
                       .exact_work = FIRST_EXACT_WORK};
}

bool xo_effort_equal(const xo_effort *a, const xo_effort *b) {
    return a->accuracy == b->accuracy && a->first_accuracy == b->first_accuracy &&
           a->precision == b->precision && a->exact_bits == b->exact_bits &&
           a->exact_work == b->exact_work && a->continuous == b->continuous &&
           a->provenance == b->provenance;
}

bool xo_effort_seeks_fractions(const xo_effort *effort) {
    return effort->exact_work > FIRST_EXACT_WORK;
}

double xo_multiplication_work(double bits) {
    const double limbs = bits / 64 + 1;
    /* Toom's methods below a few thousand limbs, and the FFT above. */
    return 30 + fmin(3 * limbs * sqrt(limbs), 300 * limbs);
}

double xo_gcd_work(double bits) {
    return 4 * bits + 20 * xo_multiplication_work(bits);
}

bool xo_exact_is_cheap(const xo_context *ctx, double bits, double work) {
    return bits <= (double)ctx->effort.exact_bits && work <= ctx->effort.exact_work;
}

bool xo_work(xo_context *ctx, uint64_t operations) {
    ctx->operations += operations;
    ctx->unwatched += (double)operations * (double)ctx->effort.precision;
    if (ctx->unwatched < WATCH_EVERY || !ctx->watcher) {
        return true;
    }
    const char *reason = ctx->watcher(ctx->watcher_data, &ctx->progress);
    if (reason) {
        return xo_fail(ctx, XO_STOPPED, "%s", reason);
    }
    ctx->unwatched = 0;
    return true;
}

/* Formats through a copy, since an argument may be the message that is being replaced. */
__attribute__((format(printf, 2, 0))) static void format_message(char *message, const char *format,
                                                                 va_list arguments) {
    char copy[XO_MESSAGE_BYTES];
    if (vsnprintf(copy, sizeof copy, format, arguments) >= XO_MESSAGE_BYTES) {
        memcpy(copy + sizeof copy - sizeof "...", "...", sizeof "...");
    }
    /* That cut, and a precision such as %.60s, count bytes and may leave the start of a character,
     * which is dropped. Any other stray byte, as in the name of a file, becomes a question mark. */
    bool cut = false;
    for (const uint8_t *at = (const uint8_t *)copy; *at;) {
        int32_t code = 0;
        const ssize_t length = utf8proc_iterate(at, (ssize_t)strlen((const char *)at), &code);
        cut = length < 0 && (utf8proc_utf8class[*at] > 1 || (cut && (*at & 0xc0) == 0x80));
        if (length > 0) {
            memcpy(message, at, (size_t)length);
            message += length;
        } else if (!cut) {
            *message++ = '?';
        }
        at += FLINT_MAX(length, 1);
    }
    *message = '\0';
}

void xo_failure_set(xo_context *ctx, xo_status status, xo_doubt doubt, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(ctx->failure.message, format, arguments);
    va_end(arguments);
    ctx->failure.status = status;
    ctx->failure.doubt = doubt;
    ctx->failure.least_accuracy = 0;
    ctx->failure.radius_bits = NAN;
    ctx->failure.cure[0] = '\0';
    ctx->failure.place.line = 0;
    ctx->failure.place.within[0] = '\0';
}

void xo_failure_set_cure(xo_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(ctx->failure.cure, format, arguments);
    va_end(arguments);
}

void xo_method_note(xo_method_log *log, const xo_method *method) {
    size_t i = 0;
    while (i < log->count && log->known[i] != method) {
        i++;
    }
    if (i < XO_MOST_KNOWN_METHODS) {
        log->count += i == log->count;
        log->known[i] = method;
        log->used.bits[i / 64] |= UINT64_C(1) << (i % 64);
    }
}

void xo_method_merge(xo_method_log *log, const xo_method_log *other) {
    for (size_t i = 0; i < other->count; i++) {
        if (xo_method_used(other, i)) {
            xo_method_note(log, other->known[i]);
        }
    }
}
