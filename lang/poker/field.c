#include "lang/poker/field.h"

void xo_poker_field_init(xo_poker_field *field) {
    *field = (xo_poker_field){.table = {.small = XO_NOBODY, .big = XO_NOBODY, .hero = XO_NOBODY}};
    xo_number_init(&field->table.small_blind);
    xo_number_init(&field->table.big_blind);
    xo_number_init(&field->table.ante);
    xo_number_init(&field->total_chips);
    xo_number_init(&field->progressive_fraction);
}

static void clear_table(xo_poker_table *table) {
    xo_numbers_free(table->bets, table->bets ? table->seats.count : 0);
    xo_free(table->seats.items);
    xo_free(table->shovers.items);
    xo_free(table->callers.items);
    xo_free(table->hero_cards);
    xo_number_clear(&table->small_blind);
    xo_number_clear(&table->big_blind);
    xo_number_clear(&table->ante);
}

void xo_poker_field_clear(xo_poker_field *field) {
    clear_table(&field->table);
    for (size_t i = 0; field->names && i < field->players; i++) {
        xo_free(field->names[i]);
    }
    xo_free((void *)field->names);
    xo_numbers_free(field->stacks, field->players);
    xo_numbers_free(field->bounties, field->bounties ? field->players : 0);
    xo_numbers_free(field->prizes, field->places);
    xo_number_clear(&field->total_chips);
    xo_number_clear(&field->progressive_fraction);
    xo_poker_field_init(field);
}

xo_tournament xo_poker_field_tournament(const xo_poker_field *field) {
    return (xo_tournament){field->stacks, field->players, field->prizes, field->places};
}

/* A hand is played with the blind posted first, so the blind is cut to what the ante leaves. */
void xo_poker_table_ante_first(xo_poker_table *table, const xo_number *stacks) {
    fmpq_t left;
    fmpq_init(left);
    fmpq_sub(left, stacks[table->big].fraction, table->ante.fraction);
    if (fmpq_cmp(left, table->big_blind.fraction) < 0) {
        xo_number_set_fmpq(&table->big_blind, fmpq_sgn(left) > 0 ? left : XO_NUMBER_ZERO.fraction);
    }
    fmpq_clear(left);
}
