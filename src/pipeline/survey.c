#include "pipeline/survey.h"

#include "device/vendors.h"
#include "executor/local.h"
#include "pipeline/machine.h"
#include "task/key.h"

static void execute(kiln_machine *machine, kiln_pool *pool, kiln_device *device)
{
    kiln_worker worker = {0};
    kiln_local_executor local = {.base.run = kiln_run_locally,
                                 .placement = KILN_IN_WORKER_IF_POSSIBLE,
                                 .pool = pool,
                                 .worker = &worker,
                                 .device = device,
                                 .name = machine->name};
    kiln_machine_execute(machine, &local.base,
                         &(kiln_task){.kind = KILN_TASK_SURVEY, .key = machine->lock.key});
    kiln_machine_store(machine);
    kiln_worker_stop(&worker);
}

static bool ask(kiln_cache *cache, kiln_pool *pool, kiln_device *device, kiln_arena *arena,
                kiln_survey *found, clkiln_error *error)
{
    kiln_text ingredients = {.arena = arena};
    kiln_key_add_device(&ingredients, &device->identity);
    kiln_key_add(&ingredients, "the task", kiln_bytes_of("survey"));
    clkiln_error trouble = {0};
    kiln_machine machine = {
        .cache = cache,
        .lock = {.key = kiln_hash_of(kiln_text_bytes(&ingredients)), .purpose = KILN_LOCK_COMPILE},
        .kind = KILN_ARTIFACT_SURVEY,
        .caching = cache->is_off ? KILN_CACHE_IN_MEMORY : KILN_CACHE_ON_DISK,
        .skips_lock_file = true,
        .name = device->facts.platform,
        .arena = arena,
        .error = &trouble};
    if (kiln_arena_ok(arena, &trouble) && kiln_machine_look_up(&machine) == KILN_MISSED)
        execute(&machine, pool, device);
    kiln_reader in = {.rest = machine.artifact.answers};
    kiln_code_survey(&(kiln_codec){.in = &in, .arena = arena}, found);
    if (trouble.status == CLKILN_OK && kiln_arena_ok(arena, &trouble) && in.failed)
        kiln_fail(&trouble, CLKILN_ERROR_DRIVER, "%s does not answer", device->library);
    if (trouble.status != CLKILN_OK && error)
        *error = trouble;
    return trouble.status == CLKILN_OK;
}

static clkiln_compiler compiler_of(const kiln_device *device, const kiln_survey *found)
{
    const bool is_nvrtc = device->facts.backend == CLKILN_BACKEND_CUDA;
    return (clkiln_compiler){.name = is_nvrtc ? "NVRTC" : device->facts.platform,
                             .version = found->version,
                             .library = device->library,
                             .archs = found->archs.items,
                             .arch_count = found->archs.count};
}

void kiln_append_archs(clkiln_error *error, const clkiln_compiler *compiler)
{
    kiln_error_append(error, "; %s %s knows", compiler->name, compiler->version);
    for (size_t i = 0; i < compiler->arch_count; i++)
        kiln_error_append(error, "%s %s", i ? "," : "", compiler->archs[i]);
}

bool kiln_survey_arch(kiln_cache *cache, kiln_pool *pool, kiln_device *device, clkiln_error *error)
{
    kiln_survey found = {0};
    if (!ask(cache, pool, device, &device->arena, &found, error))
        return false;
    if (!found.extensions) {
        const clkiln_compiler compiler = compiler_of(device, &found);
        kiln_fail(error, CLKILN_ERROR_INPUT, "unknown architecture \"%.64s\"", device->arch);
        kiln_append_archs(error, &compiler);
        return false;
    }
    clkiln_facts *facts = &device->facts;
    facts->driver_version = found.version;
    facts->extensions = found.extensions;
    facts->c_version = found.c_version;
    facts->warp_size = found.warp_size;
    facts->has_double = found.has_double;
    facts->has_half = kiln_has_word(found.extensions, "cl_khr_fp16");
    facts->has_intel_subgroups = kiln_has_word(found.extensions, "cl_intel_subgroups");
    return true;
}

const clkiln_compiler *kiln_survey_compiler(kiln_cache *cache, kiln_pool *pool, kiln_device *device,
                                            kiln_arena *arena, clkiln_error *error)
{
    kiln_survey found = {0};
    clkiln_compiler *compiler = kiln_new(arena, 1, sizeof *compiler);
    if (!ask(cache, pool, device, arena, &found, error))
        return NULL;
    *compiler = compiler_of(device, &found);
    compiler->library = kiln_copy(arena, compiler->library);
    return kiln_arena_ok(arena, error) ? compiler : NULL;
}
