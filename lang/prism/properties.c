/* Reads PRISM properties: the operators P, R, T and S, filters, and files of properties. */
#include "lang/prism/reader.h"

#include "lang/text/suggest.h"

static const struct {
    const char *name;
    xo_pm_filter filter;
} FILTERS[] = {
    {"min", XO_PM_FILTER_MIN},       {"max", XO_PM_FILTER_MAX},     {"count", XO_PM_FILTER_COUNT},
    {"sum", XO_PM_FILTER_SUM},       {"+", XO_PM_FILTER_SUM},       {"avg", XO_PM_FILTER_AVG},
    {"first", XO_PM_FILTER_FIRST},   {"range", XO_PM_FILTER_RANGE}, {"forall", XO_PM_FILTER_FORALL},
    {"&", XO_PM_FILTER_FORALL},      {"|", XO_PM_FILTER_EXISTS},    {"state", XO_PM_FILTER_STATE},
    {"exists", XO_PM_FILTER_EXISTS},
};

static bool at_question(const xo_pm_token *at) {
    return xo_pm_is(at, "=") && xo_pm_is(at + 1, "?");
}

/* T, E, A and multi may also be names, as in F<=T. */
bool xo_pm_at_operator(const xo_pm_reader *r) {
    const xo_pm_token *at = r->cursor.at;
    if (!r->cursor.in_properties) {
        return false;
    }
    const bool is_free = xo_pm_find(r, XO_PM_VALUE_NAMES, at->text) == NULL;
    if (xo_pm_is_among(at, "T Tmin Tmax")) {
        return at_question(at + 1) || (is_free && xo_pm_is_among(at + 1, "< <= > >= min max"));
    }
    return xo_pm_is_among(at, "P Pmin Pmax R Rmin Rmax S F G X filter") ||
           (is_free && xo_pm_is_among(at, "E A multi") && xo_pm_is_among(at + 1, "[ ("));
}

static bool read_steps(slong *out, xo_pm_reader *r) {
    xo_pm_whole steps;
    if (!xo_pm_whole_constant(&steps, r, XO_PM_INT)) {
        return false;
    }
    *out = steps.value;
    if (*out > XO_MOST_STEPS) {
        return xo_fail(r->ctx, XO_LIMIT, "this is past the limit of %lld steps", XO_MOST_STEPS) ||
               xo_at(r->ctx, steps.span);
    }
    return *out >= 0 || xo_fail_at(r->ctx, steps.span, "a number of steps cannot be negative");
}

static bool read_step_bounds(xo_pm_query *query, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    xo_relation relation = XO_EQUAL;
    slong steps = 0;
    if (xo_pm_is_among(first, "{ ^")) {
        return xo_pm_refuse(r, first, "a reward bound", "bound the steps, as in F<=10");
    }
    if (xo_pm_accept(r, "[")) {
        if (!read_steps(&query->least_steps, r) || !xo_pm_expect(r, ",") ||
            !read_steps(&query->most_steps, r) || !xo_pm_expect(r, "]")) {
            return false;
        }
    } else if (xo_pm_accept(r, "=") || xo_pm_accept_relation(&relation, r)) {
        if (!read_steps(&steps, r)) {
            return false;
        }
        if (relation != XO_LESS && relation != XO_AT_MOST) {
            query->least_steps = steps + (relation == XO_GREATER);
        }
        if (relation == XO_GREATER || relation == XO_AT_LEAST) {
            return true;
        }
        query->most_steps = steps - (relation == XO_LESS);
    } else {
        return true;
    }
    return query->least_steps <= query->most_steps ||
           xo_fail_at(r->ctx, xo_pm_since(r, first), "no number of steps is within this bound");
}

/* !X b is X !b, since every state has a next one. */
static bool negate_path(xo_pm_query *query, xo_pm_reader *r) {
    if (query->path != XO_PM_NEXT) {
        query->path = query->path == XO_PM_UNTIL ? XO_PM_ALWAYS : XO_PM_UNTIL;
    }
    return xo_pm_apply_logic(&query->right, r, NULL);
}

