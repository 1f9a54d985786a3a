/* Sorted lists, and their items. */
#include "proofs/verify/rules.h"

#include <stdlib.h>

typedef struct {
    vf_number *numbers;
    size_t count;
} list;

static void list_free(void *data) {
    list *l = data;
    vf_numbers_free(l->numbers, l->count);
    free(l);
}

/* Leaves the lesser in a and the greater in b. */
static void order_pair(vf_number *a, vf_number *b, vf_number *spare) {
    if (vf_at_most(b, a)) {
        vf_swap(a, b);
    } else if (!vf_at_most(a, b)) {
        vf_min(spare, a, b);
        vf_max(b, a, b);
        vf_swap(a, spare);
    }
}

/* Batcher's merge exchange. Which pairs it orders does not depend on the numbers, so it sorts
 * intervals too. */
static void sort(vf_number *numbers, size_t count, vf_number *spare) {
    size_t top = 1;
    while (2 * top < count) {
        top *= 2;
    }
    for (size_t bit = top; bit > 0; bit /= 2) {
        for (size_t span = top, gap = bit, wanted = 0; gap > 0;) {
            for (size_t i = 0; i + gap < count; i++) {
                if ((i & bit) == wanted) {
                    order_pair(&numbers[i], &numbers[i + gap], spare);
                }
            }
            gap = span - bit;
            span /= 2;
            wanted = bit;
        }
    }
}

static bool check_sorted(vf_step *step) {
    list *l = step->data = vf_allocate(1, sizeof *l);
    step->free_data = list_free;
    const bool ok = vf_operands(&l->numbers, &l->count);
    sort(l->numbers, ok ? l->count : 0, &step->value);
    return ok;
}

static bool check_item(vf_step *step) {
    const vf_step *from = vf_reference("sorted");
    const list *l = from ? from->data : NULL;
    long index = 0;
    if (!l || !vf_whole(&index, 0, (long)l->count - 1)) {
        return false;
    }
    vf_set(&step->value, &l->numbers[index]);
    return true;
}

const vf_rule vf_list_rules[] = {
    {"sorted", VF_DATA, check_sorted}, {"item", VF_NUMBER, check_item}, {0}};
