/* Hashes guess the blocks, and the guess is then checked exactly, arrow by arrow. */
#include "models/chain/quotient.h"

#include "models/chain/graph.h"
#include "numeric/wide.h"

#include <stdlib.h>

static const xo_method MERGING = {"merging the states that behave alike",
                                  "none; each state's chances are checked against its block's",
                                  "docs/methods/policies.md"};

enum { LEAST_SHRINKING = 3, MOST_PASSES = 64, WEIGHT_BITS = 62, WORD_BITS = 64 };
enum { WORDS_PER_STATE = 32 }; /* of marks, that are scanned in the time that one is hashed */

/* A choice of the whole, with its hash. */
typedef struct {
    uint64_t hash;
    uint32_t choice;
} signature;

typedef struct {
    xo_quotient *out;
    const xo_chain *whole;
    uint32_t count; /* of its states */
    uint32_t reward;
    const bool *goal;
    uint64_t scale;                 /* the common denominator of the chances */
    uint64_t *weights;              /* for each number id that is a chance, over the scale */
    XO_ARRAY(signature) signatures; /* for each choice of the quotient; rising within a block */
    xo_ids arrow_blocks;            /* for each arrow of the quotient, its slot */
    XO_ARRAY(uint64_t) arrow_weights;
    uint64_t *entering; /* for each slot of the quotient; all 0 between choices */
} partition;

/* False unless the chances are fractions with a short common denominator. */
static bool find_weights(partition *p) {
    const xo_chain *whole = p->whole;
    for (size_t arrow = 0; arrow < whole->arrows.count; arrow++) {
        p->weights[whole->arrows.items[arrow].chance] = 1;
    }
    fmpz_t scale = {1};
    bool fits = !whole->doubt;
    for (xo_number_id id = 0; fits && id < whole->numbers.count; id++) {
        if (p->weights[id]) {
            fmpz_lcm(scale, scale, fmpq_denref(xo_chain_number(whole, id)->fraction));
            fits = fmpz_bits(scale) <= WEIGHT_BITS;
        }
    }
    p->scale = fits ? fmpz_get_ui(scale) : 0;
    for (xo_number_id id = 0; fits && id < whole->numbers.count; id++) {
        const fmpq *chance = xo_chain_number(whole, id)->fraction;
        if (p->weights[id]) {
            p->weights[id] =
                p->scale / fmpz_get_ui(fmpq_denref(chance)) * fmpz_get_ui(fmpq_numref(chance));
        }
    }
    fmpz_clear(scale);
    return fits;
}

/* ---- The guess ---- */

/* The sum is the same however a chance of entering a block is split among arrows. */
static inline uint64_t hash_choice(const partition *p, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(p->whole, choice);
    xo_uint128 sum = 0;
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const uint32_t block = p->out->block[xo_arrow_slot(p->whole, i)];
        sum += (xo_uint128)p->weights[p->whole->arrows.items[i].chance] *
               xo_hash_mix(xo_hash_mix(0, block), 0);
    }
    return xo_hash_mix((uint64_t)sum + xo_chain_amount(p->whole, p->reward, arrows.first),
                       (uint64_t)(sum >> 64));
}

/* The states of one block whose choices have one hash. */
typedef struct {
    uint64_t hash;
    uint32_t block; /* that they were in, and later the one that they go to */
    uint32_t size;
} group;

typedef struct {
    uint32_t size;
    uint32_t largest; /* of its groups in this round, from 1 */
} block_record;

typedef struct {
    uint32_t state, group;
} placing;

/* A round hashes only the states with an arrow to one that changed block in the round before. */
typedef struct {
    const partition *partition;
    xo_predecessors predecessors;
    uint64_t *stale; /* a bit for each such state */
    XO_ARRAY(block_record) blocks;
    XO_ARRAY(group) groups;
    XO_ARRAY(placing) placings;
} refinement;

static void mark_stale(const refinement *r, uint32_t state) {
    r->stale[state / WORD_BITS] |= UINT64_C(1) << state % WORD_BITS;
}

static bool stays(const xo_chain *chain, uint32_t state) {
    xo_id_range choices = xo_chain_choices(chain, state);
    while (choices.first < choices.end && xo_choice_is_idle(chain, state, choices.first)) {
        choices.first++;
    }
    return choices.first == choices.end;
}

/* The states of a block are equally far from where play ends or stays. Starting from that distance
 * saves the rounds that would carry it across the chain. */
