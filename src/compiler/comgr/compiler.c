#include "compiler/comgr/comgr.h"

#include "compiler/opencl/opencl.h"
#include "compiler/symbols/link_parts.h"
#include "os/environment.h"

#include <string.h>

/* The first two change the log. The cache of comgr 3 would store each program a second time. */
enum { LOG_VARIABLE_COUNT = 2 };
static const char *const switched_off[] = {"AMD_COMGR_REDIRECT_LOGS", "AMD_COMGR_EMIT_VERBOSE_LOGS",
                                           "AMD_COMGR_CACHE", NULL};

/* Outside a worker the variables are the application's, and must stay as they are. */
static bool check_variables(clkiln_error *error)
{
    for (size_t i = 0; i < LOG_VARIABLE_COUNT; i++) {
        const char *value = kiln_get_variable(switched_off[i]);
        if (value && strcmp(value, "0") != 0)
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "%s changes the log of AMD's compiler; unset it, or let clkiln use "
                             "workers (CLKILN_JOBS)",
                             switched_off[i]);
    }
    return true;
}

static bool set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                   kiln_compiler_setup *setup, clkiln_error *error)
{
    setup->unit_flags |= KILN_UNIT_WRITES_FILES;
    return kiln_cl_set_up(device, settings, arena, setup, error);
}

static bool compile(const kiln_device *device, void *context, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    kiln_comgr comgr;
    kiln_mutex_lock(kiln_process_mutex());
    const bool ok = check_variables(error) && kiln_comgr_open(&comgr, device->library, error) &&
                    kiln_comgr_compile(&comgr, device, &task->unit, arena, artifact, error);
    kiln_mutex_unlock(kiln_process_mutex());
    return ok;
}

static bool link_objects(const kiln_device *device, const kiln_artifact *objects, size_t count,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_comgr comgr;
    kiln_mutex_lock(kiln_process_mutex());
    const bool ok = check_variables(error) && kiln_comgr_open(&comgr, device->library, error) &&
                    kiln_comgr_link(&comgr, device, objects, count, arena, artifact, error);
    kiln_mutex_unlock(kiln_process_mutex());
    return ok;
}

static bool link_parts(const kiln_device *device, void *context, const kiln_task *task,
                       kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    return kiln_link_parts(link_objects, device, task, arena, artifact, error);
}

static bool ask(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                clkiln_error *error)
{
    kiln_comgr comgr;
    if (!kiln_comgr_open(&comgr, device->library, error) ||
        !kiln_comgr_list_archs(&comgr, arena, &found->archs, error))
        return false;
    found->version = kiln_format(arena, "%zu.%zu", comgr.major, comgr.minor);
    if (kiln_comgr_knows_arch(&comgr, &found->archs, device->arch, arena)) {
        found->extensions = kiln_rocm_extensions;
        found->c_version = KILN_ROCM_C_VERSION;
        found->warp_size = kiln_rocm_warp_size(device);
        found->has_double = true;
    }
    return kiln_arena_ok(arena, error);
}

static bool survey(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                   clkiln_error *error)
{
    kiln_mutex_lock(kiln_process_mutex());
    const bool ok = ask(device, arena, found, error);
    kiln_mutex_unlock(kiln_process_mutex());
    return ok;
}

const kiln_compiler kiln_comgr_compiler = {.prefers_worker = true,
                                           .switched_off = switched_off,
                                           .set_up = set_up,
                                           .compile = compile,
                                           .link = link_parts,
                                           .survey = survey};
