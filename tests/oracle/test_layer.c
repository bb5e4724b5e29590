/* Under `clkiln run`, a program gets the values, the error code and the log that it gets alone.
 * Nothing is adjusted: both runs have the same source, options and working directory. */
#include "layer/served.h"
#include "oracle/promises.h"
#include "oracle/rounds.h"

#include <unistd.h>

/* A directory under the working directory is named relative to it. */
static const char *const *words_for(const bare_input *input)
{
    const char *inside = format("-I%s/", (const char *)keep(getcwd(NULL, 0)));
    const char *options = "";
    for (size_t i = 0; i < input->option_count; i++) {
        const char *option = input->options[i];
        if (strncmp(option, inside, strlen(inside)) == 0)
            option = format("-I%s%s", i % 2 ? " " : "", option + strlen(inside));
        options = format("%s%s%s", options, i ? " " : "", option);
    }
    /* The rounds set it for the library's routes. */
    unsetenv("CLKILN_BUILD_OPTIONS");
    const char *const words[] = {"given_source", input->source, options, "observe", NULL};
    return memcpy(keep(malloc(sizeof words)), words, sizeof words);
}

static const char *outcome_of(const char *transcript)
{
    return format("%s%s", strstr(transcript, "\nobserved ") ? "" : DOES_NOT_COMPILE, transcript);
}

static const char *build_bare(const bare_input *input, const char **log)
{
    *log = run_alone(words_for(input)).out;
    return outcome_of(*log);
}

static result serve(const trial *given, const char *option)
{
    const bare_input input = bare_input_for(given->with, given->now);
    setenv("CLKILN_CACHE_DIR", given->cache, 1);
    const char *outcome = outcome_of(run_served(option, words_for(&input)).out);
    unsetenv("CLKILN_CACHE_DIR");
    const char *origin = of_each_program(latest_report(), "origin");
    return (result){.outcome = outcome,
                    .remarks = of_each_program(latest_report(), "reason"),
                    .is_hit = strcmp(origin, "cache") == 0,
                    .is_uncacheable = strcmp(origin, "driver") == 0};
}

static result plain(const trial *given)
{
    return serve(given, NULL);
}

static result warming(const trial *given)
{
    return serve(given, "--warm");
}

static const route routes[] = {
    {"a cold run", plain, "layer", MAY_HIT, FIRST | EDITED},
    {"warming", warming, "layer", MAY_HIT, FIRST | EDITED},
    {"a warm run", plain, "layer", MUST_HIT, FIRST | EDITED | RESTORED},
    {0},
};

int main(void)
{
    need_results();
    use_real_driver();
    choose_real_device();
    const test_device device = open_real_device();
    compiler with = open_opencl(device);
    close_device(device);
    with.build_bare = build_bare;
    with.is_verbatim = true;
    return run_rounds(&(const plan){
               .test_name = "oracle-layer", .with = with, .routes = routes, .edits = 1}) != 0;
}