/* a R b is !(!a U !b), and a W b is !(a & !b U !a & !b). */
static bool read_binary_path(xo_pm_query *query, xo_pm_reader *r) {
    const xo_pm_token *letter = r->cursor.at++;
    if (!read_step_bounds(query, r) || !xo_pm_typed(&query->right, r, XO_PM_BOOL)) {
        return false;
    }
    if (xo_pm_is(letter, "U")) {
        return true;
    }
    xo_node *not_a = query->left;
    if (!xo_pm_apply_logic(&not_a, r, NULL) || !xo_pm_apply_logic(&query->right, r, NULL)) {
        return false;
    }
    if (xo_pm_is(letter, "R")) {
        query->left = not_a;
    } else if (!xo_pm_apply_logic(&query->left, r, query->right) ||
               !xo_pm_apply_logic(&query->right, r, not_a)) {
        return false;
    }
    return negate_path(query, r);
}

static bool read_chance_path(xo_pm_query *query, xo_pm_reader *r) {
    if (xo_pm_accept(r, "X")) {
        query->path = XO_PM_NEXT;
        return xo_pm_typed(&query->right, r, XO_PM_BOOL);
    }
    query->path = xo_pm_is(r->cursor.at, "G") ? XO_PM_ALWAYS : XO_PM_UNTIL;
    if (xo_pm_accept(r, "G") || xo_pm_accept(r, "F")) {
        return read_step_bounds(query, r) && xo_pm_typed(&query->right, r, XO_PM_BOOL);
    }
    if (!xo_pm_typed(&query->left, r, XO_PM_BOOL)) {
        return false;
    }
    if (xo_pm_is_among(r->cursor.at, "U W R")) {
        return read_binary_path(query, r);
    }
    /* A condition alone is about the first state: F<=0. */
    query->right = query->left;
    query->left = NULL;
    query->most_steps = 0;
    return true;
}

static bool read_reward_path(xo_pm_query *query, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_accept(r, "F")) {
        query->path = XO_PM_EARNED;
        if (xo_pm_is_among(r->cursor.at, "< <= > >= = [ { ^")) {
            return xo_pm_refuse(r, r->cursor.at, "a bound on F in R or T", "use R=? [ C<=k ]");
        }
        return xo_pm_typed(&query->right, r, XO_PM_BOOL);
    }
    if (query->rewards == XO_PM_STEPS) {
        return xo_pm_expected(r, "F");
    }
    if (xo_pm_accept(r, "S")) {
        query->path = XO_PM_RATE;
        return true;
    }
    if (xo_pm_accept(r, "C")) {
        query->path = XO_PM_CUMULATIVE;
        return xo_pm_accept(r, "<=") ? read_steps(&query->most_steps, r)
                                     : xo_pm_refuse(r, first, "a total reward with no <= bound",
                                                    "use C<=k or F goal");
    }
    return xo_pm_is(first, "I")
               ? xo_pm_refuse(r, first, "an instantaneous reward, I=k,", "use C<=k, F goal or S")
               : xo_pm_expected(r, "F, C<= or S");
}

/* Whether this is a bracket that holds all the rest of a path, unlike the first of (a) U (b). */
static bool encloses_path(const xo_pm_token *at) {
    if (!xo_pm_is(at, "(")) {
        return false;
    }
    slong depth = 0;
    do {
        depth += xo_pm_is(at, "(") - xo_pm_is(at, ")");
        at++;
    } while (depth > 0 && at->kind != XO_PM_TOKEN_END && !xo_pm_is(at, ";"));
    return xo_pm_is_among(at, ") ] {");
}

