#include "tests/support/program.h"

#define WITH(files_made, ...)                                                                      \
    run_program((program_call){.arguments = WORDS(__VA_ARGS__, "--format", "json"),                \
                               .files = (files_made)})

static void assert_told(program_run run, const char *words) {
    assert_exit(run, 2);
    assert_has(run.err, words);
}

TEST(a_table_is_read_the_same_however_it_is_saved) {
    static const char *const tables[] = {
        "Prices, by method, in yen, for 2024\nmethod,success,cost\nplain,30%,2.5\nsky,50%,1022.5\n",
        "Prices;;\r\nCost [yen];METHOD;Success (%)\r\n2,5;plain;30\r\n\r\n1.022,5;sky;50\r\n",
        "Prices, 2024\n| Method | Success | Cost |\n|-|-|-|\n| plain | 0.3 | $2.5 |\n| sky | 1/2 | "
        "$1,022.5 |\n",
    };
    const char *sheet = "t = read(\"t.csv\")\n"
                        "claim t[\"success\"] == [3/10, 1/2]\n"
                        "claim read(\"t.csv\", \"Method\") == [\"plain\", \"sky\"]\n"
                        "claim sum(r[\"cost\"] / r[\"success\"] for r in t) == 25/3 + 2045\n";
    for (size_t i = 0; i < XO_COUNT(tables); i++) {
        const program_run run = WITH(WORDS("t.csv", tables[i], "s.odds", sheet), "run", "s.odds");
        assert_exit(run, 0);
    }
}

TEST(a_column_that_cannot_be_read_fails_only_when_it_is_used) {
    const char *const *files = WORDS("t.csv", "level;cost;rate\n1;1,234;\n2;5;7\n");
    assert_json(WITH(files, "eval", "sum(read(\"t.csv\", \"level\"))"), "/results/0/exact", "3");
    assert_told(WITH(files, "eval", "read(\"t.csv\", \"cost\")"), "t.csv:2");
    assert_told(WITH(files, "eval", "read(\"t.csv\", \"rate\")"), "empty");
    assert_told(WITH(files, "eval", "read(\"t.csv\", \"levle\")"), "did you mean 'level'");
}

TEST(a_table_past_the_limit_of_columns_is_refused) {
    xo_text table = {0};
    for (int i = 0; i < 2 * (XO_MOST_COLUMNS + 1); i++) {
        xo_text_add(&table, i < XO_MOST_COLUMNS ? "a," : i == XO_MOST_COLUMNS ? "a\n" : "1,");
    }
    const program_run run = WITH(WORDS("t.csv", table.bytes), "eval", "read(\"t.csv\")");
    assert_exit(run, 3);
    assert_has(run.out, "limit of 10000 columns");
    xo_text_clear(&table);
}

TEST(a_remembered_call_tells_tables_with_the_same_cells_apart) {
    const char *sheet = "f(t) = sum(t[\"a\"][0] for k in 1..100)\n"
                        "claim f(read(\"x.csv\")) == 100 and f(read(\"y.csv\")) == 200\n";
    const program_run run =
        WITH(WORDS("x.csv", "a,b\n1,2\n", "y.csv", "b,a\n1,2\n", "s.odds", sheet), "run", "s.odds");
    assert_exit(run, 0);
}

TEST(an_included_sheet_lends_its_names_once_and_not_its_output) {
    const char *const *files =
        WORDS("a.odds", "include \"b.odds\"\ninclude \"./c.odds\"\nshow q\n", "b.odds",
              "include \"c.odds\"\nq = 2 * p\n", "c.odds", "p = 3\nclaim p ~ 4\n");
    const program_run run = WITH(files, "run", "a.odds", "--set", "p = 5");
    assert_exit(run, 0);
    assert_json(run, "/results/0/exact", "10");
}

