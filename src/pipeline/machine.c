#include "pipeline/machine.h"

#include "cache/maintain.h"
#include "source/watch.h"

/* A shorter wait for another build is normal, and gets no warning. */
static const double announced_wait_seconds = 5;

kiln_state kiln_machine_enter(kiln_machine *machine, kiln_state state)
{
    if (state != KILN_MISSED && state != KILN_EXECUTED)
        kiln_lock_release(&machine->lock, machine->cache);
    return machine->state = state;
}

static bool uses_disk(const kiln_machine *machine)
{
    return machine->caching >= KILN_CACHE_ON_DISK;
}

static kiln_record_id record_of(const kiln_machine *machine)
{
    const bool is_program = machine->kind == KILN_ARTIFACT_PROGRAM;
    return (kiln_record_id){is_program ? KILN_RECORD_PROGRAM : KILN_RECORD_WARP, machine->lock.key};
}

static void pass_over(kiln_machine *machine, const char *reason, bool is_bad)
{
    machine->miss_reason = reason;
    machine->artifact = (kiln_artifact){0};
    machine->has_refused_memory |= machine->place == KILN_MEMORY_PLACE;
    if (machine->place != kiln_cache_own_place(machine->cache))
        return;
    machine->own_refusals++;
    if (is_bad)
        kiln_cache_remove(machine->cache, record_of(machine));
}

void kiln_machine_refuse(kiln_machine *machine, const char *reason, bool is_bad)
{
    pass_over(machine, reason, is_bad);
    kiln_machine_enter(machine, KILN_LOOKING_UP);
}

/* Warming one program must not push out another that was warmed with it. */
static bool reserve(kiln_machine *machine, kiln_bytes payload)
{
    clkiln_error trouble;
    if (machine->caching < KILN_CACHE_WARM ||
        kiln_cache_reserve(machine->cache, record_of(machine), payload, &trouble))
        return true;
    machine->store_trouble = kiln_copy(machine->arena, trouble.message);
    return false;
}

static void pass_over_incomplete(kiln_machine *machine, const char *reason)
{
    machine->incomplete = machine->artifact;
    pass_over(machine, reason, false);
}

static bool find_in(kiln_machine *machine, size_t place)
{
    kiln_reader in = {0};
    const kiln_record_state state =
        kiln_cache_read(machine->cache, place, record_of(machine), machine->arena, &in.rest);
    if (state == KILN_RECORD_ABSENT)
        return false;
    const kiln_bytes payload = in.rest;
    in.failed = state == KILN_RECORD_DAMAGED;
    machine->place = place;
    machine->artifact = kiln_get_stored_artifact(&in, machine->kind, machine->arena);
    if (in.failed || machine->arena->failed || !kiln_artifact_is_storable(&machine->artifact))
        pass_over(machine, "its entry was damaged", !machine->arena->failed);
    else if (machine->caching == KILN_CACHE_WARM_FINAL && !machine->artifact.is_final)
        pass_over_incomplete(machine, "its entry was not warmed yet");
    else if (machine->needs_resources && !machine->artifact.is_measured)
        pass_over_incomplete(machine, "its entry did not have the kernels' resources");
    else if (place == kiln_cache_own_place(machine->cache))
        reserve(machine, payload);
    return kiln_artifact_is_storable(&machine->artifact);
}

static bool find(kiln_machine *machine)
{
    if (machine->replaces_entry)
        return false;
    if (machine->caching < KILN_CACHE_WARM && !machine->has_refused_memory &&
        find_in(machine, KILN_MEMORY_PLACE))
        return true;
    const size_t own_place = kiln_cache_own_place(machine->cache);
    while (uses_disk(machine) && KILN_FIRST_SITE + machine->next_site < own_place)
        if (find_in(machine, KILN_FIRST_SITE + machine->next_site++))
            return true;
    /* Another process may replace a refused entry, so it is read once more under the lock. */
    return uses_disk(machine) && machine->own_refusals <= machine->lock.is_held &&
           find_in(machine, own_place);
}

