#include "tests/soundness/grammar.h"

#include <err.h>
#include <glob.h>
#include <stdlib.h>

enum { DEEP = 6, BROKEN_RULES = 2 };
static const char SUBJECT[] = "sheet_";
static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyz_";

static void read_line(grammar *self, const char *line) {
    grammar_rule *rule = self->rules.count ? &self->rules.items[self->rules.count - 1] : NULL;
    if (line[0] == '@') {
        if (strncmp(line + 1, SUBJECT, strlen(SUBJECT)) == 0) {
            *XO_PUSH(self->subjects) = self->rules.count;
        }
        XO_PUSH(self->rules)->name = xo_string_copy(line + 1);
    } else if (rule && line[0] == '|') {
        xo_text_add(XO_PUSH(rule->forms), line + 2);
    } else if (rule && line[0] == ' ' && rule->forms.count > 0) {
        xo_text_format(&rule->forms.items[rule->forms.count - 1], "\n%s", line + 2);
    }
}

static void read_file(grammar *self, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) {
        err(BROKEN_RULES, "%s", path);
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        read_line(self, line);
    }
    free(line);
    fclose(file);
}

void grammar_read_folder(grammar *self, const char *folder) {
    xo_text pattern = {0};
    xo_text_format(&pattern, "%s/*.rules", folder);
    glob_t found;
    if (glob(pattern.bytes, 0, NULL, &found) != 0) {
        errx(BROKEN_RULES, "no rules in %s", folder);
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        read_file(self, found.gl_pathv[i]);
    }
    globfree(&found);
    xo_text_clear(&pattern);
}

void grammar_clear(grammar *self) {
    for (grammar_rule *rule = self->rules.items; rule < self->rules.items + self->rules.count;
         rule++) {
        for (size_t i = 0; i < rule->forms.count; i++) {
            xo_text_clear(&rule->forms.items[i]);
        }
        xo_free(rule->forms.items);
        xo_free(rule->name);
    }
    xo_free(self->rules.items);
    xo_free(self->subjects.items);
}

/* FLINT's generator differs between its versions. The high bits of this one are good enough. */
slong seeded_between(uint64_t *seed, slong low, slong high) {
    *seed = (*seed ^ *seed >> 29) * 6364136223846793005U + 1442695040888963407U;
    return low + (slong)((*seed >> 20) % (uint64_t)(high - low + 1));
}

static const grammar_rule *read_name(const char **at, const grammar *self) {
    const size_t length = strspn(*at, NAME_LETTERS);
    for (size_t i = 0; i < self->rules.count; i++) {
        const char *name = self->rules.items[i].name;
        if (strlen(name) == length && strncmp(name, *at, length) == 0) {
            *at += length;
            return &self->rules.items[i];
        }
    }
    errx(BROKEN_RULES, "no rule for $%.40s", *at);
}

/* Reads "low..high" and the bracket after it. */
static slong read_range(const char **at, uint64_t *seed) {
    char *end = NULL;
    const slong low = strtol(*at, &end, 10);
    const slong high = strtol(end + strlen(".."), &end, 10);
    *at = end + 1;
    return seeded_between(seed, low, high);
}

static void write_rule(xo_text *out, const grammar *self, const grammar_rule *rule, int depth,
                       uint64_t *seed) {
    const slong form = depth < DEEP ? seeded_between(seed, 0, (slong)rule->forms.count - 1) : 0;
    for (const char *at = rule->forms.items[form].bytes; *at;) {
        if (*at++ != '$') {
            xo_text_append(out, at - 1, 1);
        } else if (*at == '(') {
            at++;
            xo_text_format(out, "%ld", read_range(&at, seed));
        } else {
            const bool listed = *at == '[';
            at += listed;
            const grammar_rule *inner = read_name(&at, self);
            for (slong left = listed ? read_range(&at, seed) : 1; left > 0; left--) {
                write_rule(out, self, inner, depth + 1, seed);
                xo_text_add(out, left > 1 ? ", " : "");
            }
        }
    }
}

void grammar_write(xo_text *out, const grammar *self, const grammar_rule *rule, uint64_t *seed) {
    write_rule(out, self, rule, 0, seed);
}