/* A path may stand in brackets, and that of a chance may then be negated. */
static bool read_path(xo_pm_query *query, xo_pm_reader *r, bool is_chance) {
    int brackets = 0;
    bool is_negated = false;
    for (; brackets < XO_MOST_NESTING; brackets++) {
        const xo_pm_token *at = r->cursor.at;
        while (is_chance && xo_pm_is(at, "!")) {
            at++;
        }
        if (!encloses_path(at)) {
            break;
        }
        is_negated ^= (at - r->cursor.at) % 2 == 1;
        r->cursor.at = at + 1;
    }
    bool ok = is_chance ? read_chance_path(query, r) : read_reward_path(query, r);
    for (; ok && brackets > 0; brackets--) {
        ok = xo_pm_expect(r, ")");
    }
    return ok && (!is_negated || negate_path(query, r));
}

static bool read_structure(xo_pm_query *query, xo_pm_reader *r, const xo_pm_token *letter) {
    const slong count = (slong)r->model->rewards.count;
    if (count == 0) {
        return xo_fail_at(r->ctx, letter->span, "the model has no rewards") ||
               xo_cure(r->ctx, "add rewards ... endrewards, or count steps with T=? [ F goal ]");
    }
    if (!xo_pm_accept(r, "{")) {
        return true;
    }
    if (r->cursor.at->kind == XO_PM_TOKEN_QUOTED) {
        const xo_pm_symbol *symbol = xo_pm_find(r, XO_PM_REWARD_NAMES, r->cursor.at->text);
        if (symbol == NULL) {
            return xo_pm_unknown(r, XO_PM_REWARD_NAMES, r->cursor.at);
        }
        r->cursor.at++;
        query->rewards = (slong)symbol->index;
        return xo_pm_expect(r, "}");
    }
    xo_pm_whole number;
    if (!xo_pm_whole_constant(&number, r, XO_PM_INT)) {
        return false;
    }
    if (number.value < 1 || number.value > count) {
        return xo_fail_at(r->ctx, number.span, "the reward structures are numbered from 1 to %ld",
                          (long)count);
    }
    query->rewards = number.value - 1;
    return xo_pm_expect(r, "}");
}

static bool read_question(xo_pm_query *query, xo_pm_reader *r, bool is_chance) {
    if (at_question(r->cursor.at)) {
        r->cursor.at += 2;
        return true;
    }
    xo_pm_term *threshold = NULL;
    if (!xo_pm_accept_relation(&query->relation, r)) {
        return xo_pm_expected(r, "=? or a threshold such as >=0.5");
    }
    if (!xo_pm_constant(&threshold, r, XO_PM_REAL)) {
        return false;
    }
    query->threshold = threshold->value;
    const fmpq *value = threshold->value->fraction;
    return !is_chance || (fmpq_sgn(value) >= 0 && fmpq_cmp_ui(value, 1) <= 0) ||
           xo_fail_at(r->ctx, threshold->node.span, "a threshold on a chance lies from 0 to 1");
}

typedef struct {
    xo_pm_filter kind;
    xo_node *states; /* NULL for all */
} filter_clause;

/* Puts the filter of a property in its place. */
static bool build_filter(xo_pm_term **property, xo_pm_reader *r, filter_clause filter,
                         xo_span span) {
    xo_pm_type needed = XO_PM_REAL;
    xo_pm_type type = (*property)->type;
    switch (filter.kind) {
    case XO_PM_FILTER_COUNT:
        type = XO_PM_INT;
        needed = XO_PM_BOOL;
        break;
    case XO_PM_FILTER_FORALL:
    case XO_PM_FILTER_EXISTS:
        needed = XO_PM_BOOL;
        break;
    case XO_PM_FILTER_FIRST:
    case XO_PM_FILTER_STATE:
        needed = type;
        break;
    case XO_PM_FILTER_AVG:
        type = XO_PM_REAL;
        break;
    default:
        break;
    }
    return xo_pm_check_type(r, *property, needed) &&
           xo_pm_unfolded(property, r, (xo_node){XO_NODE_FILTER, span, .index = filter.kind}, type,
                          &(*property)->node, filter.states);
}

