/* The options that say who is playing and for what, which the commands for tournaments share. */
#ifndef XO_API_TOURNAMENT_H
#define XO_API_TOURNAMENT_H

#include "api/request.h"
#include "lang/poker/field.h"
#include "models/bounty/allin.h"

/* clang-format off */
#define XO_FIELD_OPTIONS                                                                           \
    {.name = "stacks", .argument = "LIST|FILE",                                                    \
     .help = "the chips, as in 5000,3000 or Ann=50k,Bob=30k, or a hand history"},                  \
    {.name = "hand", .argument = "NUMBER",                                                         \
     .help = "which one, in a history of several: its number, 3 for the third, or last"},          \
    {.name = "others", .argument = "LIST|FILE", .help = "the stacks at all other tables"},         \
    {.name = "names", .argument = "LIST|FILE",                                                     \
     .help = "the players' names, in the order of the stacks"},                                    \
    {.name = "payouts", .argument = "LIST|FILE",                                                   \
     .help = "the prizes from first place, as in 500,300 or 65%,35%, or a summary"},               \
    {.name = "pool", .argument = "AMOUNT", .help = "the prize pool, for payouts in percent"},      \
    {.name = "structure", .argument = "NAME|N",                                                    \
     .help = "which prizes, in a file of several structures or summaries"},                        \
    {.name = "bounties", .argument = "LIST|FILE",                                                  \
     .help = "the whole bounty on each player, not its cash half; or one for all"},                \
    {.name = "progressive", .argument = "SHARE",                                                   \
     .help = "of a bounty that is not paid at once, as 50%"}

#define XO_HAND_OPTIONS                                                                            \
    {.name = "envelopes", .argument = "LIST",                                                      \
     .help = "the mystery bounties left: a file, or as in 1x5000,8x100"},                          \
    {.name = "phase", .argument = "PLAYERS",                                                       \
     .help = "how many are left when mystery bounties begin"},                                     \
    {.name = "blinds", .argument = "SMALL/BIG",                                                    \
     .help = "as in 50/100; stacks are counted before posting"},                                   \
    {.name = "sb", .argument = "PLAYER", .help = "who posts the small blind"},                     \
    {.name = "bb", .argument = "PLAYER", .help = "who posts the big blind"},                       \
    {.name = "ante", .argument = "CHIPS",                                                          \
     .help = "from each player at the table; 12.5% is of the big blind"},                          \
    {.name = "bb-ante", .argument = "CHIPS",                                                       \
     .help = "from the big blind alone; 100% is one big blind"},                                   \
    {.name = "table", .argument = "PLAYERS", .help = "the table within a larger field, as in 1-9", \
     .repeats = true}
/* clang-format on */

enum { XO_FULL_TABLE = 10 };

/* Reads options, and keeps all that a question points to. */
typedef struct {
    const xo_request *request;
    xo_poker_field field;
    XO_ARRAY(xo_number *) kept;
    xo_context *ctx;
} xo_poker_reader;

xo_poker_reader xo_poker_reader_of(const xo_request *request, xo_context *ctx);
void xo_poker_reader_clear(xo_poker_reader *r);

/* NULL when it is not. */
static inline const char *xo_given(const xo_poker_reader *r, const char *option) {
    return xo_request_value(r->request, option);
}

xo_number *xo_keep_number(xo_poker_reader *r);

/* That an option needs another, or excludes it. A list of them ends in one with no option. */
typedef struct {
    const char *option;
    const char *other;
    bool excludes;
    const char *cure;
} xo_option_rule;

bool xo_check_options(const xo_poker_reader *r, const xo_option_rule *rules);

/* Reads chips or cash. A share such as 50% is refused. `cash` is set if it has a currency. */
bool xo_read_sum(const xo_number **out, bool *cash, xo_poker_reader *r, const char *option,
                 const char *text);

/* Leaves `out` alone when the option is not given. */
bool xo_read_chance(const xo_number **out, xo_poker_reader *r, const char *option);

/* Every use of the option counts, so that --call B --call C is --call B,C. */
bool xo_read_players(xo_players *players, const xo_hand *hand, const xo_poker_reader *r,
                     const char *option);

/* Reads XO_FIELD_OPTIONS but for --progressive. Without --payouts the field has no places. */
bool xo_read_field(xo_poker_reader *r);

/* The bounties of the field as they are listed, and how they are paid. */
bool xo_read_bounties(xo_bounties *bounties, xo_poker_reader *r);

/* Reads the field and XO_HAND_OPTIONS, which replace what a file says. If `in_order`, the table is
 * listed, and its last two post the blinds unless others are named. The hand is to be cleared. */
bool xo_read_spot(xo_allin *allin, xo_poker_reader *r, bool in_order);

/* Refuses a history of a game whose cards cannot be counted. */
bool xo_require_holdem(const xo_poker_reader *r);

/* Says what the stacks or the prizes may leave out. */
bool xo_note_field(xo_report *report, const xo_poker_reader *r);

#endif
