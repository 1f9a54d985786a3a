/* What a heading says of the cells below it: "Success (%)", "Cost ($M)" or "Cost [万円]". */
#include "lang/figure/amount.h"
#include "lang/figure/word.h"
#include "lang/table/table.h"

static const char *const PERCENT_WORDS[] = {"%",   "percent",    "percentage", "per cent",
                                            "pct", "パーセント", "百分率",     NULL};
static const char *const PERMILLE_WORDS[] = {"‰", "permille", "per mille", "千分率", NULL};
static const char *const COUNTED[] = {"yen", "円", "玉", "枚", "発", "回", "個", "人", "点", NULL};
static const char *const SCALE_OPENERS[] = {"in", "単位:", "単位", NULL};
static const char *const TIMES_SIGNS[] = {"x", "X", "*", NULL};
static const char *const RATE_MARKS[] = {"/", "per", NULL};

/* Thousands as accountants write them. */
static const char *const THOUSANDS[] = {"'000s", "'000",  "’000s", "’000",
                                        "000s",  "000's", "000",   NULL};
/* Of the ambiguous words, (pair) and (gross) only describe a column, but these may scale it. */
static const char *const COUNTING[] = {"bps",    "ppt",  "pcm", "doz",  "dozen",
                                       "dozens", "mill", "lac", "lacs", NULL};
static const char *const FOREIGN_SCALES[] = {
    "tsd",     "tausend", "millionen", "milliarden", "mille", "milliers", "millones",
    "milhões", "milioni", "migliaia",  "тыс",        "млн",   NULL};

/* The sign that a figure takes for each negative power of ten. */
static const char *const PROPORTIONS[] = {
    [2] = "%", [3] = "‰", [4] = "‱", [6] = " ppm", [9] = " ppb"};

/* Finds a % or ‰ that applies to the cells. In "spins for 50%" it belongs to the number. */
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
    bool spelled; /* as a word such as million, or in digits */
    bool money;
    const char *rest;
} scale;

static bool is_closing(const char *at) {
    const int32_t code = xo_peek(xo_after_spaces(at));
    return code == 0 || code == ')' || code == ']';
}

static bool is_opening(const char *at) {
    return xo_peek(at) == '(' || xo_peek(at) == '[';
}

/* Steps over 1000, 1,000,000 or 10^3 and gives its power of ten; 0 for any other text. */
static slong take_power_of_ten(const char **at) {
    xo_context trial;
    xo_context_init(&trial);
    xo_text times = {0};
    xo_text_format(&times, "1x%s", *at);
    xo_amount amount;
    fmpz_t whole;
    fmpz_init(whole);
    slong power = 0;
    if (xo_amount_read(&amount, whole, times.bytes, false, &trial) && amount.exponent_mark.start) {
        power = amount.last_place;
        *at += (size_t)(amount.text.end - times.bytes) - strlen("1x");
    } else if (xo_starts_numeral(*at) && xo_amount_read(&amount, whole, *at, false, &trial) &&
               !fmpz_is_zero(whole) && !xo_amount_is_scaled(&amount)) {
        const slong zeros = fmpz_remove(whole, whole, &(fmpz){10});
        power = fmpz_is_one(whole) && amount.places == 0 ? zeros + amount.last_place : 0;
        *at = power ? amount.text.end : *at;
    }
    fmpz_clear(whole);
    xo_text_clear(&times);
    return power;
}

/* Takes 000, ×1000 or 1000s. A bare 1000 is a scale only after "in", which `announced` says. */
static slong take_scale_in_digits(const char **at, bool announced) {
    const char *next = *at;
    slong power = 0;
    if (xo_take_any(&next, THOUSANDS)) {
        power = xo_take(&next, ",000") ? 6 : 3;
    } else {
        const char *digits = next;
        bool times = false;
        for (const char *const *sign = TIMES_SIGNS; *sign && !times; sign++) {
            times = xo_take(&digits, *sign);
        }
        next = xo_after_spaces(digits);
        power = take_power_of_ten(&next);
        const bool plural = xo_take_any(&next, (const char *const[]){"s", "'s", NULL});
        power = (times || plural || announced) && (power < 0 || power > 2) ? power : 0;
    }
    *at = power && !xo_is_digit(xo_peek(next)) ? next : *at;
    return *at == next ? power : 0;
}