static void split_by_distance(refinement *r) {
    enum { UNREACHED, GOAL, END };
    const partition *p = r->partition;
    uint32_t *block = p->out->block;
    xo_ids queue = {0};
    for (uint32_t slot = 0; slot <= p->count; slot++) {
        if (slot == p->count || p->goal[slot] || stays(p->whole, slot)) {
            block[slot] = slot < p->count && p->goal[slot] ? GOAL : END;
            *XO_PUSH(queue) = slot;
        }
    }
    for (size_t done = 0; done < queue.count; done++) {
        const uint32_t slot = queue.items[done];
        for (uint32_t i = r->predecessors.first[slot]; i < r->predecessors.first[slot + 1]; i++) {
            const uint32_t state = r->predecessors.owner[r->predecessors.choices[i]];
            if (block[state] == UNREACHED) {
                block[state] = FLINT_MAX(block[slot], END) + 1;
                *XO_PUSH(queue) = state;
            }
        }
    }
    block[p->count] = XO_STOP;
    for (uint32_t state = 0; state < p->count; state++) {
        while (r->blocks.count <= block[state]) {
            *XO_PUSH(r->blocks) = (block_record){0};
        }
        r->blocks.items[block[state]].size++;
        mark_stale(r, state);
    }
    xo_free(queue.items);
}

typedef struct {
    const group *groups;
    group wanted;
} group_key;

static bool is_group(const void *data, uint32_t item) {
    const group_key *key = data;
    return key->groups[item].hash == key->wanted.hash &&
           key->groups[item].block == key->wanted.block;
}

/* Takes a state out of its block, and puts it in its group. */
static void place(refinement *r, xo_index *index, uint32_t state) {
    const partition *p = r->partition;
    const xo_id_range choices = xo_chain_choices(p->whole, state);
    group own = {.hash = p->out->block[state], .block = p->out->block[state]};
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        own.hash += hash_choice(p, choice);
    }
    uint32_t found = xo_index_find(index, own.hash, is_group, &(group_key){r->groups.items, own});
    if (found == XO_ABSENT) {
        found = (uint32_t)r->groups.count;
        *XO_PUSH(r->groups) = own;
        xo_index_add(index, own.hash, found);
    }
    r->groups.items[found].size++;
    r->blocks.items[own.block].size--;
    *XO_PUSH(r->placings) = (placing){state, found};
}

/* Each group becomes a block. Where none of a block's states are left, its largest group keeps the
 * number, so that few states change block. */
static void number_groups(refinement *r) {
    for (uint32_t i = 0; i < r->groups.count; i++) {
        block_record *old = &r->blocks.items[r->groups.items[i].block];
        if (old->size == 0 &&
            (!old->largest || r->groups.items[old->largest - 1].size < r->groups.items[i].size)) {
            old->largest = i + 1;
        }
    }
    for (uint32_t i = 0; i < r->groups.count; i++) {
        group *own = &r->groups.items[i];
        if (r->blocks.items[own->block].largest != i + 1) {
            own->block = (uint32_t)r->blocks.count;
            *XO_PUSH(r->blocks) = (block_record){0};
        }
        r->blocks.items[own->block] = (block_record){.size = own->size};
    }
}

/* One round. It leaves no placings when no state was stale. */
static void refine(refinement *r) {
    uint32_t *block = r->partition->out->block;
    xo_index index = {0};
    r->groups.count = r->placings.count = 0;
    for (uint32_t word = 0; word <= r->partition->count / WORD_BITS; word++) {
        for (; r->stale[word]; r->stale[word] &= r->stale[word] - 1) {
            place(r, &index, word * WORD_BITS + (uint32_t)__builtin_ctzll(r->stale[word]));
        }
    }
    xo_index_clear(&index);
    number_groups(r);
    for (size_t at = 0; at < r->placings.count; at++) {
        const uint32_t state = r->placings.items[at].state;
        const uint32_t next = r->groups.items[r->placings.items[at].group].block;
        for (uint32_t i = r->predecessors.first[state];
             block[state] != next && i < r->predecessors.first[state + 1]; i++) {
            mark_stale(r, r->predecessors.owner[r->predecessors.choices[i]]);
        }
        block[state] = next;
    }
}

/* Numbers the blocks, which are below `blocks`, in the order of their first states. */
static void list_members(const partition *p, size_t blocks) {
    xo_quotient *q = p->out;
    uint32_t *numbers = XO_NEW(uint32_t, blocks); /* from 1 */
    for (uint32_t state = 0; state < p->count; state++) {
        if (!numbers[q->block[state]]) {
            *XO_PUSH(q->members) = state;
            numbers[q->block[state]] = (uint32_t)q->members.count;
        }
        q->block[state] = numbers[q->block[state]] - 1;
    }
    q->block[p->count] = (uint32_t)q->members.count;
    xo_free(numbers);
}

