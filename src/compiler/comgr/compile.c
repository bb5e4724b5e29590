/* One compile or link with comgr: from source to bitcode, to an object, to an executable. */
#include "compiler/comgr/comgr.h"

#include "os/machine.h"

/* Holds base.clh. */
extern const clkiln_file kiln_comgr_files[];

typedef struct compilation {
    const kiln_comgr *comgr;
    const char *isa;
    kiln_comgr_options options;
    kiln_arena *scratch;
    clkiln_error *error;
    kiln_comgr_handle data; /* the set that the last step made, and the next one takes */
    kiln_text log;
} compilation;

static bool start(compilation *job, kiln_bytes source)
{
    return KILN_COMGR_CALL(job->comgr, job->error, create_data_set, &job->data) &&
           kiln_comgr_add_data(job->comgr, job->data, KILN_COMGR_SOURCE, KILN_COMGR_SOURCE_NAME,
                               source, job->error);
}

static void drop_data(compilation *job)
{
    if (job->data.value)
        (void)job->comgr->destroy_data_set(job->data);
}

static bool describe_action(const compilation *job, kiln_comgr_handle info,
                            kiln_comgr_action action, const kiln_strings *options)
{
    const kiln_comgr *comgr = job->comgr;
    const kiln_comgr_language language =
        action < KILN_COMGR_GENERATE_CODE ? job->options.language : KILN_COMGR_NO_LANGUAGE;
    return kiln_arena_ok(job->scratch, job->error) &&
           KILN_COMGR_CALL(comgr, job->error, action_info_set_isa_name, info, job->isa) &&
           KILN_COMGR_CALL(comgr, job->error, action_info_set_language, info, language) &&
           KILN_COMGR_CALL(comgr, job->error, action_info_set_option_list, info, options->items,
                           options->count) &&
           KILN_COMGR_CALL(comgr, job->error, action_info_set_logging, info, true);
}

/* comgr has one status for every failure. It is silent if it cannot write its files. */
static bool judge(const compilation *job, int status, kiln_bytes log)
{
    if (status != KILN_COMGR_ERROR)
        return kiln_comgr_check(job->comgr, "amd_comgr_do_action", status, job->error);
    return log.size ? kiln_fail(job->error, CLKILN_ERROR_COMPILE, "comgr cannot build the program")
                    : kiln_fail(job->error, CLKILN_ERROR_SYSTEM,
                                "comgr failed without a log; can it write temporary files?");
}

static bool act(compilation *job, kiln_comgr_handle info, kiln_comgr_action action)
{
    const kiln_comgr *comgr = job->comgr;
    kiln_comgr_handle made;
    if (!KILN_COMGR_CALL(comgr, job->error, create_data_set, &made))
        return false;
    const int status = comgr->do_action(comgr->action_numbers[action], info, job->data, made);
    drop_data(job);
    job->data = made;
    kiln_bytes log = {0};
    if (!kiln_comgr_read_data(comgr, made, KILN_COMGR_LOG, job->scratch, &log, job->error))
        return false;
    kiln_text_add(&job->log, log.data);
    return judge(job, status, log) &&
           KILN_COMGR_CALL(comgr, job->error, data_set_remove, made, KILN_COMGR_LOG);
}

static bool step(compilation *job, kiln_comgr_action action, const kiln_strings *options)
{
    kiln_comgr_handle info;
    if (!KILN_COMGR_CALL(job->comgr, job->error, create_action_info, &info))
        return false;
    const bool ok = describe_action(job, info, action, options) && act(job, info, action);
    (void)job->comgr->destroy_action_info(info);
    return ok;
}

/* The precompiled header reads the text of its macros from a file of Clang's. Debian's package
 * does not depend on that file, and conda damages the path to it. */
static bool can_use_precompiled_header(const compilation *job)
{
    compilation trial = {.comgr = job->comgr,
                         .isa = job->isa,
                         .options.language = job->options.language,
                         .scratch = job->scratch,
                         .error = &(clkiln_error){0},
                         .log.arena = job->scratch};
    const bool works = start(&trial, kiln_bytes_of("constant float pi = M_PI_F;\n")) &&
                       step(&trial, KILN_COMGR_ADD_PRECOMPILED_HEADER, &(kiln_strings){0}) &&
                       step(&trial, KILN_COMGR_COMPILE_ALONE, &(kiln_strings){0});
    drop_data(&trial);
    return works;
}

