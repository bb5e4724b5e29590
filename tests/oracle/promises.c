/* The numbers are those of the list in the header. */
#include "oracle/promises.h"

#include <unistd.h>

static void add_option(bare_input *input, const char *option)
{
    assert_true(input->option_count < COUNT(input->options));
    input->options[input->option_count++] = option;
}

/* 1 */
static void add_search_path(bare_input *input, const scene *now)
{
    for (size_t i = 0; i < now->include_dir_count; i++) {
        const char *path = now->include_dirs[i].path;
        add_option(input, *path == '/' ? format("-I%s", path)
                                       : format("-I%s/%s", project_path(now), path));
    }
    if (now->root)
        add_option(input, format("-I%s", project_path(now)));
}

/* 2. Programs subtract MAIN_LEVEL from the include level. */
static const char *text_for(const scene *now, const char *file)
{
    if (!file)
        return now->projects[now->project].main;
    return format("#define MAIN_LEVEL 1\n#include \"%s/%s\"\n", project_path(now), file);
}

/* 4 */
static bool is_in_force(const scene *now, const define *which)
{
    const size_t length = strcspn(which->name, "(");
    for (const define *later = which + 1; later < now->defines + MOST_DEFINES; later++)
        if (strcspn(later->name, "(") == length && strncmp(later->name, which->name, length) == 0)
            return false;
    return which->value != NULL;
}

/* 5 and 7. Drivers split options at spaces and commas, and disagree on quotes. */
static bool fits_in_option(const compiler *with, const define *which)
{
    return !strpbrk(which->value, with->keeps_single_quotes ? " ,\"" : " ,\"'") &&
           strcmp(which->name, "x") != 0;
}

bare_input bare_input_for(const compiler *with, const scene *now)
{
    bare_input input = {.source = ""};
    add_search_path(&input, now);
    for (const define *each = now->defines; each < now->defines + MOST_DEFINES; each++) {
        if (!is_in_force(now, each))
            continue;
        if (fits_in_option(with, each))
            add_option(&input, format("-D%s=%s", each->name, each->value));
        else
            input.source = format("%s#define %s %s\n", input.source, each->name, each->value);
    }
    if (now->projects[now->project].part)
        input.part = format("%s#line 1\n%s", input.source, text_for(now, PART_NAME));
    input.source = format("%s#line 1\n%s", input.source, text_for(now, now->file));
    return input;
}

/* 3 and 6 */
const char *bare_outcome(const compiler *with, const scene *now, bool compiler_searches,
                         const char **log)
{
    const bare_input input = bare_input_for(with, now);
    const char *empty = scratch_path("empty/empty");
    make_directory(empty);
    enter_scene(now);
    assert_int_equal(
        chdir(compiler_searches && with->searches_working_directory ? now->directory : empty), 0);
    const char *outcome = with->build_bare(&input, log);
    assert_int_equal(chdir(now->directory), 0);
    return outcome;
}

/* 6 */
bool reads_files_at_request(bool is_uncacheable)
{
    return !is_uncacheable;
}
