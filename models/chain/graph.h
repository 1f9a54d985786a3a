/* What the arrows of a chain decide, whatever their chances: strongly connected components, and the
 * states that a player can reach or avoid. */
#ifndef XO_MODELS_CHAIN_GRAPH_H
#define XO_MODELS_CHAIN_GRAPH_H

#include "models/chain/chain.h"

/* A slot is a state, or XO_STOP in the place after the last state. */
static inline uint32_t xo_arrow_slot(const xo_chain *chain, uint32_t arrow) {
    return FLINT_MIN(chain->arrows.items[arrow].target, xo_chain_state_count(chain));
}

/* A copy whose states are `*marks`, which is released with xo_free. Both may be NULL. */
xo_targets xo_targets_copy(bool **marks, const xo_chain *chain, xo_targets targets);
bool xo_targets_equal(const xo_chain *chain, xo_targets a, xo_targets b);

/* The strongly connected components. No arrow leads to one with a higher number. */
typedef struct {
    const xo_chain *chain;
    const uint32_t *selection;
    uint32_t count;      /* of components */
    uint32_t *component; /* of each state; XO_ABSENT outside the graph */
    uint32_t *states;    /* component by component */
    uint32_t *place;     /* of each state in `states` */
    xo_ids first;        /* place of each component, and one past the last */
    bool *closed;        /* for each component: no arrow leaves it */
    bool *seen;          /* for each component; all false between searches */
} xo_graph;

/* The graph on the states marked `inside`, or on all for NULL. It borrows the selection. */
void xo_graph_init(xo_graph *graph, const xo_chain *chain, const uint32_t *selection,
                   const bool *inside);
/* The same with the arrows of every choice. Its `closed` marks count them all, but
 * xo_graph_arrows gives only those of a state's first choice. */
void xo_graph_init_choices(xo_graph *graph, const xo_chain *chain, const bool *inside);
void xo_graph_clear(xo_graph *graph);

static inline xo_id_range xo_graph_places(const xo_graph *graph, uint32_t component) {
    return (xo_id_range){graph->first.items[component], graph->first.items[component + 1]};
}

static inline uint32_t xo_graph_size(const xo_graph *graph, uint32_t component) {
    return graph->first.items[component + 1] - graph->first.items[component];
}

static inline xo_id_range xo_graph_arrows(const xo_graph *graph, uint32_t place) {
    return xo_chain_arrows(graph->chain, graph->selection, graph->states[place]);
}

/* The component that an arrow leads to; XO_ABSENT when it stops or leaves the graph. */
static inline uint32_t xo_graph_target(const xo_graph *graph, uint32_t arrow) {
    const uint32_t target = graph->chain->arrows.items[arrow].target;
    return target == XO_STOP ? XO_ABSENT : graph->component[target];
}

/* The place of an arrow's target within a component, or the component's size if it leaves. */
static inline uint32_t xo_graph_column(const xo_graph *graph, uint32_t component, uint32_t arrow) {
    if (xo_graph_target(graph, arrow) != component) {
        return xo_graph_size(graph, component);
    }
    return graph->place[graph->chain->arrows.items[arrow].target] - graph->first.items[component];
}

/* The components that `start` reaches without entering one marked in `barred` (which may be
 * NULL), itself included, in rising order. Release with xo_free(ids.items). */
xo_ids xo_graph_reached(xo_graph *graph, uint32_t start, const bool *barred);

/* Gives b of x = b + P x at an unknown state, at the present effort; `out` is zero on entry. It may
 * ask for the values of other solutions, those of the same system too. */
typedef bool (*xo_right_side)(xo_number *out, void *data, uint32_t state, xo_context *ctx);

/* What may become of play from a state: a set of these. */
typedef uint8_t xo_fate;
enum { XO_ARRIVES = 1, XO_MISSES = 2, XO_EITHER = XO_ARRIVES | XO_MISSES };

/* The fate of each slot, in a chain with no choice to make. Release with xo_free. */
xo_fate *xo_fates(const xo_chain *chain, xo_targets goal);

/* Marks and queues those targets of the arrows that are not yet seen. */
void xo_visit_targets(xo_ids *queue, bool *seen, const xo_chain *chain, xo_id_range arrows);

/* Whether every arrow of a choice leads back to its state. */
bool xo_choice_is_idle(const xo_chain *chain, uint32_t state, uint32_t choice);

/* Whether two choices have the same arrows in the same order, with the same exact numbers. */
bool xo_choices_are_twins(const xo_chain *chain, uint32_t reward, uint32_t a, uint32_t b);

/* The arrows of a chain, backward. Searches on them find where a player can steer play; `usable`
 * has a mark for each choice of the chain. */
typedef struct {
    const xo_chain *chain;
    uint32_t *owner;   /* of each choice */
    uint32_t *first;   /* in `choices`, for each state, then for XO_STOP, then one past the last */
    uint32_t *choices; /* that lead there */
} xo_predecessors;

void xo_predecessors_init(xo_predecessors *predecessors, const xo_chain *chain);
void xo_predecessors_clear(xo_predecessors *predecessors);

/* Every choice marked. This and the marks of states below are released with xo_free. */
bool *xo_all_choices(const xo_predecessors *predecessors);

/* Sets each state that has a usable choice to the first of them. */
void xo_select_first_usable(const xo_predecessors *predecessors, const bool *usable,
                            uint32_t *selection);

/* Marks the states that can arrive at `ends` (whose states may be NULL), and mends the selection so
 * that each of them may. States that already may are left alone. Of the others, the nearest takes
 * its first usable choice that leads on, and so on. */
bool *xo_can_reach(const xo_predecessors *predecessors, xo_targets ends, const bool *usable,
                   uint32_t *selection);

/* Marks the states that cannot keep away from `bad` for certain, and leaves usable only the choices
 * that do. Those in `safe`, which may be NULL, are never marked. */
bool *xo_cannot_avoid(const xo_predecessors *predecessors, xo_targets bad, const bool *safe,
                      bool *usable);

/* Leaves usable only the choices that are not idle and after which arrival at `ends` can still be
 * made certain. Other than at the ends, a state that cannot make it certain is left with none. */
bool xo_keep_almost_sure(const xo_predecessors *predecessors, xo_targets ends, bool *usable,
                         xo_context *ctx);

#endif
