#include "support/fake.h"

const char *model_of(cl_device_id device)
{
    char model[32] = "";
    assert_int_equal(clGetDeviceInfo(device, FAKE_DEVICE_MODEL, sizeof model, model, NULL), 0);
    return format("%s", model);
}

cl_device_id find_fake_device(const char *model, size_t copy)
{
    for (cl_device_id *device = all_devices(); *device; device++)
        if (strcmp(model_of(*device), model) == 0 && copy-- == 0)
            return *device;
    fail_msg("the fake driver has no such %s", model);
    return NULL;
}

test_device open_fake_device(const char *model)
{
    return open_device(find_fake_device(model, 0));
}

static const char *program_text(cl_program program, cl_program_info name)
{
    size_t size = 0;
    assert_int_equal(clGetProgramInfo(program, name, 0, NULL, &size), CL_SUCCESS);
    char *text = keep(malloc(size));
    assert_int_equal(clGetProgramInfo(program, name, size, text, NULL), CL_SUCCESS);
    return text;
}

const char *compiled_text(cl_program program)
{
    return program_text(program, FAKE_PROGRAM_TEXT);
}

const char *compiled_options(cl_program program)
{
    return program_text(program, FAKE_PROGRAM_OPTIONS);
}

static size_t driver_tally(cl_platform_info name)
{
    cl_platform_id platform = NULL;
    size_t tally = 0;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetPlatformInfo(platform, name, sizeof tally, &tally, NULL), CL_SUCCESS);
    return tally;
}

size_t live_fake_objects(void)
{
    return driver_tally(FAKE_PLATFORM_LIVE_OBJECTS);
}

size_t failed_fake_calls(void)
{
    return driver_tally(FAKE_PLATFORM_FAILED_CALLS);
}

void start_journal(void)
{
    const char *path = scratch_path("../journal");
    write_file(path, "");
    set_variable("FAKE_ICD_JOURNAL", path);
}

static size_t search_journal(const char *event, const char *part, journal_entry *last)
{
    size_t count = 0;
    char *rest = read_file(scratch_path("../journal"), NULL);
    /* A last line with no end is still being written. */
    for (char *line = cut_at(&rest, '\n'); rest; line = cut_at(&rest, '\n')) {
        for (char *at = line; (at = strchr(at, FAKE_NEWLINE));)
            *at = '\n';
        const char *fields[4];
        for (size_t i = 0; i < COUNT(fields); i++)
            fields[i] = cut_at(&line, '\t');
        if (line && strcmp(fields[1], event) == 0 && strstr(line, part)) {
            *last = (journal_entry){(int)strtol(fields[0], NULL, 10), fields[2], fields[3], line};
            count++;
        }
    }
    return count;
}

size_t journal_count(const char *event, const char *part)
{
    journal_entry last;
    return search_journal(event, part, &last);
}

journal_entry journal_last(const char *event, const char *part)
{
    journal_entry last = {0};
    if (search_journal(event, part, &last) == 0)
        fail_msg("the journal has no %s of \"%s\"", event, part);
    return last;
}
