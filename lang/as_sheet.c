#include "lang/as_sheet.h"

#include "lang/sheet/write.h"

static void define_list(xo_text *sheet, const char *name, const xo_number *items, size_t count) {
    xo_text_format(sheet, "%s = [", name);
    for (size_t i = 0; i < count; i++) {
        xo_write_number(sheet, i > 0 ? ", " : "", &items[i]);
    }
    xo_text_add(sheet, "]\n");
}

static void define_field(xo_text *sheet, const xo_number *stacks, char *const *names,
                         size_t players) {
    for (size_t i = 0; names && i < players; i++) {
        xo_text_format(sheet, "%s%zu ", i > 0 ? ", " : "# ", i);
        xo_write_words(sheet, names[i]);
    }
    xo_text_add(sheet, names ? "\n" : "");
    define_list(sheet, "stacks", stacks, players);
}

char *xo_icm_as_sheet(const xo_poker_field *field, bool finishes, const xo_number *held) {
    xo_text sheet = {0};
    xo_text_add(&sheet, "# ICM\n");
    define_field(&sheet, field->stacks, field->names, field->players);
    define_list(&sheet, "payouts", field->prizes, field->places);
    xo_text_add(&sheet, "\nshow icm(stacks, payouts)\n");
    xo_text_add(&sheet, finishes ? "show icm_places(stacks)\n" : "");
    if (held) {
        xo_write_number(&sheet, "held = ", held);
        xo_text_add(&sheet,
                    "\nshow icm_deal(stacks, payouts, held), chip_chop(stacks, payouts, held)\n");
    }
    return xo_text_take(&sheet);
}

static void add_players(xo_text *sheet, const char *before, const xo_players *players) {
    xo_text_format(sheet, "%s[", before);
    for (size_t i = 0; i < players->count; i++) {
        xo_text_format(sheet, "%s%zu", i > 0 ? ", " : "", players->items[i]);
    }
    xo_text_add(sheet, "]");
}

/* Appends to `named` the argument for each definition. */
static void define_bets(xo_text *sheet, xo_text *named, const xo_allin *allin) {
    const xo_hand *hand = &allin->hand;
    for (size_t i = 0; i < hand->blinds.count; i++) {
        const xo_blind *blind = &hand->blinds.items[i];
        xo_text_format(sheet, "%s[%zu", i > 0 ? ", " : "blinds = [", blind->player);
        xo_write_number(sheet, ", ", blind->amount);
        if (blind->ante) {
            xo_write_number(sheet, ", ", blind->ante);
        }
        xo_text_add(sheet, i + 1 < hand->blinds.count ? "]" : "]]\n");
    }
    xo_text_add(named, hand->blinds.count > 0 ? ", blinds = blinds" : "");
    if (hand->ante) {
        xo_write_number(sheet, hand->table.count > 0 ? "ante = [" : "ante = ", hand->ante);
        if (hand->table.count > 0) {
            add_players(sheet, ", ", &hand->table);
        }
        xo_text_add(sheet, hand->table.count > 0 ? "]\n" : "\n");
        xo_text_add(named, ", ante = ante");
    }
    if (allin->bounties.heads) {
        define_list(sheet, "bounties", allin->bounties.heads, hand->players);
        xo_text_add(named, ", bounties = bounties");
    }
    if (allin->bounties.progressive) {
        xo_write_number(named, ", progressive = ", allin->bounties.progressive);
    }
    if (allin->bounties.pool) {
        xo_write_number(named, ", bounty_pool = ", allin->bounties.pool);
    }
}