static kiln_state keep_waiting(kiln_machine *machine)
{
    const double waited = machine->lock.waited;
    if (machine->timeout > 0 && waited >= machine->timeout) {
        kiln_fail(machine->error, CLKILN_ERROR_TIMEOUT,
                  "timed out after %g s, waiting for another build of the same program; if its "
                  "process is stopped or stuck, end it",
                  machine->timeout);
        return kiln_machine_enter(machine, KILN_DONE);
    }
    if (waited > announced_wait_seconds && machine->lock.has_waited_for_process &&
        !machine->has_announced_wait) {
        machine->has_announced_wait = true;
        kiln_log(machine->cache->logger, CLKILN_LOG_WARNING,
                 "%s: waiting for another process that is compiling it, for two minutes at most",
                 machine->name);
    }
    return kiln_machine_enter(machine, KILN_LOCKING);
}

kiln_state kiln_machine_look_up(kiln_machine *machine)
{
    if (machine->state != KILN_LOOKING_UP && machine->state != KILN_LOCKING)
        return machine->state;
    if (machine->caching == KILN_CACHE_NOWHERE)
        return kiln_machine_enter(machine, KILN_MISSED);
    if (find(machine))
        return kiln_machine_enter(machine, KILN_HIT);
    if (!kiln_lock_try(&machine->lock, machine->cache,
                       uses_disk(machine) && !machine->skips_lock_file))
        return keep_waiting(machine);
    /* The previous holder of the lock may have stored the artifact since the last look-up. */
    return kiln_machine_enter(machine, find(machine) ? KILN_HIT : KILN_MISSED);
}

double kiln_machine_time_left(const kiln_machine *machine)
{
    return machine->timeout > 0 ? machine->timeout - machine->lock.waited : 0;
}

/* Measuring must not undo warming, nor warming lose the figures. */
static void complete_from(kiln_artifact *artifact, const kiln_artifact *earlier)
{
    if (earlier->binary.size && (earlier->is_final || !artifact->binary.size)) {
        artifact->binary = earlier->binary;
        artifact->fast_binary = earlier->fast_binary;
        artifact->is_final = earlier->is_final;
    }
    if (!artifact->is_measured && earlier->is_measured &&
        kiln_strings_equal(&artifact->kernels, &earlier->kernels)) {
        artifact->resources = earlier->resources;
        artifact->is_measured = true;
    }
}

void kiln_machine_execute(kiln_machine *machine, kiln_executor *executor, const kiln_task *task)
{
    executor->timeout = kiln_machine_time_left(machine);
    if (executor->run(executor, task, machine->arena, &machine->artifact, machine->error))
        complete_from(&machine->artifact, &machine->incomplete);
    const char *changed = kiln_find_change(task->unit.watched);
    machine->store_trouble =
        changed ? kiln_format(machine->arena, "%s changed during the build", changed) : NULL;
    kiln_machine_enter(machine, KILN_EXECUTED);
}

bool kiln_machine_write(kiln_machine *machine, kiln_record_id id, kiln_bytes payload,
                        clkiln_error *error)
{
    if (kiln_cache_store(machine->cache, id, payload, error))
        return true;
    /* Warming does not go on without the cache, and reports the failure itself. */
    if (machine->caching < KILN_CACHE_WARM)
        kiln_cache_warn(machine->cache, error);
    return false;
}

static void store(kiln_machine *machine)
{
    kiln_text payload = {.arena = machine->arena};
    kiln_put_stored_artifact(&payload, &machine->artifact);
    /* What was made without enough memory may be incomplete, and must not be kept. */
    if (!kiln_arena_ok(machine->arena, machine->error) ||
        !reserve(machine, kiln_text_bytes(&payload)))
        return;
    clkiln_error trouble = {.message = "the cache is off"};
    if (uses_disk(machine) &&
        kiln_machine_write(machine, record_of(machine), kiln_text_bytes(&payload), &trouble))
        return;
    machine->store_trouble = kiln_copy(machine->arena, trouble.message);
    kiln_cache_store_in_memory(machine->cache, machine->lock.key, kiln_text_bytes(&payload));
}

void kiln_machine_store(kiln_machine *machine)
{
    if (!machine->store_trouble && !kiln_artifact_is_storable(&machine->artifact))
        machine->store_trouble = "the driver gives no binary";
    if (!machine->store_trouble && machine->error->status == CLKILN_OK &&
        machine->caching != KILN_CACHE_NOWHERE)
        store(machine);
    kiln_machine_enter(machine, KILN_DONE);
}