/* The older form, {states}{min}, after its first brace. */
static bool read_braced_filter(filter_clause *filter, xo_pm_reader *r, bool has_threshold) {
    if (!xo_pm_typed(&filter->states, r, XO_PM_BOOL) || !xo_pm_expect(r, "}")) {
        return false;
    }
    bool least = false;
    bool most = false;
    while (xo_pm_accept(r, "{")) {
        if (xo_pm_accept(r, "min")) {
            least = true;
        } else if (xo_pm_accept(r, "max")) {
            most = true;
        } else {
            return xo_pm_expected(r, "min or max");
        }
        if (!xo_pm_expect(r, "}")) {
            return false;
        }
    }
    filter->kind = least && most   ? XO_PM_FILTER_RANGE
                   : least         ? XO_PM_FILTER_MIN
                   : most          ? XO_PM_FILTER_MAX
                   : has_threshold ? XO_PM_FILTER_FORALL
                                   : XO_PM_FILTER_STATE;
    return true;
}

static int read_sense(xo_pm_reader *r, const xo_pm_token *letter) {
    if (letter->span.length > 1) {
        return xo_pm_is_among(letter, "Pmin Rmin Tmin") ? -1 : 1;
    }
    return xo_pm_accept(r, "min") ? -1 : xo_pm_accept(r, "max");
}

static bool read_query(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at++;
    const char letter = first->text[0];
    xo_pm_query query = {XO_PM_STEADY, .most_steps = XO_PM_UNBOUNDED,
                         .rewards = letter == 'T' ? XO_PM_STEPS : 0};
    if (letter == 'R' && !read_structure(&query, r, first)) {
        return false;
    }
    query.sense = read_sense(r, first);
    filter_clause filter = {0};
    if (!read_question(&query, r, letter == 'P' || letter == 'S') || !xo_pm_expect(r, "[") ||
        !(letter == 'S' ? xo_pm_typed(&query.right, r, XO_PM_BOOL)
                        : read_path(&query, r, letter == 'P')) ||
        (xo_pm_accept(r, "{") && !read_braced_filter(&filter, r, query.threshold != NULL)) ||
        !xo_pm_expect(r, "]")) {
        return false;
    }
    const xo_node shape = {XO_NODE_QUERY, xo_pm_since(r, first),
                           .index = (uint32_t)r->model->queries.count};
    *XO_PUSH(r->model->queries) = query;
    return xo_pm_unfolded(out, r, shape, query.threshold != NULL ? XO_PM_BOOL : XO_PM_REAL,
                          query.right, query.left) &&
           (filter.states == NULL || build_filter(out, r, filter, shape.span));
}

static bool read_filter_name(xo_pm_filter *out, xo_pm_reader *r) {
    const xo_pm_token *name = r->cursor.at;
    xo_suggestion suggestion = {.typed = name->text};
    if (xo_pm_is_among(name, "argmin argmax print printall store")) {
        return xo_pm_refuse(r, name, "this filter", "use min, max, range or state");
    }
    for (size_t i = 0; i < XO_COUNT(FILTERS); i++) {
        if (xo_pm_accept(r, FILTERS[i].name)) {
            *out = FILTERS[i].filter;
            return true;
        }
        xo_suggestion_offer(&suggestion, FILTERS[i].name);
    }
    return xo_pm_expected(r, "min, max, count, sum, avg, first, range, forall, exists or state") ||
           (suggestion.best != NULL && xo_cure(r->ctx, "did you mean %s?", suggestion.best));
}

static bool read_filter(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at++;
    filter_clause filter = {0};
    return xo_pm_expect(r, "(") && read_filter_name(&filter.kind, r) && xo_pm_expect(r, ",") &&
           xo_pm_expression(out, r) &&
           (!xo_pm_accept(r, ",") || xo_pm_typed(&filter.states, r, XO_PM_BOOL)) &&
           xo_pm_expect(r, ")") && build_filter(out, r, filter, xo_pm_since(r, first));
}

