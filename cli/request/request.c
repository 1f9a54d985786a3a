#include "cli/request/request.h"

void xo_request_clear(xo_request *request) {
    xo_free(request->given.items);
    *request = (xo_request){0};
}

xo_option_values xo_request_values(const xo_request *request, const xo_option *option) {
    xo_option_values values = {0};
    for (size_t i = 0; i < request->given.count; i++) {
        if (request->given.items[i].option == option) {
            *XO_PUSH(values) = request->given.items[i].value;
        }
    }
    return values;
}

const char *xo_request_last(const xo_request *request, const xo_option *option) {
    const xo_option_values values = xo_request_values(request, option);
    const char *value = values.count > 0 ? values.items[values.count - 1] : NULL;
    xo_free((void *)values.items);
    return value;
}
