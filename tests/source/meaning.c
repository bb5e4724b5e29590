#include "source/meaning.h"

#include "support/tool.h"

bench open_bench(void)
{
    set_variable("FAKE_ICD_CPP", "1");
    /* With no folder after the last, GCC takes __has_include_next there for an error. */
    set_variable("C_INCLUDE_PATH", format("%s", get_variable(kiln_home_variable)));
    const bench opened = {.device = open_fake_device("amd"), .kiln = clkiln_open(NULL, NULL)};
    assert_non_null(opened.kiln);
    return opened;
}

void close_bench(bench *opened)
{
    clkiln_report_free(opened->report);
    clkiln_close(opened->kiln);
    close_device(opened->device);
    assert_no_temporary_files();
}

static const char *without_blanks(const char *text)
{
    char *tokens = copy_text(text);
    char *out = tokens;
    for (; *text; text++)
        if (!strchr(" \t\n", *text))
            *out++ = *text;
    *out = '\0';
    return tokens;
}

const char *meaning_to_clkiln(bench *on, const clkiln_request *request)
{
    clkiln_report_free(on->report);
    cl_program program =
        clkiln_build(on->kiln, on->device.context, on->device.id, request, &on->report);
    if (!program)
        return on->report->error.status == CLKILN_ERROR_COMPILE ? NO_PROGRAM
                                                                : on->report->error.message;
    const char *after_token = strchr(strstr(compiled_text(program), "clkiln_key_"), ';') + 1;
    clReleaseProgram(program);
    return without_blanks(after_token);
}

bool was_pinned(const bench *on)
{
    return !strstr(on->report->reason, "unpinned");
}

bool was_hit(const bench *on)
{
    return on->report->origin == CLKILN_ORIGIN_CACHE;
}

const char *meaning_to_cpp(const char *root, const char *file, const char *const *options)
{
    const char *argv[32] = {"cpp", "-P", "-undef", "-nostdinc", "-w", "-xc"};
    size_t count = 6;
    for (; *options; options++)
        argv[count++] = (*options)[1] == 'I' ? format("-I%s/%s", root, *options + 2) : *options;
    argv[count++] = format("-I%s", root);
    argv[count] = format("%s/%s", root, file);
    const test_process cpp = run_tool(argv);
    return cpp.status == 0 ? without_blanks(cpp.out) : NO_PROGRAM;
}

const char *option_string(const char *const *options)
{
    const char *joined = "";
    for (; *options; options++)
        joined = format("%s '%s'", joined, *options);
    return joined;
}
