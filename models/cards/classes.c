#include "models/cards/classes.h"

#include "exact/guard.h"
#include "models/cards/showdown.h"

static void take_counts(xo_class_table *table, const xo_order_counts *counts) {
    for (size_t row = 0; row < (size_t)XO_CLASSES * XO_CLASSES; row++) {
        const size_t a = row / XO_CLASSES;
        const size_t b = row % XO_CLASSES;
        for (size_t o = xo_row_is_dealt(counts, row) ? counts->orders.count : 0; o-- > 0;) {
            const uint8_t *places = counts->orders.items[o].places;
            const uint32_t count = (uint32_t)counts->counts[row * counts->orders.count + o];
            if (places[0] == places[1]) {
                table->ties[a][b] = table->ties[b][a] = count;
            } else {
                table->wins[places[0] ? b : a][places[0] ? a : b] = count;
            }
        }
    }
}

/* No two classes have the same equity. */
static void put_in_order(xo_class_table *table) {
    uint64_t halves[XO_CLASSES] = {0}; /* of pots that 12 hands of the class take */
    for (int a = 0; a < XO_CLASSES; a++) {
        for (int b = 0; b < XO_CLASSES; b++) {
            halves[a] += 2 * (uint64_t)table->wins[a][b] + table->ties[a][b];
        }
        halves[a] *= (uint64_t)(XO_MOST_CLASS_COMBOS / xo_class_size(a));
        table->names[a] = xo_class_name(a);
    }
    for (int a = 0; a < XO_CLASSES; a++) {
        size_t better = 0;
        for (int b = 0; b < XO_CLASSES; b++) {
            better += halves[b] > halves[a];
        }
        table->order[better] = (uint8_t)a;
    }
}

/* Its work is not counted, so that no result rests on whether it was there before. */
const xo_class_table *xo_classes(xo_context *ctx) {
    static xo_mutex mutex = XO_MUTEX_INITIALIZER;
    static xo_class_table table;
    static bool ready;
    xo_lock(&mutex);
    if (!ready) {
        const uint64_t operations = ctx->operations;
        const xo_hand_range all = xo_range_of_classes(NULL, 1);
        xo_order_counts counts;
        ctx->unrecorded++;
        const bool ok = xo_count_orders(
            &counts, &(xo_deals){(const xo_hand_range[]){all, all}, 2, .by_class = 2}, ctx);
        ctx->unrecorded--;
        if (ok) {
            take_counts(&table, &counts);
            put_in_order(&table);
        }
        ready = ok;
        xo_order_counts_clear(&counts);
        xo_free(all.hands.items);
        ctx->operations = operations;
    }
    const xo_class_table *found = ready ? &table : NULL;
    xo_unlock(&mutex);
    return found;
}

size_t xo_top_classes(const xo_class_table *table, const fmpq_t share) {
    fmpq_t halves;
    fmpq_init(halves);
    fmpq_mul_si(halves, share, WORD(2) * XO_COMBOS);
    size_t count = 0;
    for (slong combos = 0; count < XO_CLASSES; count++) {
        const slong size = xo_class_size(table->order[count]);
        if (fmpq_cmp_si(halves, 2 * combos + size) <= 0) {
            break;
        }
        combos += size;
    }
    fmpq_clear(halves);
    return count;
}