static scale scale_at(const char *at, bool announced) {
    scale found = {0};
    for (int tries = 0; tries < 2 && found.power == 0; tries++) {
        found.money = tries > 0 && xo_take_currency(&at);
        at = xo_after_spaces(at);
        found.rest = at;
        found.power = take_scale_in_digits(&found.rest, announced);
        found.spelled = found.power != 0;
        if (found.power == 0) {
            found.power = xo_take_kanji_scale(&found.rest);
        }
        if (found.power == 0) {
            found.power = xo_take_western_scale(&found.rest, found.money);
            found.spelled =
                xo_is_letter(xo_peek(at)) && xo_is_letter(xo_peek(at + xo_character_at(at).length));
        }
    }
    found.rest = xo_after_spaces(found.rest);
    found.money = xo_take_currency(&found.rest) || xo_take_any(&found.rest, COUNTED) || found.money;
    found.rest = xo_after_spaces(found.rest);
    return found;
}

typedef struct {
    xo_data_unit *unit;
    xo_data_cell heading;
    xo_context *ctx;
} reader;

static bool refuse(const reader *in) {
    return xo_fail_at(in->ctx, in->heading.span,
                      "this heading is ambiguous: it may give a scale") ||
           xo_cure(in->ctx, "spell a scale out, as in (thousands) or (millions), and a unit too, "
                            "as in (metres); "
                            "otherwise take the word or its brackets away");
}

static bool set_power(const reader *in, slong power) {
    const bool agrees =
        (in->unit->power == 0 || in->unit->power == power) && !*in->unit->proportion;
    in->unit->power = power;
    return agrees || refuse(in);
}

static bool set_ratio(const reader *in, xo_unit_word word) {
    const size_t index = (size_t)-word.power;
    const char *sign = index < XO_COUNT(PROPORTIONS) ? PROPORTIONS[index] : NULL;
    /* "per thousand" may be a share, or a rate that is wanted as it is printed. */
    const bool rate =
        xo_take_any(&word.text.start, (const char *const[]){"per", "in", "out", NULL});
    if (!sign || rate || in->unit->power != 0) {
        return refuse(in);
    }
    in->unit->proportion = sign;
    return true;
}

/* Beside such a sign a scale is certain, as in $M or 千円; k回 may be a count called k. */
static bool has_currency_sign(xo_slice text) {
    while (text.start < text.end && !xo_is_currency(xo_peek(text.start)) &&
           xo_peek(text.start) != U'円') {
        text.start += xo_character_at(text.start).length;
    }
    return text.start < text.end;
}

/* Reads the words up to the next bracket. A scale or a ratio counts where it ends them, as in "Cost
 * in thousands" or "Cost $M", unless it belongs to a number or a rate, as in "Spins per 1k". */
static bool read_words(const reader *in, const char *at, bool bracketed) {
    bool announced = bracketed; /* by a bracket, a comma or "in" */
    bool attached = false;      /* to a number or to "per" */
    while (!is_closing(at) && !is_opening(at = xo_after_spaces(at))) {
        const xo_unit_word word = xo_word_at(at, false);
        const char *after = xo_after_spaces(word.text.end);
        const scale found = scale_at(at, false);
        const bool last = is_closing(found.rest) || is_opening(found.rest);
        if (!attached && found.power != 0 && last && (found.spelled || found.money)) {
            const bool plural =
                word.text.end[-1] == 's' || xo_peek(at) == '\'' || xo_is_digit(xo_peek(at));
            const bool sure = announced || plural || has_currency_sign((xo_slice){at, found.rest});
            return sure ? set_power(in, found.power) : refuse(in);
        }
        if (!attached && word.kind == XO_WORD_RATIO && !*in->unit->proportion && word.power != -1 &&
            (is_closing(after) || is_opening(after))) {
            return set_ratio(in, word);
        }
        if (!attached && announced && xo_starts_with_any(at, FOREIGN_SCALES)) {
            return refuse(in);
        }
        announced = bracketed || xo_peek(at) == ',' || xo_starts_with_any(at, SCALE_OPENERS);
        attached = xo_is_digit(xo_peek(at)) || xo_starts_with_any(at, RATE_MARKS) ||
                   (attached && (xo_peek(at) == ',' || word.kind == XO_WORD_SCALE ||
                                 xo_is_currency(xo_peek(at))));
        at = word.text.end;
    }
    return true;
}

/* Whether all that the brackets hold is such as m, dozen, 1000 yen or x10. */
static bool may_be_scale(const char *at) {
    const xo_unit_word word = xo_word_at(at, false);
    const bool short_or_counting = word.text.end - at <= 2 || xo_starts_with_any(at, COUNTING);
    if (word.kind == XO_WORD_AMBIGUOUS && xo_is_letter(xo_peek(at)) && short_or_counting &&
        is_closing(word.text.end)) {
        return true;
    }
    const bool times = xo_take(&at, "x");
    xo_take_currency(&at);
    const slong power = take_power_of_ten(&at);
    at = xo_after_spaces(at);
    if (!xo_take_currency(&at)) {
        xo_take_any(&at, (const char *const[]){"円", "yen", NULL});
    }
    return power != 0 && (times || power < 0 || power > 2) && is_closing(at);
}