/* It lists no members if it gives up. */
static bool guess_blocks(const partition *p, xo_context *ctx) {
    refinement r = {p, .stale = XO_NEW(uint64_t, p->count / WORD_BITS + 1)};
    xo_predecessors_init(&r.predecessors, p->whole);
    split_by_distance(&r);
    bool ok = true;
    for (size_t work = 0;
         ok && p->out->members.count == 0 && r.blocks.count <= p->count / LEAST_SHRINKING &&
         work <= (size_t)MOST_PASSES * p->count;
         work += r.placings.count + p->count / WORDS_PER_STATE / WORD_BITS + 1) {
        refine(&r);
        if (r.placings.count == 0) {
            list_members(p, r.blocks.count);
        }
        ok = xo_work(ctx, r.placings.count);
    }
    xo_predecessors_clear(&r.predecessors);
    xo_free(r.stale);
    xo_free(r.blocks.items);
    xo_free(r.groups.items);
    xo_free(r.placings.items);
    return ok;
}

/* ---- The quotient, and the check ---- */

static int by_hash(const void *a, const void *b) {
    const signature *x = a;
    const signature *y = b;
    return x->hash != y->hash ? (x->hash > y->hash) - (x->hash < y->hash)
                              : (x->choice > y->choice) - (x->choice < y->choice);
}

/* Adds up the chances by block, and says whether every arrow earns that amount. */
static bool add_entering(const partition *p, uint32_t choice, xo_number_id amount) {
    const xo_id_range arrows = xo_choice_arrows(p->whole, choice);
    bool earns = true;
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        p->entering[p->out->block[xo_arrow_slot(p->whole, i)]] +=
            p->weights[p->whole->arrows.items[i].chance];
        earns &= xo_chain_amount(p->whole, p->reward, i) == amount;
    }
    return earns;
}

static xo_number_id amount_of(const partition *p, uint32_t choice) {
    return xo_chain_amount(p->whole, p->reward, p->whole->first_arrow.items[choice]);
}

static void add_choice(partition *p, signature model) {
    xo_quotient *q = p->out;
    const xo_number_id amount = amount_of(p, model.choice);
    const xo_number_id shared = xo_chain_share(&q->chain, xo_chain_number(p->whole, amount));
    const xo_id_range arrows = xo_choice_arrows(p->whole, model.choice);
    *XO_PUSH(p->signatures) = model;
    xo_chain_add_choice(&q->chain);
    add_entering(p, model.choice, amount);
    xo_number chance;
    xo_number_init(&chance);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const uint32_t block = q->block[xo_arrow_slot(p->whole, i)];
        if (p->entering[block] == 0) {
            continue;
        }
        fmpq_set_ui(chance.fraction, p->entering[block], p->scale);
        xo_chain_add_arrow(&q->chain, block < q->members.count ? block : XO_STOP,
                           xo_chain_share(&q->chain, &chance));
        if (p->reward < XO_NO_REWARD) {
            xo_chain_set_amount(&q->chain, p->reward, shared);
        }
        *XO_PUSH(p->arrow_blocks) = block;
        *XO_PUSH(p->arrow_weights) = p->entering[block];
        p->entering[block] = 0;
    }
    xo_number_clear(&chance);
}

/* A block gets the distinct choices of its first state. */
static void add_blocks(partition *p) {
    xo_quotient *q = p->out;
    XO_ARRAY(signature) own = {0};
    for (uint32_t block = 0; block < q->members.count; block++) {
        const xo_id_range choices = xo_chain_choices(p->whole, q->members.items[block]);
        own.count = 0;
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            *XO_PUSH(own) = (signature){hash_choice(p, choice), choice};
        }
        if (own.count > 1) {
            qsort(own.items, own.count, sizeof *own.items, by_hash);
        }
        q->goal[block] = p->goal[q->members.items[block]];
        xo_chain_add_state(&q->chain);
        for (size_t i = 0; i < own.count; i++) {
            if (i == 0 || own.items[i].hash != own.items[i - 1].hash) {
                add_choice(p, own.items[i]);
            }
        }
    }
    xo_free(own.items);
}

/* The last of these choices of the quotient whose hash is no greater, or else the first. */
static uint32_t find_hash(const partition *p, xo_id_range among, uint64_t hash) {
    for (uint32_t left = among.end - among.first; left > 1; left -= left / 2) {
        among.first += p->signatures.items[among.first + left / 2].hash <= hash ? left / 2 : 0;
    }
    return among.first;
}

