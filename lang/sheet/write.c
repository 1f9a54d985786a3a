#include "lang/sheet/write.h"

#include "report/format.h"

void xo_write_words(xo_text *sheet, const char *words) {
    static const xo_escape ENDS[] = {{"\"", " "}, {"“", " "}, {"”", " "}, {"＂", " "}, {0}};
    xo_add_escaped(sheet, words, ENDS);
}

void xo_write_number(xo_text *sheet, const char *before, const xo_number *x) {
    enum { PLACES = 6, UNIT = 1000000 };
    const fmpz *bottom = fmpq_denref(x->fraction);
    xo_text_add(sheet, before);
    if (fmpz_is_one(bottom) || fmpq_sgn(x->fraction) < 0 || fmpz_cmp_ui(bottom, UNIT) > 0 ||
        UNIT % fmpz_get_ui(bottom) != 0 || fmpz_bits(fmpq_numref(x->fraction)) > FLINT_BITS / 2) {
        xo_text_add_fmpq(sheet, x->fraction);
        return;
    }
    const ulong units = fmpz_get_ui(fmpq_numref(x->fraction)) * (UNIT / fmpz_get_ui(bottom));
    xo_text_format(sheet, "%lu.%0*lu", units / UNIT, PLACES, units % UNIT);
    while (sheet->bytes[sheet->length - 1] == '0') {
        sheet->bytes[--sheet->length] = '\0';
    }
}
