/* The chain on which one operator is solved: play ends in it where the path is decided. */
#ifndef XO_LANG_PRISM_COURSE_H
#define XO_LANG_PRISM_COURSE_H

#include "lang/prism/question.h"

/* It does not move once it is made. */
typedef struct {
    const xo_pm_question *question;
    const xo_chain *chain; /* the question's own where that serves, and else `derived` */
    xo_step *step;
    uint32_t reward;
    uint32_t root; /* a state that leads to all the starts, once there is one */
    bool *goal;    /* of XO_PM_ALWAYS, the states that break it */
    xo_chain derived;
    xo_step derived_step;
} xo_pm_course;

/* The query has no lower step bound. */
void xo_pm_course_init(xo_pm_course *course, const xo_pm_question *question);
void xo_pm_course_clear(xo_pm_course *course);

/* Sets the root, so that one optimum serves all these starts. It comes before any use of `step`. */
void xo_pm_course_join(xo_pm_course *course, const xo_ids *starts);

#endif