TEST(faults_of_includes_name_their_files) {
    const char *sheet = "include \"b.odds\"\np = 1\n";
    assert_told(WITH(WORDS("a.odds", sheet), "run", "a.odds"), "cannot read b.odds");
    assert_told(WITH(WORDS("a.odds", sheet, "b.odds", "p = 2"), "run", "a.odds"),
                "line 1 of b.odds");
    assert_told(WITH(WORDS("a.odds", sheet, "b.odds", "\nq = z"), "run", "a.odds"), "b.odds:2");
    assert_told(WITH(WORDS("a.odds", sheet, "b.odds", "include \"a.odds\""), "run", "a.odds"),
                "circle");
}

TEST(an_audit_does_not_pass_over_a_column_for_a_definition) {
    const char *const *files =
        WORDS("t.csv", "p,wait\n0.5,2\n", "m.odds", "p = 1/6\nw = 1 / p\nf(p) = 1 / p\n");
    assert_told(WITH(files, "audit", "t.csv", "--sheet", "m.odds", "--check", "wait = w"),
                "the table's p");
    assert_exit(WITH(files, "audit", "t.csv", "--sheet", "m.odds", "--check", "wait = f(p)"), 0);
}

TEST(an_audit_gives_each_cell_its_verdict) {
    /* 2/3 and 200/3, then 1/3 and 100/3, then 1/8 and 100/8. */
    const program_run run = WITH(
        WORDS("t.csv",
              "Title\nA;B (balls);The ratio;Share (%)\n2;3;0,66;66,0\n\n1;3;0,33;35\n1;8;-;12,5\n"),
        "audit", "t.csv", "--check", "the ratio = a / b", "--check", "share = the_ratio");
    assert_exit(run, 1);
    assert_json(run, "/claims/0/verdict", "truncated");
    assert_json(run, "/claims/1/verdict", "carried");
    assert_json(run, "/claims/2/verdict", "holds");
    assert_json(run, "/claims/3/verdict", "wrong");
    assert_json(run, "/claims/3/line", "5");
    assert_json(run, "/claims/4/verdict", "holds");
    assert_json(run, "/claims/5", "missing");
}

TEST(a_heading_gives_an_audited_figure_its_unit) {
    static const char *const rows[][2] = {
        {"n,a (×10^-3)\n0.005,5\n", "5e-3"},    {"n,a (k)\n5100,5.0 ± 0.2\n", "5.0e3 ± 0.2e3"},
        {"n,a (k)\n5000,5 yen\n", "5e3 yen"},   {"n,a (k)\n5000000,5M\n", "5M"},
        {"n,a (%)\n0.3,30程度\n", "30%程度"},   {"n,a (%)\n0.31,30 +/- 2\n", "30% +/- 2"},
        {"n,a (%)\n0.05,1 in 20\n", "1 in 20"}, {"n,a (‰)\n0.003,3\n", "3‰"},
        {"n,a (for 50%)\n200,200\n", "200"},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        const program_run run =
            WITH(WORDS("t.csv", rows[i][0]), "audit", "t.csv", "--check", "a=n");
        assert_json(run, "/claims/0/printed", rows[i][1]);
        assert_json(run, "/claims/0/verdict", "holds");
    }
    assert_told(WITH(WORDS("t.csv", "n,a (k)\n1,1/3\n"), "audit", "t.csv", "--check", "a=n"),
                "scale of its heading");
    assert_json(WITH(WORDS("t.csv", "k,P(k)\n1,0.5\n"), "eval", "read(\"t.csv\")[0][1]"),
                "/results/0/exact", "1/2");
}

static program_run audit(const char *table, const char *check) {
    return WITH(WORDS("t.csv", table), "audit", "t.csv", "--check", check);
}