bool xo_pm_operator(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *at = r->cursor.at;
    if (xo_pm_is(at, "multi")) {
        return xo_pm_refuse(r, at, "a multi-objective query", "ask for one objective at a time");
    }
    if (xo_pm_is_among(at, "E A")) {
        return xo_pm_refuse(r, at, "a path quantifier", "ask with P>0 or P>=1");
    }
    if (xo_pm_is_among(at, "F G X")) {
        return xo_pm_refuse(r, at, "an LTL formula",
                            "use just one of F, G, X, U, W and R inside P [ ]");
    }
    return xo_pm_is(at, "filter") ? read_filter(out, r) : read_query(out, r);
}

/* Files of properties */

static bool at_property_name(const xo_pm_token *at) {
    return at->kind == XO_PM_TOKEN_QUOTED && xo_pm_is(at + 1, ":");
}

static const char *on_one_line(xo_pm_reader *r, const xo_pm_token *first) {
    xo_text text = {0};
    for (const xo_pm_token *token = first; token < r->cursor.at; token++) {
        xo_text_format(&text, "%s%s", token > first && xo_pm_gap_before(token) > 0 ? " " : "",
                       token->text);
    }
    const char *line = xo_sheet_keep(&r->model->code, xo_text_string(&text), text.length);
    xo_text_clear(&text);
    return line;
}

/* Whether a line goes on with the property before it, in which `depth` brackets are open. A line
 * that looks like a new property is one, so that a bracket left open does not swallow the rest. */
static bool continues_property(const xo_pm_token *at, slong depth) {
    static const char OPERATORS[] = "& | => <=> + - * / ^ < <= > >= = != ? :";
    if (xo_pm_is(at, "[") || xo_pm_is_among(at, OPERATORS)) {
        return true;
    }
    if (at_property_name(at)) {
        return false;
    }
    return xo_pm_is_among(at - 1, OPERATORS) ||
           (depth > 0 && (xo_pm_is_among(at - 1, "( [ { , ! F G X U W R") ||
                          !xo_pm_is_among(at, "P Pmin Pmax R Rmin Rmax T Tmin Tmax S filter")));
}

static void skip_property(xo_pm_reader *r) {
    const xo_pm_token *at = r->cursor.at;
    slong depth = 0;
    do {
        depth += xo_pm_is_among(at, "( [ {") - xo_pm_is_among(at, ") ] }");
        at++;
    } while (at->kind != XO_PM_TOKEN_END && !xo_pm_is_among(at, "; const formula label") &&
             (!xo_pm_starts_line(at) || continues_property(at, depth)));
    r->cursor.at = at;
}

bool xo_pm_refuse_property(xo_pm_property *property, xo_pm_reader *r) {
    xo_failure *refusal = XO_ARENA_NEW(&r->model->code.arena, xo_failure, 1);
    *refusal = r->ctx->failure;
    property->refusal = refusal;
    return refusal->status != XO_STOPPED;
}

/* Adds an empty one, for the text that starts at the cursor. */
static bool add_property(xo_pm_property **out, xo_pm_reader *r) {
    *out = XO_PUSH(r->model->properties);
    return r->model->properties.count <= XO_MOST_PRISM_PROPERTIES ||
           xo_fail(r->ctx, XO_LIMIT, "this is past the limit of %d properties",
                   XO_MOST_PRISM_PROPERTIES) ||
           xo_at(r->ctx, r->cursor.at->span);
}

/* Outside brackets, no expression has one operand straight after another, but for P min. */
static bool starts_next_operand(const xo_pm_token *at) {
    return (at[-1].kind != XO_PM_TOKEN_SIGN || xo_pm_is_among(at - 1, ") ]")) &&
           (at->kind != XO_PM_TOKEN_SIGN || xo_pm_is(at, "!")) && !xo_pm_is_among(at, "min max");
}

