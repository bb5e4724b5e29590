/* Which build options each driver takes. */
#include "fake_icd/fake.h"

#include "os/text.h"

static const char standard[] =
    "-D* -I* -w -Werror -cl-single-precision-constant -cl-denorms-are-zero "
    "-cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable -cl-strict-aliasing -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math "
    "-cl-kernel-arg-info -cl-uniform-work-group-size";

bool matches_any(const char *patterns, const char *word)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        char pattern[64];
        length = strcspn(patterns, " ");
        /* The benchmark counts this driver's time as clkiln's, so most patterns end here. */
        if (strncmp(patterns, word, strcspn(patterns, "*?[ ")) != 0)
            continue;
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (kiln_matches_pattern(pattern, word))
            return true;
    }
    return false;
}

bool names_c_1(const char *options)
{
    return !strstr(options, "-cl-std=") || strstr(options, "-cl-std=CL1");
}

void blank_word(char *options, const char *word)
{
    const size_t size = strlen(word);
    for (char *at = options; (at = strstr(at, word)); at++)
        if ((at == options || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            memset(at, ' ', size);
}

static bool accepts_word(const fake_model *model, const char *word)
{
    if (kiln_matches_pattern("-cl-std=CL[1-3].[0-2]", word)) {
        const char *digits = word + strlen("-cl-std=CL");
        return (cl_uint)((digits[0] - '0') * 100 + (digits[2] - '0') * 10) <= model->c_version;
    }
    /* Old rusticl lacks it. */
    if (model->c_version >= 310 && strcmp(word, "-g") == 0)
        return true;
    return matches_any(standard, word) || matches_any(model->platform->options, word);
}

bool accepts_options(const fake_model *model, const char *options, builder *log)
{
    unsigned quirks = model->platform->quirks;
    if (((quirks & NO_DOUBLE_SPACE) && strstr(options, "  ")) ||
        ((quirks & FRAIL_OPTIONS) && strchr(options, '"')))
        return false;
    const bool is_c_1_2 = !strstr(options, "-cl-std=") || strstr(options, "-cl-std=CL1.2");
    if ((quirks & ROCM_RULES) && is_c_1_2 && strstr(options, "-cl-uniform-work-group-size"))
        return false;
    char *copy = copy_whole(options);
    bool ok = true;
    for (char *rest = copy, *word; ok && (word = next_word(&rest, " "));) {
        ok = accepts_word(model, word);
        if (ok && matches_any("-[DIU]", word))
            ok = next_word(&rest, " ") != NULL;
        if (!ok && (quirks & FRAIL_OPTIONS) && strcmp(word, "-D") == 0)
            kiln_end_abruptly(KILN_STATUS_CRASHED);
        if (!ok)
            add_format(log, "Invalid build option: %s\n", word);
    }
    free(copy);
    return ok;
}
