#include "layer/served.h"

static size_t device_index;
static bool is_pocl;

void choose_real_device(void)
{
    const test_device device = open_real_device();
    const cl_device_id *all = all_devices();
    while (all[device_index] != device.id)
        device_index++;
    is_pocl = platform_is(device, "Portable Computing Language");
    close_device(device);
    /* A hit in these drivers' own caches has no log, so a run would differ from the one before. */
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("NEO_CACHE_PERSISTENT", "0", 1);
}

bool is_on_pocl(void)
{
    return is_pocl;
}

static test_process run_after(const char *const *command, const char *const *words)
{
    const char *argv[16] = {0};
    size_t count = 0;
    const char *const *const parts[] = {command, WORDS(TRANSCRIPT, format("%zu", device_index)),
                                        words};
    for (size_t i = 0; i < COUNT(parts); i++)
        for (const char *const *word = parts[i]; *word && count + 1 < COUNT(argv); word++)
            argv[count++] = *word;
    return expect(0, finish_program(start_program(argv)));
}

test_process run_alone(const char *const *words)
{
    return run_after(WORDS(NULL), words);
}

test_process run_served(const char *option, const char *const *words)
{
    return run_after(
        WORDS(CLKILN_EXECUTABLE, "run", "--report", scratch_path("report.json"), option), words);
}

json_t *latest_report(void)
{
    return json_file(scratch_path("report.json"));
}

size_t count_origins(const char *origin)
{
    json_t *programs = at(latest_report(), "programs");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(programs); i++) {
        json_t *each = json_array_get(programs, i);
        count += json_is_true(at(each, "ok")) && strcmp(text_at(each, "origin"), origin) == 0;
    }
    return count;
}

void assert_same_transcript(const char *title, const char *alone, const char *served)
{
    assert_contains(alone, "release the context: 0\n");
    if (strcmp(alone, served) == 0)
        return;
    write_file("alone", alone);
    write_file("served", served);
    fputs(RUN("sh", "-c", "diff -a -U 6 alone served | head -n 120").out, stderr);
    fail_msg("%s differs from the program alone", title);
}