TEST(a_total_gets_a_verdict) {
    static const char *const rows[][4] = {
        {"k,n,y\na,1,100\nb,3,300\nTotal,4,900\n", "y = 100 * n", "wrong", "y (Total)"},
        {"k,n,y\na,1,100\nb,3,300\nAverage,,200\n", "y = 100 * n", "holds", "y (Average)"},
        {"k,n,y\na,1,100\nb,3,300\nAverage,,201\n", "y = 100 * n", "wrong", "y (Average)"},
        /* The roots add up to 1.41421 + 2.23607 = 3.65028, and the root of 7 is 2.64575. */
        {"k,n,y\na,2,1.4\nb,5,2.2\nTotal,7,3.7\n", "y = sqrt(n)", "holds", "y (Total)"},
        {"k,n,y\na,2,1.4\nb,5,2.2\nTotal,7,3.60\n", "y = sqrt(n)", "holds",
         "y (Total), from the printed figures"},
        {"k,n,y\na,2,1.4\nb,5,2.2\nTotal,7,2.6\n", "y = sqrt(n)", "holds",
         "y (Total), by the formula"},
        {"k,n,y\na,2,1.4\nb,5,2.2\nTotal,,2.6\n", "y = sqrt(n)", "wrong", "y (Total)"},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        const program_run run = audit(rows[i][0], rows[i][1]);
        assert_json(run, "/claims/2/verdict", rows[i][2]);
        assert_json(run, "/claims/2/expression", rows[i][3]);
        assert_json(run, "/results/0", "missing");
    }
}

TEST(an_audit_says_what_it_leaves_unchecked) {
    const program_run run =
        audit("Prices of 2024\nk,n,y,z,note\na,1,2,5,x\n## b,1,9,5\nTotal: 1\n", "y = 2 * n");
    assert_exit(run, 0);
    assert_json(run, "/results/0/name", "columns not checked");
    assert_json(run, "/results/0/text", "'z'");
    assert_json(run, "/results/1/text", "1, 4, 5");
    assert_told(audit("k,n,y\n# of hits,5,999\nb,3,6\n", "y = 2 * n"), "note or data");
    assert_told(audit("a,5,999\nk,n,y\nb,3,6\n", "y = 2 * n"), "above the header");
    assert_told(audit("n,y\n5m,5\n", "y = n"), "unit or a scale");
}

TEST(a_table_keeps_its_first_row_and_the_scale_in_a_name) {
    static const char *const rows[][2] = {
        {"k,v in thousands\na,5\n", "5000"}, {"k,Cost $M\na,5\n", "5000000"},
        {"k,賞金万円\na,5\n", "50000"},      {"k,spins per 1k\na,5\n", "5"},
        {"k,1000円あたり\na,5\n", "5"},      {"k,Team B\na,5\n", "5"},
        {"k,2023,2024\na,5,6\n", "5"},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        assert_json(WITH(WORDS("t.csv", rows[i][0]), "eval", "read(\"t.csv\")[0][1]"),
                    "/results/0/exact", rows[i][1]);
    }
    assert_json(WITH(WORDS("t.csv", "k,v,w\na,,(none)\nb,5,x\n"), "eval", "len(read(\"t.csv\"))"),
                "/results/0/exact", "2");
    assert_told(WITH(WORDS("t.csv", "a,1\nb,2\n"), "eval", "read(\"t.csv\")"), "no header");
    assert_told(WITH(WORDS("t.csv", "k,k回\na,2\n"), "eval", "read(\"t.csv\", \"k回\")"),
                "ambiguous");
}

TEST(a_two_way_table_is_audited_against_a_model) {
    const program_run run = WITH(WORDS("t.csv", "Hits\n,50%,10%\n1,0.50,0.10\n2,0.75,0.20\n",
                                       "m.odds", "hit(n, p) = 1 - (1 - p)^n\nclaim false\n"),
                                 "audit", "t.csv", "--sheet", "m.odds", "--down", "n", "--across",
                                 "p", "--check", "hit = hit(n, p)");
    assert_json(run, "/claims/0/verdict", "holds");
    assert_json(run, "/claims/2/verdict", "holds");
    assert_json(run, "/claims/3/verdict", "wrong");
    assert_json(run, "/claims/4", "missing");
}

TEST(stacks_that_may_be_cut_or_missing_are_refused) {
    assert_told(WITH(WORDS("s.csv", "name,stack,bounty\nAnn,12,500\nBob,8,250\n"), "icm",
                     "--stacks", "s.csv", "--payouts", "70"),
                "one number or two");
    assert_told(WITH(WORDS("s.csv", "Ann\nBob,3000\nCy,2000\n"), "icm", "--stacks", "s.csv",
                     "--payouts", "70"),
                "no amount");
}
