#include "models/icm/tracked.h"

#include <math.h>

/* The players who hold the top places, in any order. */
typedef struct {
    uint64_t players; /* a bit for each */
    xo_number chance;
    xo_number chips; /* of all the others */
} podium;

typedef struct {
    XO_ARRAY(podium) all;
    xo_index index;
    uint64_t wanted;
} podiums;

double xo_icm_tracked_operations(const xo_field *field) {
    double sets = 1;
    double operations = 0;
    for (size_t k = 0; k < field->places; k++) {
        const double others = (double)(field->players - k);
        operations += sets * (k + 1 < field->places ? 2 * others : 0) +
                      sets * (double)(2 + xo_field_wanted(field));
        sets *= others / (double)(k + 1);
    }
    return field->players <= FLINT_BITS ? operations : (double)INFINITY;
}

static void podiums_clear(podiums *level) {
    for (size_t i = 0; i < level->all.count; i++) {
        xo_number_clear(&level->all.items[i].chance);
        xo_number_clear(&level->all.items[i].chips);
    }
    xo_free(level->all.items);
    xo_index_clear(&level->index);
}

static bool is_wanted(const void *key, uint32_t item) {
    const podiums *level = key;
    return level->all.items[item].players == level->wanted;
}

/* A new one has chance 0, and those chips less the stack. */
static podium *find_podium(podiums *level, uint64_t players, const xo_number *chips,
                           const xo_number *stack, const xo_context *ctx) {
    level->wanted = players;
    const uint64_t hash = xo_hash_mix(0, players);
    const uint32_t found = xo_index_find(&level->index, hash, is_wanted, level);
    if (found != XO_ABSENT) {
        return &level->all.items[found];
    }
    xo_index_add(&level->index, hash, (uint32_t)level->all.count);
    podium *added = XO_PUSH(level->all);
    *added = (podium){players, XO_NUMBER_ZERO, XO_NUMBER_ZERO};
    xo_number_sub(&added->chips, chips, stack, ctx);
    return added;
}

/* A player takes the next place with chance stack / chips. Adds to each wanted class the prize
 * times the chance / chips of the podiums that lack its first player. */
static bool fill_place(xo_number *equities, podiums *next, const podiums *level, size_t place,
                       const xo_field *field, xo_context *ctx) {
    xo_number share;
    xo_number_init(&share);
    xo_number *shares = xo_numbers_new(field->class_count);
    bool ok = true;
    for (const podium *top = level->all.items; ok && top < level->all.items + level->all.count;
         top++) {
        ok = xo_number_div(&share, &top->chance, &top->chips, ctx) && xo_work(ctx, field->players);
        uint64_t player = 1;
        for (size_t c = 0; ok && c < field->class_count; c++) {
            const xo_stack_class *class = &field->classes[c];
            if (!class->unwanted && !(top->players & player)) {
                xo_number_add(&shares[c], &shares[c], &share, ctx);
            }
            for (size_t i = 0; i < class->players; i++, player <<= 1) {
                if (place + 1 < field->places && !(top->players & player)) {
                    podium *more =
                        find_podium(next, top->players | player, &top->chips, class->stack, ctx);
                    xo_number_addmul(&more->chance, &share, class->stack, ctx);
                }
            }
        }
    }
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_addmul(&equities[c], &shares[c], &field->prizes[place], ctx);
    }
    xo_numbers_free(shares, field->class_count);
    xo_number_clear(&share);
    return ok;
}

bool xo_icm_tracked(xo_number *equities, const xo_field *field, xo_context *ctx) {
    podiums level = {0};
    podium *none = find_podium(&level, 0, &XO_NUMBER_ZERO, &XO_NUMBER_ZERO, ctx);
    xo_number_set_si(&none->chance, 1);
    for (size_t c = 0; c < field->class_count; c++) {
        const xo_number players = {.fraction = {{(slong)field->classes[c].players, 1}}};
        xo_number_addmul(&none->chips, &players, field->classes[c].stack, ctx);
        xo_number_set_si(&equities[c], 0);
    }
    bool ok = true;
    for (size_t place = 0; ok && place < field->places; place++) {
        podiums next = {0};
        ok = fill_place(equities, &next, &level, place, field, ctx);
        podiums_clear(&level);
        level = next;
    }
    podiums_clear(&level);
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_mul(&equities[c], &equities[c], field->classes[c].stack, ctx);
    }
    return ok;
}