/* Moves past a definition's semicolon. Where that is missing, the next one may end a property. */
static bool skip_body(xo_pm_reader *r) {
    for (slong depth = 0; !xo_pm_accept(r, ";"); r->cursor.at++) {
        const xo_pm_token *at = r->cursor.at;
        if (at->kind == XO_PM_TOKEN_END || xo_pm_is_among(at, "const formula label") ||
            (depth == 0 && xo_pm_starts_line(at) && starts_next_operand(at))) {
            return xo_pm_expected(r, "a semicolon");
        }
        depth += xo_pm_is_among(at, "( [ {") - xo_pm_is_among(at, ") ] }");
    }
    return true;
}

/* A malformed definition is refused as a property is, and so is each property that uses its name.
 */
static bool note_definition(xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    xo_pm_symbol *named = NULL;
    if (!xo_pm_note_definition(&named, r) || !skip_body(r)) {
        xo_pm_property *property = NULL;
        r->cursor.at = first;
        if (!add_property(&property, r) || !xo_pm_refuse_property(property, r)) {
            return false;
        }
        skip_property(r);
        property->text = on_one_line(r, first);
        if (named != NULL) {
            named->refusal = property->refusal;
        }
    }
    r->tokens.items[first - r->tokens.items].definition_length = (size_t)(r->cursor.at - first);
    return true;
}

bool xo_pm_note_properties(xo_pm_reader *r) {
    size_t open_conditionals = 0; /* whose colon may follow a label */
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        const xo_pm_token *at = r->cursor.at;
        if (xo_pm_is_among(at, "const formula label")) {
            if (!note_definition(r)) {
                return false;
            }
            continue;
        }
        if (open_conditionals == 0 && at_property_name(at) &&
            xo_pm_find(r, XO_PM_PROPERTY_NAMES, at->text) == NULL) {
            xo_pm_symbol *symbol = NULL;
            if (!xo_pm_declare(&symbol, r, XO_PM_PROPERTY_NAMES, at)) {
                return false;
            }
            symbol->body = at + 2;
        } else if (xo_pm_is(at, "?") && !xo_pm_is(at - 1, "=")) {
            open_conditionals++;
        } else if (xo_pm_is(at, ":") && open_conditionals > 0) {
            open_conditionals--;
        } else if (xo_pm_is(at, ";")) {
            open_conditionals = 0;
        }
        r->cursor.at++;
    }
    return true;
}

/* The first pass declared only the first property of each name. */
static bool check_property_name(xo_pm_reader *r, const xo_pm_token *name) {
    xo_pm_symbol *first = xo_pm_find(r, XO_PM_PROPERTY_NAMES, name->text);
    return first == NULL || first->name == name ||
           xo_pm_declare(&first, r, XO_PM_PROPERTY_NAMES, name);
}

static bool read_property(xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    xo_pm_property *property = NULL;
    if (!add_property(&property, r)) {
        return false;
    }
    const bool is_named = at_property_name(first);
    xo_pm_term *term = NULL;
    r->cursor.at += is_named ? 2 : 0;
    if ((!is_named || check_property_name(r, first)) && xo_pm_expression(&term, r) &&
        xo_pm_check_property_end(r)) {
        property->root = &term->node;
        property->type = term->type;
    } else {
        r->cursor.at = first;
        skip_property(r);
        if (r->ctx->failure.status == XO_INVALID) {
            xo_pm_check_tokens(r, first, r->cursor.at); /* a stray token is the likelier cause */
        }
        if (!xo_pm_refuse_property(property, r)) {
            return false;
        }
    }
    property->text = is_named ? xo_pm_unquoted(r, first) : on_one_line(r, first);
    return true;
}

bool xo_pm_read_properties(xo_pm_reader *r) {
    while (r->cursor.at->kind != XO_PM_TOKEN_END) {
        if (r->cursor.at->definition_length > 0) {
            r->cursor.at += r->cursor.at->definition_length;
        } else if (!xo_pm_accept(r, ";") && !read_property(r)) {
            return false;
        }
    }
    return true;
}
