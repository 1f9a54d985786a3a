/* The page's host of the library. It runs a command on the module's own files, and hands all that
 * comes of it to Module.listener. */
#include <emscripten/emscripten.h>
#include <emscripten/heap.h>
#include <emscripten/stack.h>
#include <exactodds/exactodds.h>
#include <sys/resource.h>

/* clang-format off */
EM_JS_DEPS(host, "$UTF8ToString")
EM_JS(void, tell_progress, (const char *task, double done, double total), {
    Module.listener.progress(UTF8ToString(Number(task)), done, total);
})
EM_JS(void, tell_stream, (int stream, const char *text), {
    Module.listener.stream(stream, UTF8ToString(Number(text)));
})
EM_JS(void, tell_mark, (const char *file, int line, int column, const char *verdict,
                        const char *reason, const char *cure), {
    const text = (at) => UTF8ToString(Number(at));
    Module.listener.mark({file: text(file), line, column, verdict: text(verdict),
                          reason: text(reason), cure: text(cure)});
})
/* clang-format on */

/* The library stays within these, and Emscripten's own would say that there are none. */
int getrlimit(int resource, struct rlimit *limit) {
    limit->rlim_cur = limit->rlim_max =
        resource == RLIMIT_STACK ? emscripten_stack_get_base() - emscripten_stack_get_end()
                                 : emscripten_get_heap_max();
    return 0;
}

static void progress(void *data, const xo_calc_work *work) {
    (void)data;
    if (work) {
        tell_progress(work->task, (double)work->done, (double)work->total);
    }
}

static void mark(const xo_answer *answer) {
    const char *problem = xo_answer_get(answer, XO_ANSWER_PROBLEM);
    if (xo_answer_line(answer) > 0) {
        tell_mark(xo_answer_get(answer, XO_ANSWER_FILE), xo_answer_line(answer),
                  xo_answer_column(answer), xo_answer_get(answer, XO_ANSWER_VERDICT),
                  problem ? problem : xo_answer_get(answer, XO_ANSWER_WHY),
                  xo_answer_get(answer, XO_ANSWER_CURE));
    }
}

int main(int argc, char **argv) {
    xo_calc *calc = xo_calc_new();
    xo_calc_set_host(calc, &(xo_calc_host){.progress = progress});
    xo_calc_command(calc, (const char *const *)argv + (argc > 0), NULL);
    for (xo_calc_stream stream = XO_CALC_REPORT; stream <= XO_CALC_LEAN; stream++) {
        tell_stream((int)stream, xo_calc_written(calc, stream));
    }
    const xo_answer *lists[] = {xo_calc_results(calc), xo_calc_claims(calc), xo_calc_proofs(calc)};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (size_t j = 0; j < xo_answer_count(lists[i]); j++) {
            mark(xo_answer_item(lists[i], j));
        }
    }
    mark(xo_calc_diagnostic(calc));
    const xo_calc_exit status = xo_calc_exit_status(calc);
    xo_calc_free(calc);
    return (int)status;
}
