/* Every link in the manual leads to a file and a heading, and every page that is named exists. */
#include "exact/containers.h"
#include "tests/support/test.h"

#include <ctype.h>
#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int checked;
    xo_text broken; /* a line for each */
} findings;

typedef void (*file_check)(findings *found, const char *path, const char *text);

/* For xo_free. */
static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot read %s", path);
    xo_text text = {0};
    char block[BUFSIZ];
    for (size_t length = 0; (length = fread(block, 1, sizeof block, file)) > 0;) {
        xo_text_append(&text, block, length);
    }
    fclose(file);
    return xo_text_take(&text);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void check_folder(findings *found, const char *folder, const char *ending,
                         file_check check) {
    DIR *entries = opendir(folder);
    ck_assert_ptr_nonnull(entries);
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        const char *name = entry->d_name;
        if (*name == '.' || strncmp(name, "build", strlen("build")) == 0 ||
            strcmp(name, "node_modules") == 0) {
            continue;
        }
        xo_text path = {0};
        xo_text_format(&path, "%s/%s", folder, name);
        struct stat status;
        ck_assert_int_eq(lstat(path.bytes, &status), 0);
        if (S_ISDIR(status.st_mode)) {
            check_folder(found, path.bytes, ending, check);
        } else if (ends_with(name, ending)) {
            char *text = read_file(path.bytes);
            check(found, path.bytes, text);
            xo_free(text);
        }
        xo_text_clear(&path);
    }
    closedir(entries);
}

/* The next line that is not in a fenced block, or the end of the text. */
static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    line += *line == '\n';
    const char *close = strncmp(line, "```", 3) == 0 ? strstr(line, "\n```") : NULL;
    return close ? next_line(close + 1) : line;
}

/* A heading's anchor is in lower case, with hyphens for spaces and no other punctuation. */
static bool has_anchor(const char *text, const char *anchor) {
    bool found = false;
    for (const char *line = text; *line && !found; line = next_line(line)) {
        xo_text slug = {0};
        for (const char *at = line + strspn(line, "# "); *line == '#' && *at && *at != '\n'; at++) {
            const unsigned char byte = (unsigned char)*at;
            if (!isascii(byte) || isalnum(byte) || strchr(" -_", byte)) {
                xo_text_format(&slug, "%c", byte == ' ' ? '-' : tolower(byte));
            }
        }
        found = *line == '#' && strcmp(xo_text_string(&slug), anchor) == 0;
        xo_text_clear(&slug);
    }
    return found;
}

static bool leads_somewhere(const char *page, const char *link) {
    const int length = (int)strcspn(link, "#");
    const size_t kept = length > 0 ? (size_t)(strrchr(page, '/') + 1 - page) : strlen(page);
    xo_text target = {0};
    xo_text_format(&target, "%.*s%.*s", (int)kept, page, length, link);
    bool leads = access(target.bytes, F_OK) == 0;
    if (leads && link[length]) {
        char *text = read_file(target.bytes);
        leads = has_anchor(text, link + length + 1);
        xo_free(text);
    }
    xo_text_clear(&target);
    return leads;
}

static void record(findings *found, bool sound, const char *path, const char *target) {
    found->checked++;
    if (!sound) {
        xo_text_format(&found->broken, "%s: %s\n", path, target);
    }
}

static void check_links(findings *found, const char *page, const char *text) {
    for (const char *line = text; *line; line = next_line(line)) {
        bool in_code = false;
        for (const char *at = line; *at && *at != '\n'; at++) {
            in_code ^= *at == '`';
            if (!in_code && strncmp(at, "](", 2) == 0) {
                char *link = xo_string_slice(at + 2, strcspn(at + 2, ")"));
                record(found, strstr(link, "://") || leads_somewhere(page, link), page, link);
                xo_free(link);
            }
        }
    }
}

static void check_named_pages(findings *found, const char *path, const char *text) {
    for (const char *at = strstr(text, "docs/"); at; at = strstr(at + 1, "docs/")) {
        const size_t stem = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789/-_");
        if (strncmp(at + stem, ".md", strlen(".md")) == 0) {
            char *page = xo_string_slice(at, stem + strlen(".md"));
            record(found, leads_somewhere(XO_SOURCE_DIR "/", page), path, page);
            xo_free(page);
        }
    }
}

static void assert_sound(findings *found, int least) {
    ck_assert_msg(found->broken.length == 0, "these lead nowhere:\n%.3000s", found->broken.bytes);
    ck_assert_int_ge(found->checked, least);
}

TEST(a_missing_page_or_heading_is_found) {
    findings found = {0};
    check_links(&found, XO_SOURCE_DIR "/README.md",
                "[a](#manual) [b](#no-such) [c](LICENSE) [d](none.md) `x[0](y)`\n"
                "```\n[e](fenced.md)\n```\n");
    ck_assert_int_eq(found.checked, 4);
    ck_assert_str_eq(found.broken.bytes,
                     XO_SOURCE_DIR "/README.md: #no-such\n" XO_SOURCE_DIR "/README.md: none.md\n");
    xo_text_clear(&found.broken);
}

TEST(every_link_in_the_manual_leads_somewhere) {
    findings found = {0};
    check_folder(&found, XO_SOURCE_DIR, ".md", check_links);
    assert_sound(&found, 200);
}

TEST(every_page_that_the_source_names_exists) {
    static const char *const endings[] = {".c", ".h", ".odds", ".bash", ".cmake", ".md", ".1"};
    findings found = {0};
    for (size_t i = 0; i < XO_COUNT(endings); i++) {
        check_folder(&found, XO_SOURCE_DIR, endings[i], check_named_pages);
    }
    assert_sound(&found, 50);
}