/* `name_length` counts the characters that run right up to the bracket, as the P of P(k) does. */
static bool read_brackets(const reader *in, const char *inside, size_t name_length) {
    const bool bracketed = inside != in->heading.text;
    const char *at = xo_after_spaces(inside);
    if (xo_take_any(&at, PERCENT_WORDS) || xo_take_any(&at, PERMILLE_WORDS)) {
        return true; /* the 百 of 百分率 is no scale */
    }
    const bool announced = xo_take_any(&at, SCALE_OPENERS);
    at = xo_after_spaces(at);
    const scale found = scale_at(at, announced);
    const int32_t first = xo_peek(at);
    const int32_t next = xo_peek(found.rest);
    if (found.power == 0) {
        return name_length != 1 && may_be_scale(at) ? refuse(in) : read_words(in, inside, true);
    }
    const bool letter = xo_is_letter(first) && !found.spelled && !found.money && bracketed;
    if (letter && (name_length == 1 || next == '=' || xo_is_digit(next))) {
        return true;
    }
    const bool thousands = (first == 'k' || first == 'K') && name_length == 0;
    return found.spelled || (is_closing(found.rest) && (!letter || thousands))
               ? set_power(in, found.power)
               : refuse(in);
}

/* `all_unit` is set for a cell in a row of units, where a scale needs no brackets. */
static bool read_heading(xo_data_unit *unit, xo_data_cell heading, bool all_unit, xo_context *ctx) {
    const reader in = {unit, heading, ctx};
    if (heading.span.length > XO_MOST_NAME_BYTES) {
        return xo_fail(ctx, XO_LIMIT, "this heading is past the limit of %d bytes",
                       XO_MOST_NAME_BYTES) ||
               xo_at(ctx, heading.span);
    }
    bool ok =
        read_proportion(unit, heading, ctx) &&
        (all_unit ? read_brackets(&in, heading.text, 0) : read_words(&in, heading.text, false));
    size_t letters = 0;
    for (const char *at = heading.text; ok && *at; at += xo_character_at(at).length) {
        const int32_t code = xo_peek(at);
        ok = !is_opening(at) ||
             read_brackets(&in, at + xo_character_at(at).length, code == '(' ? letters : 0);
        letters = xo_is_letter(code) ? letters + 1 : 0;
    }
    return ok;
}

/* Whether a title gives a scale after "in" or a bracket. "Sunday Million" gives none. */
static bool announces_scale(const char *text) {
    for (const char *at = text; *at && at < text + XO_MOST_NAME_BYTES;
         at = xo_word_at(at, false).text.end) {
        const char *next = at;
        if (xo_take_any(&next, SCALE_OPENERS) || xo_take(&next, "(") || xo_take(&next, "[")) {
            const scale found = scale_at(xo_after_spaces(next), false);
            if (found.power != 0 && (found.spelled || found.money)) {
                return true;
            }
        }
    }
    return false;
}

bool xo_check_title_scale(const xo_data_table *table, const xo_data_row *title, xo_context *ctx) {
    bool announces = false;
    for (size_t i = 0; i < title->count; i++) {
        announces = announces || announces_scale(title->cells[i].text);
    }
    for (size_t i = 0; announces && i < table->field_count; i++) {
        xo_context trial;
        xo_context_init(&trial);
        xo_data_unit unit;
        announces = !xo_data_unit_read(&unit, table, i, &trial) || unit.power == 0;
    }
    return !announces ||
           xo_fail_at(ctx, title->span,
                      "this title gives a scale, but not the columns that have it") ||
           xo_cure(
               ctx,
               "put it in their headings, as in Cost (thousands), or start the title with '# '");
}

/* The heading 5% of a two-way table is a value, and not the unit of the cells below it. */
bool xo_data_unit_read(xo_data_unit *unit, const xo_data_table *table, size_t column,
                       xo_context *ctx) {
    const size_t position = table->fields[column].position;
    *unit = (xo_data_unit){.proportion = ""};
    return ((table->sides > 0 && position >= table->sides) ||
            read_heading(unit, xo_row_cell(&table->header, position), false, ctx)) &&
           read_heading(unit, xo_row_cell(&table->units, position), true, ctx);
}
