/* What a heading says of the cells below it: "Success (%)", "Cost ($M)" or "Cost [万円]". */
#include "lang/figure/amount.h"
#include "lang/table/parts.h"
#include "lang/table/table.h"

static const char *const PERCENT_WORDS[] = {"%",   "percent",    "percentage", "per cent",
                                            "pct", "パーセント", "百分率",     NULL};
static const char *const PERMILLE_WORDS[] = {"‰", "permille", "per mille", "千分率", NULL};
static const char *const COUNTED[] = {"yen", "円", "玉", "枚", "発", "回", "個", "人", "点", NULL};

/* In "spins for 50%" the sign belongs to the number, and says nothing of the cells. */
static bool read_proportion(xo_data_unit *unit, xo_data_cell heading, xo_context *ctx) {
    const char *digit_end = NULL;
    for (const char *at = heading.text; *at; at += xo_character_at(at).length) {
        const char *next = at;
        const char *sign = xo_take_any(&next, PERCENT_WORDS)    ? "%"
                           : xo_take_any(&next, PERMILLE_WORDS) ? "‰"
                                                                : NULL;
        if (sign && !digit_end) {
            unit->proportion = sign;
        } else if (sign && digit_end != at) {
            return xo_fail_at(ctx, heading.span,
                              "this heading is ambiguous: its %s may go with its number or with "
                              "the cells",
                              sign) ||
                   xo_cure(ctx, "write 50%s for the number, or (%s) for the cells", sign, sign);
        }
        if (xo_peek(at) != ' ') {
            digit_end = xo_is_digit(xo_peek(at)) ? at + xo_character_at(at).length : NULL;
        }
    }
    return true;
}

typedef struct {
    slong power;  /* 0 when there is no scale */
    bool spelled; /* as a word such as million, or as a power of ten */
    bool money;
    const char *rest;
} scale;

static scale scale_at(const char *at, bool money) {
    xo_context trial;
    xo_context_init(&trial);
    xo_text one = {0};
    xo_text_format(&one, "1 %s", xo_after_spaces(at));
    xo_amount amount;
    fmpz_t whole;
    fmpz_init(whole);
    scale found = {.rest = at};
    if (xo_amount_read(&amount, whole, one.bytes, money, &trial) && fmpz_is_one(whole) &&
        amount.last_place != 0) {
        at = xo_after_spaces(at);
        found.power = amount.last_place;
        found.spelled =
            amount.exponent_mark.start ||
            (xo_is_letter(xo_peek(at)) && xo_is_letter(xo_peek(at + xo_character_at(at).length)));
        found.rest = xo_after_spaces(at + (amount.text.end - one.bytes) - strlen("1 "));
        found.money = xo_take_currency(&found.rest) || xo_take_any(&found.rest, COUNTED) || money;
        found.rest = xo_after_spaces(found.rest);
    }
    fmpz_clear(whole);
    xo_text_clear(&one);
    return found;
}

/* `name_length` counts the characters that run right up to the bracket, as the P of P(k) does. */
static bool read_scale(xo_data_unit *unit, xo_data_cell heading, const char *inside,
                       size_t name_length, xo_context *ctx) {
    const bool bracketed = inside != heading.text;
    xo_take_any(&inside, (const char *const[]){"in", "単位:", NULL});
    inside = xo_after_spaces(inside);
    scale found = scale_at(inside, false);
    if (found.power == 0 && xo_take_currency(&inside)) {
        found = scale_at(inside, true);
    }
    const int32_t first = xo_peek(inside);
    const int32_t next = xo_peek(found.rest);
    const bool letter = xo_is_letter(first) && !found.spelled && !found.money && bracketed;
    if (found.power == 0 || (letter && (name_length == 1 || next == '=' || xo_is_digit(next)))) {
        return true;
    }
    unit->power = found.power;
    const bool alone = next == 0 || next == ')' || next == ']';
    const bool thousands = (first == 'k' || first == 'K') && name_length == 0;
    return found.spelled || (alone && (!letter || thousands)) ||
           xo_fail_at(ctx, heading.span, "this heading is ambiguous: it may give a scale") ||
           xo_cure(ctx, "spell a scale out, as in (thousands) or (millions); otherwise take the "
                        "brackets away");
}

/* Only the last brackets may hold a scale, and in a row of units none are needed. */
static bool read_heading(xo_data_unit *unit, xo_data_cell heading, bool all_unit, xo_context *ctx) {
    const char *inside = all_unit ? heading.text : NULL;
    size_t name_length = 0;
    size_t letters = 0;
    for (const char *at = heading.text; *at; at += xo_character_at(at).length) {
        const int32_t code = xo_peek(at);
        if (code == '(' || code == '[') {
            inside = at + xo_character_at(at).length;
            name_length = code == '(' ? letters : 0;
        }
        letters = xo_is_letter(code) ? letters + 1 : 0;
    }
    if (!read_proportion(unit, heading, ctx)) {
        return false;
    }
    return !inside || *unit->proportion || read_scale(unit, heading, inside, name_length, ctx);
}

/* The heading 5% of a two-way table is a value, and not the unit of the cells below it. */
bool xo_data_unit_read(xo_data_unit *unit, const xo_data_table *table, size_t column,
                       xo_context *ctx) {
    const size_t position = table->fields[column].position;
    *unit = (xo_data_unit){.proportion = ""};
    return ((table->two_way && position > 0) ||
            read_heading(unit, xo_row_cell(&table->header, position), false, ctx)) &&
           read_heading(unit, xo_row_cell(&table->units, position), true, ctx);
}