/* The chances of both add up to 1, so none is left over if those of the image are met. */
static bool choices_agree(const partition *p, uint32_t choice, uint32_t image) {
    bool agree = add_entering(p, choice, amount_of(p, p->signatures.items[image].choice));
    const xo_id_range arrows = xo_choice_arrows(&p->out->chain, image);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        agree &= p->entering[p->arrow_blocks.items[i]] == p->arrow_weights.items[i];
        p->entering[p->arrow_blocks.items[i]] = 0;
    }
    return agree;
}

/* Whether each choice of a state equals one of its block, and each of those is met. */
static bool check_blocks(const partition *p) {
    const xo_quotient *q = p->out;
    uint32_t *met_by = XO_NEW(uint32_t, p->signatures.count + 1); /* the latest state, from 1 */
    bool holds = true;
    for (uint32_t state = 0; holds && state < p->count; state++) {
        const xo_id_range choices = xo_chain_choices(p->whole, state);
        const xo_id_range images = xo_chain_choices(&q->chain, q->block[state]);
        uint32_t unmet = images.end - images.first;
        holds = p->goal[state] == q->goal[q->block[state]] &&
                (unmet > 0 || choices.first == choices.end);
        for (uint32_t choice = choices.first; holds && choice < choices.end; choice++) {
            const uint32_t image = images.end - images.first == 1
                                       ? images.first
                                       : find_hash(p, images, hash_choice(p, choice));
            q->choice[choice] = image;
            unmet -= met_by[image] != state + 1;
            met_by[image] = state + 1;
            holds = choices_agree(p, choice, image);
        }
        holds = holds && unmet == 0;
    }
    xo_free(met_by);
    return holds;
}

static void name_block(xo_text *text, const void *data, uint32_t block) {
    const xo_quotient *q = data;
    q->whole->namer(text, q->whole->namer_data, q->members.items[block]);
}

static bool merge(partition *p) {
    xo_quotient *q = p->out;
    xo_chain_init(&q->chain, name_block, q);
    q->goal = XO_NEW(bool, q->members.count + 1);
    q->choice = XO_NEW(uint32_t, xo_chain_choice_count(p->whole) + 1);
    p->entering = XO_NEW(uint64_t, q->members.count + 1);
    add_blocks(p);
    return check_blocks(p);
}

bool xo_quotient_find(xo_quotient *out, const xo_chain *whole, uint32_t reward, const bool *goal,
                      const uint32_t *guess, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(whole);
    *out = (xo_quotient){.whole = whole, .block = XO_NEW(uint32_t, count + 1)};
    partition p = {out,    whole, count,
                   reward, goal,  .weights = XO_NEW(uint64_t, whole->numbers.count)};
    const bool fits = find_weights(&p);
    if (fits && guess) {
        memcpy(out->block, guess, count * sizeof *guess);
        list_members(&p, count);
    }
    const bool ok = !fits || guess || guess_blocks(&p, ctx);
    if (ok && out->members.count > 0 && merge(&p)) {
        xo_method_note(&ctx->methods, &MERGING);
    } else {
        xo_quotient_clear(out);
    }
    xo_free(p.weights);
    xo_free(p.signatures.items);
    xo_free(p.arrow_blocks.items);
    xo_free(p.arrow_weights.items);
    xo_free(p.entering);
    return ok;
}

void xo_quotient_clear(xo_quotient *quotient) {
    xo_chain_clear(&quotient->chain);
    xo_free(quotient->goal);
    xo_free(quotient->block);
    xo_free(quotient->choice);
    xo_free(quotient->members.items);
    *quotient = (xo_quotient){0};
}

void xo_quotient_lift(xo_optimum *out, const xo_quotient *quotient, const xo_optimum *optimum) {
    xo_optimum_init(out, xo_chain_state_count(quotient->whole));
    for (uint32_t state = 0; state < out->count; state++) {
        const uint32_t block = quotient->block[state];
        const uint32_t selected =
            xo_chain_choices(&quotient->chain, block).first + optimum->selection[block];
        const xo_id_range choices = xo_chain_choices(quotient->whole, state);
        for (uint32_t choice = choices.end; choice-- > choices.first;) {
            if (quotient->choice[choice] == selected) {
                out->selection[state] = choice - choices.first;
            }
        }
        out->solved[state] = optimum->solved[block];
        out->doubts[state] = optimum->doubts[block];
        xo_number_set(&out->values[state], &optimum->values[block]);
    }
}
