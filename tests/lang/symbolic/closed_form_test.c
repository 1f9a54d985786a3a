/* Closed forms against the evaluator, turn by turn. */
#define SUITE "lang/symbolic/closed_form"
#include "tests/support/test.h"

#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "lang/sheet/compile.h"
#include "lang/sheet/parse.h"
#include "lang/symbolic/loops.h"
#include "numeric/functions.h"

enum { TURNS = 24 };

/* Each # stands for a line in n, each @ for a smaller expression and each ? for a small number. */
static const char *const LEAVES[] = {
    "#",
    "?/3",
    "pi",
    "(-2/3)^#",
    "0^#",
    "exp(# / 4)",
    "sqrt(abs(#))",
    "(abs(#) + 1/2)^(?/3)",
    "sqrt(abs(# * #) * 2^n)",
    "1 / #",
    "1 / (# * # + ?)",
    "1 / (# + sqrt(2))",
    "factorial(abs(#))",
    "1 / factorial(#)",
    "binomial(#, #)",
    "binomial(# + 90, # + 70)",
    "binomial(# + 1/2, #)",
    "binomial(?, #)",
    "binomial(#, ?)",
    "binom_pmf(#, #, 1/3)",
    "binom_pmf(#, # + 1/2, 1/3)",
    "binom_pmf(#, #, mod(?, 2))",
    "nbinom_pmf(#, abs(#) + 1/2, 1/4)",
    "nbinom_pmf(#, #, 1)",
    "poisson_pmf(#, abs(?))",
    "geom_pmf(#, 1 / (1 + abs(?)))",
    "geom_cdf(#, 1 / (1 + abs(?)))",
    "geom_sf(#, 1 / (1 + abs(?)))",
    "hypergeom_pmf(#, 3*n + 20, n + 8, abs(#))",
    "hypergeom_pmf(?, # + 12, 7, 5)",
    "sum(j^2 * (?/2)^abs(j) + j for j in ?..#)",
    "sum(max(j, 4) for j in ?..# step 1/2)",
    "product((2*j + ?) / (3*j + 1) for j in ?..#)",
    "product(1 - min(1, j/9) for j in 1..#)",
    "product(j + 1/2 for j in n..n + ?)",
    "sum(1 / (a*n + b) for a in [1, 2], b in a..3)",
    "[5, 6, 7][min(2, abs(#))]",
    "min(#, #, ?)",
    "max(# * #, #)",
};
static const char *const ENCLOSED_LEAVES[] = {
    "#",
    "2^n",
    "1 / (2^n + ?)",
    "1 / ((-3/2)^n + #)",
    "1 / (1 + # * (2/3)^n - pi / 3^n)",
    "1 / (factorial(abs(#)) - 2^n)",
    "(1 + ? / #)^#",
    "(1 - pi / #)^#",
    "(1 + # / (n^2 + 1))^#",
};
static const char *const BRANCHES[] = {
    "@ + @",
    "@ - @",
    "@ * @",
    "@ / @",
    "-@",
    "@^2",
    "@^-1",
    "f(@, ?)",
    "abs(@)",
    "if # < # then @ else @",
    "if # == ? or not ? <= # <= 9 then @ else @",
};

#define PICK(list) (list)[random_between(0, XO_COUNT(list) - 1)]

static void write_random(xo_text *text, int depth, bool enclosed) {
    const char *shape = depth > 0  ? PICK(BRANCHES)
                        : enclosed ? PICK(ENCLOSED_LEAVES)
                                   : PICK(LEAVES);
    xo_text_add(text, "(");
    for (const char *c = shape; *c; c++) {
        if (*c == '@') {
            write_random(text, depth - 1, enclosed);
        } else if (*c == '#') {
            const slong slope = random_between(-1, 3);
            xo_text_format(text, "(%ld*n + %ld)", slope, random_between(-6, 9));
        } else if (*c == '?') {
            xo_text_format(text, "(%ld)", random_between(-3, 5));
        } else {
            xo_text_format(text, "%c", *c);
        }
    }
    xo_text_add(text, ")");
}

