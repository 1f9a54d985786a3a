#include "exact/containers.h"
#include "tests/support/test.h"

static bool is_item(const void *key, uint32_t item) {
    return *(const uint32_t *)key == item;
}

TEST(an_index_finds_its_items_through_growth_and_collisions) {
    const uint32_t count = 5000;
    xo_index index = {0};
    for (uint32_t item = 0; item < count; item += 2) {
        xo_index_add(&index, item / 16, item);
    }
    for (uint32_t item = 0; item < count; item++) {
        ck_assert_uint_eq(xo_index_find(&index, item / 16, is_item, &item),
                          item % 2 ? XO_ABSENT : item);
    }
    xo_index_clear(&index);
}

TEST(the_powers_of_two_have_different_hashes) {
    enum { POWERS = 400 };
    uint64_t hashes[POWERS];
    int repeats = 0;
    fmpq_t power;
    fmpq_init(power);
    fmpq_one(power);
    for (int i = 0; i < POWERS; i++) {
        hashes[i] = xo_hash_fmpq(0, power);
        for (int j = 0; j < i; j++) {
            repeats += hashes[j] == hashes[i];
        }
        fmpq_mul_2exp(power, power, 1);
    }
    ck_assert_int_eq(repeats, 0);
    fmpq_clear(power);
}

TEST(an_arena_gives_zeroed_blocks_that_do_not_overlap) {
    xo_arena arena = {0};
    for (int round = 0; round < rounds(200); round++) {
        const size_t size = (size_t)random_between(1, round % 10 ? 100 : 100000);
        char *block = XO_ARENA_NEW(&arena, char, size);
        ck_assert_ptr_null(memchr(block, 1, size));
        memset(block, 1, size);
    }
    xo_arena_clear(&arena);
}

TEST(a_long_message_is_cut_between_characters) {
    xo_text text = {0};
    for (int i = 0; i < XO_MESSAGE_BYTES; i++) {
        xo_text_add(&text, "玉");
    }
    xo_failure_set(ctx, XO_INVALID, 0, "x%s", xo_text_string(&text));
    assert_has(ctx->failure.message, "玉...");
    xo_text_clear(&text);
}

TEST(a_message_never_holds_part_of_a_character) {
    xo_failure_set(ctx, XO_INVALID, 0, "'%.5s' and '%.4s'", "確率", "x確率");
    ck_assert_str_eq(ctx->failure.message, "'確' and 'x確'");
    xo_failure_set(ctx, XO_INVALID, 0, "%*s確率確率", XO_MESSAGE_BYTES - 8, "");
    ck_assert_str_eq(ctx->failure.message + XO_MESSAGE_BYTES - 8, "確...");
}
