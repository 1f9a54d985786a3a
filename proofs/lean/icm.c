/* Equities and finishing places in Lean. All of one tournament are checked together, since they
 * share most of their work. */
#include "proofs/lean/export.h"

#include <stdlib.h>

static bool is_question(const xo_lean_export *e, xo_step step, xo_step tournament) {
    const xo_lean_term *term = &e->terms[step];
    return term->uses > 0 && term->words.count > 2 &&
           xo_lean_step_named(term->words.items[1]) == tournament &&
           !e->trace->steps.items[step - 1].value.doubt;
}

/* The chance of a place is the equity where only that place pays. */
static void add_question(xo_text *out, const xo_lean_term *question,
                         const xo_lean_term *tournament) {
    xo_text_format(out, "icm %s", tournament->text.bytes);
    if (question->words.count > 3) {
        xo_text_add(out, " [");
        for (long place = strtol(question->words.items[3], NULL, 10); place > 1; place--) {
            xo_text_add(out, "0, ");
        }
        xo_text_add(out, "1]");
    }
    xo_text_format(out, " %s", question->words.items[2]);
}

/* The sets of players who may be left when one of so many places is given. */
static double sets_left(size_t players, size_t places) {
    double sets = 0;
    double ways = 1;
    for (size_t gone = 0; gone < FLINT_MIN(places, players); gone++) {
        sets += ways;
        ways *= (double)(players - gone) / (double)(gone + 1);
    }
    return sets;
}

static void write_tournament(xo_lean_export *e, bool has_prizes) {
    xo_lean_term *term = e->term;
    size_t players = 0;
    size_t places = 0;
    xo_text_format(&term->definition, "def stacks_%d : List Rat :=", e->step);
    xo_lean_add_list(&term->definition, e, &players);
    xo_text_format(&term->text, "stacks_%d", e->step);
    if (has_prizes) {
        xo_text_format(&term->definition, "\ndef prizes_%d : List Rat :=", e->step);
        xo_lean_add_list(&term->definition, e, &places);
        xo_text_format(&term->text, " prizes_%d", e->step);
    } else {
        places = xo_lean_count(e);
    }
    xo_text_add(&term->definition, "\n");
    term->topics |= XO_LEAN_ICM;
    xo_text *out = term->late ? &term->definition : &term->evidence;
    double questions = 0;
    xo_text_format(out, "theorem checked%d :", e->step);
    for (xo_step step = e->step + 1; (size_t)step <= e->trace->steps.count; step++) {
        if (is_question(e, step, e->step)) {
            xo_text_add(out, "\n    ");
            add_question(out, &e->terms[step], term);
            xo_text_add(out, " = ");
            xo_text_add_fmpq(out, e->trace->steps.items[step - 1].value.fraction);
            xo_text_add(out, " ∧");
            questions++;
        }
    }
    xo_text_add(out, " True := by\n  simp only [icm_eq]\n  decide +kernel\n");
    xo_lean_spend(e,
                  term->work + sets_left(players, places) * (double)players * (2 + questions / 2));
}

static void write_question(xo_lean_export *e) {
    const xo_step tournament = xo_lean_step_named(xo_lean_word(e));
    xo_text proof = {0};
    xo_text_format(&proof, "checked%d", tournament);
    for (xo_step step = tournament + 1; step < e->step; step++) {
        xo_text_add(&proof, is_question(e, step, tournament) ? ".2" : "");
    }
    xo_text_add(&proof, ".1");
    add_question(&e->term->text, e->term, &e->terms[tournament]);
    xo_lean_define_value(e, proof.bytes);
    xo_text_clear(&proof);
}

bool xo_lean_write_icm(xo_lean_export *e, const char *kind) {
    if (strcmp(kind, "tournament") == 0 || strcmp(kind, "finishes") == 0) {
        write_tournament(e, *kind == 't');
    } else if (strcmp(kind, "equity") == 0 || strcmp(kind, "finish") == 0) {
        write_question(e);
    }
    return e->term->text.length > 0;
}