char *xo_allin_as_sheet(const xo_allin *allin, const char *const *cards) {
    const xo_hand *hand = &allin->hand;
    const size_t contenders = hand->shovers.count + hand->callers.count;
    xo_text sheet = {0};
    xo_text named = {0};
    xo_text_add(&sheet, "# An all-in. Each result is [in chips, under ICM, with the bounty].\n");
    define_field(&sheet, hand->stacks, hand->names, hand->players);
    if (allin->places > 0) {
        define_list(&sheet, "payouts", allin->prizes, allin->places);
    } else {
        xo_text_add(&sheet, "payouts = [1]   # the winner takes all\n");
    }
    define_bets(&sheet, &named, allin);
    add_players(&sheet, "shove = ", &hand->shovers);
    add_players(&sheet, "\ncall = ", &hand->callers);
    xo_text_add(&sheet, "\n\n");
    if (contenders == 2) {
        xo_text_format(
            &sheet, "needed = allin_needed(stacks, payouts, shove[0], call[0]%s%s)\nshow needed\n",
            cards && cards[1] ? ", equity_ties(hands)[0]" : "", xo_text_string(&named));
    }
    if (cards) {
        for (size_t i = 0; i < contenders; i++) {
            xo_text_add(&sheet, i > 0 ? "\", \"" : "hands = [\"");
            xo_write_words(&sheet, cards[i] ? cards[i] : "random");
        }
        xo_text_format(&sheet,
                       "\"]\ngain = allin_gains(stacks, payouts, shove, call, hands%s)[%zu]\n"
                       "show equity(hands), gain\n",
                       xo_text_string(&named), xo_hand_caller(hand));
    }
    xo_text_clear(&named);
    return xo_text_take(&sheet);
}

typedef enum { CHANCE, FAILURE, COST, TERMS } term;

/* A method has no chance at a level that it does not cover. */
static void add_term(xo_text *out, term which, const xo_ladder *ladder,
                     const xo_refine_method *method, slong level) {
    static const char *const FALLS[] = {"stay", "reset", "down"};
    const xo_refine_rule *rule = xo_refine_rule_at(method, level);
    if (which != FAILURE) {
        xo_write_number(out, "",
                        !rule           ? &XO_NUMBER_ZERO
                        : which == COST ? &rule->cost
                                        : &rule->chance);
    } else if (rule && (rule->fall.kind == XO_FALL_TO_LEVEL || ladder->lowest > 0)) {
        xo_text_format(out, "%ld", xo_refine_fall(ladder, rule, level));
    } else {
        xo_text_format(out, "\"%s\"", FALLS[rule ? rule->fall.kind : XO_FALL_STAY]);
    }
}

/* One value if it is the same at each level, and else a list. */
static void add_terms(xo_text *sheet, term which, const xo_ladder *ladder,
                      const xo_refine_method *method, slong levels) {
    xo_text first = {0};
    xo_text all = {0};
    bool alike = true;
    add_term(&first, which, ladder, method, 0);
    for (slong level = 0; level < levels; level++) {
        xo_text_add(&all, level > 0 ? ", " : "");
        const size_t start = all.length;
        add_term(&all, which, ladder, method, level);
        alike = alike && strcmp(all.bytes + start, first.bytes) == 0;
    }
    xo_text_format(sheet, alike ? "%s" : "[%s]", alike ? first.bytes : all.bytes);
    xo_text_clear(&first);
    xo_text_clear(&all);
}

char *xo_ladder_as_sheet(const xo_ladder *ladder, slong from, slong to) {
    xo_text sheet = {0};
    xo_text_add(&sheet, "# Refinement. A method is [chance, failure, cost], each for all levels or "
                        "by level from 0.\nmethods = [\n");
    for (size_t i = 0; i < ladder->methods.count; i++) {
        for (term which = CHANCE; which < TERMS; which++) {
            xo_text_add(&sheet, which == CHANCE ? "  [" : ", ");
            add_terms(&sheet, which, ladder, &ladder->methods.items[i], to);
        }
        xo_text_add(&sheet, i + 1 < ladder->methods.count ? "],   # " : "]    # ");
        xo_write_words(&sheet, ladder->methods.items[i].name);
        xo_text_add(&sheet, "\n");
    }
    xo_text_format(
        &sheet,
        "]\nfrom = %ld\nto = %ld\n\nshow refine_best_cost(from, to, methods)\n"
        "show refine_best_plan(from, to, methods), refine_best_uses(from, to, methods)\n",
        from, to);
    return xo_text_take(&sheet);
}