static bool add_built_ins(compilation *job)
{
    if (can_use_precompiled_header(job))
        return step(job, KILN_COMGR_ADD_PRECOMPILED_HEADER, &(kiln_strings){0});
    static const char *const options[] = {"-Xclang", "-fdeclare-opencl-builtins", "-include",
                                          KILN_COMGR_HEADER_NAME};
    for (size_t i = 0; i < KILN_COUNT(options); i++)
        kiln_strings_add(job->scratch, &job->options.compile, options[i]);
    return kiln_comgr_add_data(job->comgr, job->data, KILN_COMGR_INCLUDE, KILN_COMGR_HEADER_NAME,
                               kiln_bytes_of(kiln_comgr_files[0].text), job->error);
}

/* To say that a kernel has too much local memory, the Clang of comgr 2.6 and later formats three
 * arguments that it never set, and often crashes. It prints zeros as blanks. */
static bool generate_code(compilation *job)
{
    kiln_zero_allocations(true);
    const bool ok = step(job, KILN_COMGR_GENERATE_CODE, &job->options.generate_code);
    kiln_zero_allocations(false);
    return ok;
}

static bool make_bitcode(compilation *job, kiln_bytes source)
{
    /* Otherwise HIP_DEVICE_LIB_PATH would replace the libraries that comgr brings. */
    kiln_strings_add(job->scratch, &job->options.compile, "--rocm-device-lib-path=");
    return start(job, source) && add_built_ins(job) &&
           step(job, KILN_COMGR_COMPILE_WITH_DEVICE_LIBRARIES, &job->options.compile);
}

static bool add_objects(compilation *job, const kiln_artifact *objects, size_t count)
{
    bool ok = KILN_COMGR_CALL(job->comgr, job->error, create_data_set, &job->data);
    for (size_t i = 0; ok && i < count; i++)
        ok = kiln_comgr_add_data(job->comgr, job->data, KILN_COMGR_BITCODE,
                                 kiln_format(job->scratch, "part%zu.bc", i + 1), objects[i].binary,
                                 job->error);
    return ok;
}

/* Linking a single module changes the order of its parts, and with it some registers. */
static bool make_executable(compilation *job, kiln_arena *arena, kiln_artifact *artifact)
{
    return step(job, KILN_COMGR_LINK_BITCODE, &(kiln_strings){0}) && generate_code(job) &&
           step(job, KILN_COMGR_LINK, &(kiln_strings){0}) &&
           kiln_comgr_read_data(job->comgr, job->data, KILN_COMGR_EXECUTABLE, arena,
                                &artifact->binary, job->error) &&
           kiln_comgr_read_kernels(job->comgr, job->data, arena, artifact, job->error);
}

static bool begin(compilation *job, const kiln_device *device, const kiln_artifact *artifact)
{
    job->isa = kiln_format(job->scratch, KILN_COMGR_TRIPLE "%s", device->arch);
    job->log.arena = job->scratch;
    return kiln_rocm_translate_options(job->comgr, device, artifact->options, job->scratch,
                                       &job->options, job->error);
}

static bool end(compilation *job, bool ok, kiln_arena *arena, kiln_artifact *artifact)
{
    ok = ok && kiln_arena_ok(job->scratch, job->error);
    artifact->log = kiln_comgr_tidy_log(arena, kiln_text_bytes(&job->log).data);
    artifact->is_final = true;
    drop_data(job);
    kiln_arena_free(job->scratch);
    return ok && kiln_arena_ok(arena, job->error);
}

bool kiln_comgr_compile(const kiln_comgr *comgr, const kiln_device *device, const kiln_unit *unit,
                        kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    compilation job = {.comgr = comgr, .scratch = &(kiln_arena){0}, .error = error};
    const bool ok =
        begin(&job, device, artifact) && make_bitcode(&job, unit->source) &&
        (unit->flags & KILN_UNIT_OBJECT ? kiln_comgr_read_data(comgr, job.data, KILN_COMGR_BITCODE,
                                                               arena, &artifact->binary, error)
                                        : make_executable(&job, arena, artifact));
    return end(&job, ok, arena, artifact);
}

bool kiln_comgr_link(const kiln_comgr *comgr, const kiln_device *device,
                     const kiln_artifact *objects, size_t count, kiln_arena *arena,
                     kiln_artifact *artifact, clkiln_error *error)
{
    compilation job = {.comgr = comgr, .scratch = &(kiln_arena){0}, .error = error};
    const bool ok = begin(&job, device, artifact) && add_objects(&job, objects, count) &&
                    make_executable(&job, arena, artifact);
    return end(&job, ok, arena, artifact);
}
