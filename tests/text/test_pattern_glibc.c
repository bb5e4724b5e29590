/* Random patterns, against glibc's fnmatch(). */
#include "os/text.h"
#include "support/support.h"

#include <fnmatch.h>
#include <string.h>

typedef struct sample {
    char text[KILN_LONGEST_PATTERN + 1];
    size_t size;
} sample;

static void add(sample *out, const char *piece)
{
    memcpy(out->text + out->size, piece, strlen(piece) + 1);
    out->size += strlen(piece);
}

static void add_sequence(sample *out, test_random *random, size_t depth);

static void add_group(sample *out, test_random *random, size_t depth)
{
    add(out, random_below(random, 2) ? "@(" : "?(");
    add_sequence(out, random, depth + 1);
    for (size_t more = random_below(random, 3); more > 0 && out->size < 180; more--) {
        add(out, "|");
        add_sequence(out, random, depth + 1);
    }
    add(out, ")");
}

/* glibc misses some matches where a group follows a *, so a letter comes between them. */
static void add_sequence(sample *out, test_random *random, size_t depth)
{
    static const char *const pieces[] = {"a",     "b",     "/",    "ab",       "*a", "*[ab]",
                                         "[a-b]", "[-/|]", "[)*]", "@(/|a*)b", "|",  ")"};
    for (size_t left = random_below(random, 4); left > 0 && out->size < 180; left--)
        if (depth < 3 && random_below(random, 3) == 0)
            add_group(out, random, depth);
        else
            add(out, pieces[random_below(random, depth ? 10 : 12)]);
    if (!depth && random_below(random, 4) == 0)
        add(out, "*");
}

static void random_patterns_match_as_in_glibc(void **state)
{
    (void)state;
    enum { PATTERNS = 5000, TEXTS = 20 };
    test_random random = {1};
    size_t matches = 0;
    for (size_t i = 0; i < PATTERNS; i++) {
        sample pattern = {"", 0};
        add_sequence(&pattern, &random, 0);
        for (size_t j = 0; j < TEXTS; j++) {
            char text[8] = "";
            for (size_t size = random_below(&random, sizeof text); size > 0; size--)
                text[size - 1] = "aaaabbb/|)"[random_below(&random, 10)];
            const bool is_match = fnmatch(pattern.text, text, FNM_EXTMATCH) == 0;
            if (kiln_matches_pattern(pattern.text, text) != is_match)
                fail_msg("\"%s\" on \"%s\" should give %d", pattern.text, text, is_match);
            matches += is_match;
        }
    }
    assert_in_range(matches, PATTERNS * TEXTS / 10, PATTERNS * TEXTS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_patterns_match_as_in_glibc)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
