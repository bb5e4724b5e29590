#include "base/environment.h"

#include "base/driver_variables.h"
#include "base/files.h"
#include "base/journal_format.h"
#include "os/cause.h"
#include "os/environment.h"
#include "os/real.h"
#include "os/text.h"
#include "os/vendor_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 4096 };

typedef struct reader {
    kiln_environment *environment;
    kiln_arena *arena;
    const char *prefix;
    uint64_t ignored;
    clkiln_error *error;
} reader;

static const char *get_variable(kiln_arena *arena, const char *variable)
{
    kiln_set_cause(KILN_CAUSE_OTHER);
    const char *value = kiln_get_variable(variable);
    arena->failed |= !value && kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
    return value;
}

static const char *copy_variable(kiln_arena *arena, const char *variable)
{
    const char *value = variable ? get_variable(arena, variable) : NULL;
    return value && *value ? kiln_copy(arena, value) : NULL;
}

/* In the order of the bits of clkiln_ignore. */
static const char *const ignorable[] = {"FILE_PATH", "BUILD_OPTIONS", "DEVICE",
                                        "CACHE_DIR", "CACHE_PATH",    "CACHE_SIZE",
                                        "NO_CACHE",  "JOBS",          "TIMEOUT"};

static kiln_setting look_up(const reader *in, const char *name, bool may_be_empty)
{
    for (size_t bit = 0; bit < KILN_COUNT(ignorable); bit++)
        if ((in->ignored >> bit & 1) && strcmp(name, ignorable[bit]) == 0)
            return (kiln_setting){0};
    const char *const prefixes[] = {in->prefix, "CLKILN_"};
    for (size_t i = in->prefix ? 0 : 1; i < KILN_COUNT(prefixes); i++) {
        const char *variable = kiln_format(in->arena, "%s%s", prefixes[i], name);
        const char *value = get_variable(in->arena, variable);
        if (value && (*value || may_be_empty))
            return (kiln_setting){kiln_copy(in->arena, value), variable};
    }
    return (kiln_setting){0};
}

static kiln_setting note_override(const reader *in, kiln_setting setting)
{
    if (setting.value)
        kiln_strings_format(in->arena, &in->environment->overrides, "%s=%s", setting.variable,
                            setting.value);
    return setting;
}

static kiln_setting read_text(const reader *in, const char *name)
{
    return note_override(in, look_up(in, name, false));
}

/* Scripts saved on Windows leave a carriage return after the value. */
static const char *trimmed(const reader *in, const char *value)
{
    static const char blanks[] = " \t\r\n";
    value += strspn(value, blanks);
    size_t size = strlen(value);
    while (size && strchr(blanks, value[size - 1]))
        size--;
    return kiln_copy_bytes(in->arena, (kiln_bytes){value, size}).data;
}

static bool read_switch(const reader *in, const char *name)
{
    static const char *const off[] = {"", "0", "false", "no", "off"};
    const kiln_setting setting = look_up(in, name, true);
    if (!setting.value)
        return false;
    const char *value = trimmed(in, setting.value);
    for (size_t i = 0; i < KILN_COUNT(off); i++)
        if (kiln_equal_ignoring_case(value, off[i]))
            return false;
    note_override(in, setting);
    return true;
}

static bool refuse(const reader *in, kiln_setting setting, const char *wanted)
{
    return kiln_arena_ok(in->arena, in->error) &&
           kiln_fail(in->error, CLKILN_ERROR_INPUT, "%s is \"%s\"; it must be %s", setting.variable,
                     setting.value, wanted);
}

/* Returns the bytes in a unit such as "M", "MB" or "MiB", or 0 if the text is not a unit. */
static double unit_size(const char *unit)
{
    static const char letters[] = "KMGT";
    unit += strspn(unit, " ");
    if (!*unit || kiln_equal_ignoring_case(unit, "B"))
        return 1;
    const char *letter = strchr(letters, toupper((unsigned char)*unit++));
    const bool is_unit = letter && (!*unit || kiln_equal_ignoring_case(unit, "B") ||
                                    kiln_equal_ignoring_case(unit, "iB"));
    return is_unit ? (double)(UINT64_C(1) << 10 * (letter - letters + 1)) : 0;
}

/* Returns NaN unless the value is a number of zero or more. */
static double parse_number(const reader *in, kiln_setting setting, bool may_have_unit)
{
    const char *text = setting.value ? trimmed(in, setting.value) : NULL;
    const char *rest = NULL;
    double number = 0;
    if (!text || !kiln_read_real(text, &number, &rest))
        return NAN;
    const bool ok = rest != text && isfinite(number) && number >= 0 && (may_have_unit || !*rest);
    return ok ? number * unit_size(rest) : NAN;
}

