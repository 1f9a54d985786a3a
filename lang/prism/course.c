#include "lang/prism/course.h"

#include "models/chain/graph.h"

static void name_state(xo_text *text, const void *data, uint32_t state) {
    const xo_chain *whole = data;
    if (state < xo_chain_state_count(whole)) {
        whole->namer(text, whole->namer_data, state);
    } else {
        xo_text_add(text, "the start");
    }
}

static bool has_goal(xo_pm_path path) {
    return path != XO_PM_CUMULATIVE && path != XO_PM_STEADY && path != XO_PM_RATE;
}

static bool ends_play(const xo_pm_course *course, uint32_t state) {
    return !course->question->left[state] || course->goal[state];
}

static void copy_choice(xo_pm_course *course, uint32_t state, uint32_t choice) {
    const xo_pm_question *question = course->question;
    const xo_chain *whole = question->chain;
    const xo_id_range arrows = xo_choice_arrows(whole, choice);
    xo_chain_add_choice(&course->derived);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = whole->arrows.items[i];
        xo_chain_add_arrow(&course->derived, arrow.target, arrow.chance);
        if (question->query->path == XO_PM_STEADY) {
            xo_chain_set_amount(&course->derived, course->reward,
                                question->right[state] ? XO_ONE_ID : XO_ZERO_ID);
        } else if (course->reward < XO_NO_REWARD) {
            xo_chain_set_amount(&course->derived, course->reward,
                                xo_chain_amount(whole, course->reward, i));
        }
    }
}

/* The numbers are shared in their order, so they keep their ids. */
static void derive(xo_pm_course *course) {
    const xo_chain *whole = course->question->chain;
    const uint32_t count = xo_chain_state_count(whole);
    xo_chain_init(&course->derived, name_state, whole);
    for (xo_number_id id = 0; id < whole->numbers.count; id++) {
        xo_chain_share(&course->derived, xo_chain_number(whole, id));
    }
    for (uint32_t state = 0; state < count; state++) {
        xo_chain_add_state(&course->derived);
        const xo_id_range choices =
            ends_play(course, state) ? (xo_id_range){0, 0} : xo_chain_choices(whole, state);
        for (uint32_t choice = choices.first; choice < choices.end; choice++) {
            copy_choice(course, state, choice);
        }
    }
    course->chain = &course->derived;
    course->step = &course->derived_step;
}

static uint32_t reward_of(const xo_pm_query *query) {
    switch (query->path) {
    case XO_PM_EARNED:
    case XO_PM_CUMULATIVE:
    case XO_PM_RATE:
        return query->rewards == XO_PM_STEPS ? XO_STEPS : (uint32_t)query->rewards;
    case XO_PM_STEADY:
        return 0;
    default:
        return XO_NO_REWARD;
    }
}

void xo_pm_course_init(xo_pm_course *course, const xo_pm_question *question) {
    const xo_pm_path path = question->query->path;
    const uint32_t count = xo_chain_state_count(question->chain);
    *course = (xo_pm_course){question, question->chain, question->chain_step,
                             reward_of(question->query), .goal = XO_NEW(bool, count + 1)};
    bool serves = path != XO_PM_STEADY;
    for (uint32_t state = 0; has_goal(path) && state < count; state++) {
        const xo_id_range choices = xo_chain_choices(question->chain, state);
        course->goal[state] = question->right[state] != (path == XO_PM_ALWAYS);
        serves = serves && (choices.first == choices.end || !ends_play(course, state));
    }
    if (!serves) {
        derive(course);
    }
}

void xo_pm_course_clear(xo_pm_course *course) {
    xo_chain_clear(&course->derived);
    xo_free(course->goal);
}

void xo_pm_course_join(xo_pm_course *course, const xo_ids *starts) {
    course->root = starts->items[0];
    if (starts->count == 1) {
        return;
    }
    xo_chain *derived = &course->derived;
    if (course->chain != derived) {
        derive(course);
    }
    course->root = xo_chain_state_count(derived);
    const xo_number_id share =
        xo_chain_share(derived, &(xo_number){.fraction = {{1, (slong)starts->count}}});
    xo_chain_add_state(derived);
    xo_chain_add_choice(derived);
    for (size_t i = 0; i < starts->count; i++) {
        xo_chain_add_arrow(derived, starts->items[i], share);
    }
}
