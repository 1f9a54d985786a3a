#include "models/icm/field.h"

#include "exact/memory.h"

#include <math.h>

static const double MOST_COUNTED = 1e15; /* doubles count exactly this far */

size_t xo_field_wanted(const xo_field *field) {
    size_t wanted = 0;
    for (size_t c = 0; c < field->class_count; c++) {
        wanted += !field->classes[c].unwanted;
    }
    return wanted;
}

double xo_field_podiums(const xo_field *field) {
    /* ways[b] counts the choices of at most b players from the classes so far. */
    double *ways = XO_NEW(double, field->places);
    const size_t last = field->places - 1;
    for (size_t b = 0; b <= last; b++) {
        ways[b] = 1;
    }
    for (size_t c = 0; c < field->class_count && ways[last] <= MOST_COUNTED; c++) {
        const size_t too_many = field->classes[c].players + 1;
        for (size_t b = last; b >= too_many; b--) {
            ways[b] -= ways[b - too_many];
        }
        for (size_t b = 1; b <= last; b++) {
            ways[b] += ways[b - 1];
        }
    }
    const double podiums = ways[last] <= MOST_COUNTED ? ways[last] : (double)INFINITY;
    xo_free(ways);
    return podiums;
}

void xo_field_survey(xo_field *field) {
    for (size_t c = 0; c < field->class_count; c++) {
        field->doubt |= field->classes[c].stack->doubt;
    }
    for (size_t k = 0; k < field->places; k++) {
        field->doubt |= field->prizes[k].doubt;
    }
    field->podiums = xo_field_podiums(field);
}