static bool read_numbers(const reader *in)
{
    kiln_setting setting = read_text(in, "CACHE_SIZE");
    const double size = parse_number(in, setting, true);
    if (size >= 1 && size < (double)INT64_MAX)
        in->environment->cache_size = (uint64_t)size;
    else if (setting.value)
        return refuse(in, setting, "a size above zero, such as 500M or 2G");

    setting = read_text(in, "JOBS");
    const double jobs = parse_number(in, setting, false);
    if (jobs <= (double)MOST_JOBS && jobs == (int)jobs)
        in->environment->jobs = jobs > 0 ? (int)jobs : CLKILN_NO_WORKERS;
    else if (setting.value)
        return refuse(in, setting, "a whole number of workers, from 0 to 4096");

    setting = read_text(in, "TIMEOUT");
    in->environment->timeout = setting.value ? parse_number(in, setting, false) : -1;
    return !isnan(in->environment->timeout) ||
           refuse(in, setting, "a number of seconds, such as 60 or 0.5");
}

static bool is_under_launcher(void)
{
    static const char *const marks[] = {
        "OMPI_COMM_WORLD_SIZE", "PMI_RANK",      "PMI_SIZE",      "PMIX_RANK",
        "MV2_COMM_WORLD_SIZE",  "SLURM_PROCID",  "SLURM_STEP_ID", "PALS_RANKID",
        "ALPS_APP_PE",          "FLUX_TASK_RANK"};
    for (size_t i = 0; i < KILN_COUNT(marks); i++)
        if (kiln_get_variable(marks[i]))
            return true;
    return false;
}

static void read_own(const reader *in)
{
    kiln_environment *out = in->environment;
    out->file_path = read_text(in, "FILE_PATH");
    out->dump_dir = read_text(in, "DUMP_DIR");
    out->build_options = read_text(in, "BUILD_OPTIONS");
    out->platform = read_text(in, "PLATFORM");
    out->device = read_text(in, "DEVICE");
    out->cache_dir = read_text(in, "CACHE_DIR");
    out->cache_path = read_text(in, "CACHE_PATH");
    out->comgr = read_text(in, "COMGR");
    out->ocloc = read_text(in, "OCLOC");
    out->no_optimization = read_switch(in, "NOOPT");
    out->disable_fast_math = read_switch(in, "DISABLE_FASTMATH");
    out->debug = read_switch(in, "DEBUG");
    out->verbose = read_switch(in, "VERBOSE");
    out->dump_log = read_switch(in, "DUMP_LOG");
    out->dump_files = read_switch(in, "DUMP_INTERM_FILES");
    out->force_cpu = read_switch(in, "FORCE_CPU");
    out->force_wavefront64 = read_switch(in, "FORCE_AMD_WAVEFRONT64");
    out->no_cache = read_switch(in, "NO_CACHE");
    out->no_pch = read_switch(in, "NO_PCH");
    out->warm = read_switch(in, "WARM");
}

bool kiln_environment_read(kiln_environment *environment, kiln_arena *arena, const char *prefix,
                           uint64_t ignored, clkiln_error *error)
{
    if (ignored >> KILN_COUNT(ignorable))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "clkiln_options.ignored_variables has an unknown bit");
    const char *cuda_home = copy_variable(arena, "CUDA_HOME");
    const char *route = NULL;
    const char *home = kiln_user_cache_home(&route);
    *environment = (kiln_environment){
        .journal = copy_variable(arena, KILN_JOURNAL_VARIABLE),
        .cache_home = home ? kiln_copy(arena, kiln_path_join(arena, home, route)) : NULL,
        .temporary_dir = copy_variable(arena, kiln_temporary_variable),
        .cuda_home = cuda_home ? cuda_home : copy_variable(arena, "CUDA_PATH"),
        .rocm_path = copy_variable(arena, kiln_rocm_variable),
        .conda_prefix = copy_variable(arena, "CONDA_PREFIX"),
        .library_path = copy_variable(arena, kiln_library_path_variable),
        .pocl_cache_dir = copy_variable(arena, "POCL_CACHE_DIR"),
        .header_paths = {copy_variable(arena, "CPATH"), copy_variable(arena, "C_INCLUDE_PATH")},
        .under_launcher = is_under_launcher(),
        .driver_variables = kiln_common_variables(arena, KILN_READ_BY_ANY),
        .neo_variables = kiln_neo_variables(arena),
    };
    const reader in = {environment, arena, prefix && *prefix ? prefix : NULL, ignored, error};
    read_own(&in);
    return read_numbers(&in) && kiln_arena_ok(arena, error);
}