/* Whether the value is surely further from the known terms than the envelopes allow. */
static bool is_outside(const xo_number *value, const xo_sequence *form, const fmpz_t turn) {
    xo_number gap, room, part;
    xo_number_init(&gap);
    xo_number_init(&room);
    xo_number_init(&part);
    xo_number_neg(&gap, value);
    for (size_t i = 0; i < form->count; i++) {
        const xo_series_term *term = &form->items[i];
        assert_ok(xo_series_term_value(&part, term, turn, ctx) &&
                  (!term->is_envelope || xo_number_abs(&part, &part, ctx)));
        xo_number *total = term->is_envelope ? &room : &gap;
        xo_number_add(total, total, &part, ctx);
    }
    assert_ok(xo_number_abs(&gap, &gap, ctx));
    bool outside = false;
    outside = xo_number_relate(&outside, &gap, XO_GREATER, &room, ctx) && outside;
    xo_number_clear(&gap);
    xo_number_clear(&room);
    xo_number_clear(&part);
    return outside;
}

static void assert_same_at(const xo_sequence *form, slong m, slong n, const xo_node *loop,
                           xo_frame *frame) {
    const char *text = loop->span.source->text;
    xo_number plain;
    xo_number_init(&plain);
    xo_number_set_si(&frame->slots[loop->children[1]->index].number, n);
    if (xo_evaluate_number(&plain, loop->children[0], frame)) {
        const fmpz_t turn = {m};
        ck_assert_msg(!is_outside(&plain, form, turn), "%s\ndiffers at n = %ld, turn %ld", text, n,
                      m);
    } else {
        ck_assert_msg(ctx->failure.status == XO_IMPRECISE, "%s\nhides \"%s\" at n = %ld", text,
                      ctx->failure.message, n);
    }
    xo_number_clear(&plain);
}

/* Gives the number of turns that had a closed form. */
static slong compare_from(slong first, const xo_node *loop, xo_frame *frame) {
    xo_stretch stretch = {.ctx = ctx, .for_limit = true};
    const xo_line line = {xo_stretch_number(&stretch, 1), xo_stretch_number(&stretch, first)};
    const xo_sequence *form = xo_loop_form(&stretch, loop, 1, false, line, frame);
    slong turns = form ? TURNS : 0;
    if (!fmpz_is_zero(stretch.reach) && fmpz_cmp_si(stretch.reach, turns) < 0) {
        turns = fmpz_get_si(stretch.reach);
    }
    for (slong m = 0; m < turns; m++) {
        assert_same_at(form, m, first + m, loop, frame);
    }
    xo_stretch_clear(&stretch);
    return turns;
}

static slong compare_random(int depth, bool enclosed) {
    xo_text text = {0};
    xo_text_add(&text, "f(x, c) = x * (x + c)\nshow [");
    write_random(&text, depth, enclosed);
    xo_text_add(&text, " for n in 0..1]");
    xo_source source;
    xo_sheet sheet = {0};
    assert_ok(xo_source_from_text(&source, "test.odds", text.bytes, text.length, ctx));
    assert_ok(xo_parse_sheet(&sheet, &source, ctx) && xo_compile(&sheet, xo_builtins, ctx));
    xo_evaluator evaluator;
    xo_evaluator_init(&evaluator, &sheet, ctx);
    const xo_formula *formula = &sheet.statements.items[0].formula;
    xo_frame frame;
    xo_frame_init(&frame, &evaluator, formula);
    const slong turns = compare_from(random_between(-4, 4), formula->root, &frame) +
                        compare_from(random_between(5, 16), formula->root, &frame);
    xo_frame_clear(&frame);
    xo_evaluator_clear(&evaluator);
    xo_sheet_clear(&sheet);
    xo_source_clear(&source);
    xo_text_clear(&text);
    return turns;
}

TEST(closed_forms_agree_with_the_evaluator_and_hide_no_fault) {
    const int count = rounds(1500);
    slong turns = 0;
    for (int i = 0; i < count; i++) {
        turns += compare_random(i % 3, false);
    }
    ck_assert_int_gt(turns, (slong)count * TURNS / 2);
}

/* With no accuracy asked for, a divisor is enclosed as early as its bound allows. */
TEST(envelopes_hold_what_the_evaluator_gives) {
    ctx->effort.accuracy = 0;
    const int count = rounds(400);
    slong turns = 0;
    for (int i = 0; i < count; i++) {
        turns += compare_random(i % 2, true);
    }
    ck_assert_int_gt(turns, (slong)count * TURNS / 4);
}
