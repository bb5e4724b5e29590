#include "pipeline/journal_fetch.h"

#include "base/files.h"
#include "base/journal.h"
#include "device/vendors.h"
#include "executor/local.h"
#include "os/environment.h"

#include <string.h>

/* The worker opens the device, and refuses if its identity is not this one. */
typedef struct saved_fetch {
    kiln_strings variables;
    kiln_device device;
    const char *cache_dir;
    uint64_t size_cap;
    const char *worker;
    kiln_bytes encoded;
} saved_fetch;

static void code_fetch(const kiln_codec *wire, saved_fetch *saved)
{
    kiln_device *device = &saved->device;
    const bool is_ours = strcmp(kiln_code_string(wire, KILN_VERSION), KILN_VERSION) == 0;
    if (wire->in && !is_ours)
        wire->in->failed = true;
    saved->variables = kiln_code_strings(wire, saved->variables);
    device->facts.implementation =
        kiln_code_below(wire, device->facts.implementation, KILN_IMPLEMENTATION_COUNT);
    device->facts.name = kiln_code_string(wire, device->facts.name);
    device->identity = kiln_code_strings(wire, device->identity);
    device->address = kiln_code_bytes(wire, device->address);
    saved->cache_dir = kiln_code_string(wire, saved->cache_dir);
    saved->size_cap = kiln_code_number(wire, saved->size_cap);
    saved->worker = kiln_code_optional(wire, saved->worker);
    saved->encoded = kiln_code_bytes(wire, saved->encoded);
}

static void add_event(const char *journal, kiln_event_kind kind, kiln_hash key, const char *trouble)
{
    if (!kiln_journal_wants(journal, KILN_JOURNAL_EVENTS))
        return;
    const kiln_hex hex = kiln_hash_hex(key);
    kiln_event event = {
        .kind = kind, .report.key = hex.text, .is_final = true, .not_stored = trouble};
    kiln_arena arena = {0};
    kiln_journal_add_event(journal, &event, &arena);
    kiln_arena_free(&arena);
}

void kiln_journal_begin_fetch(const kiln_fetch *fetch, const kiln_cache *cache,
                              const kiln_pool *pool)
{
    const char *journal = pool->environment->journal;
    add_event(journal, KILN_EVENT_FETCH_QUEUED, fetch->key, NULL);
    if (!kiln_journal_wants(journal, KILN_JOURNAL_FETCHES) ||
        !kiln_pool_serves(pool, fetch->device))
        return;
    const kiln_device *device = fetch->device;
    saved_fetch saved = {.device = {.facts = device->facts,
                                    .identity = device->identity,
                                    .address = device->address},
                         .cache_dir = cache->directory,
                         .size_cap = cache->size_cap,
                         .worker = pool->executable,
                         .encoded = {fetch->encoded, fetch->size}};
    kiln_arena arena = {0};
    for (const char *const *variable = kiln_all_variables(); *variable; variable++)
        kiln_strings_add(&arena, &saved.variables, *variable);
    kiln_text text = {.arena = &arena};
    code_fetch(&(kiln_codec){.out = &text}, &saved);
    kiln_journal_add_file(journal, KILN_JOURNAL_FETCHES, kiln_hash_hex(fetch->key).text,
                          kiln_text_bytes(&text), &arena);
    kiln_arena_free(&arena);
}

void kiln_journal_end_fetch(const kiln_environment *environment, kiln_hash key, const char *trouble)
{
    add_event(environment->journal, KILN_EVENT_FETCH_ENDED, key, trouble);
}

static void run_saved(saved_fetch *saved, kiln_arena *arena, clkiln_error *error)
{
    kiln_fetch *fetch = kiln_alloc(arena, sizeof *fetch + saved->encoded.size);
    kiln_environment environment;
    if (!kiln_arena_ok(arena, error) || !kiln_environment_read(&environment, arena, NULL, 0, error))
        return;
    saved->device.runtime = &kiln_opencl_runtime;
    saved->device.quirks = &kiln_implementations[saved->device.facts.implementation];
    saved->device.compiler = &kiln_opencl_compiler;
    *fetch = (kiln_fetch){.device = &saved->device, .is_final = true, .size = saved->encoded.size};
    memcpy(fetch->encoded, saved->encoded.data, fetch->size);
    kiln_logger logger = {0};
    kiln_mutex_init(&logger.lock);
    kiln_cache cache = {.directory = saved->cache_dir, .size_cap = saved->size_cap};
    kiln_cache_init(&cache, &logger);
    kiln_pool pool = {0};
    kiln_pool_init(&pool, arena, &(clkiln_options){.worker = saved->worker, .jobs = 1},
                   &environment, &logger);
    kiln_worker worker = {0};
    kiln_local_executor local =
        kiln_fetch_executor(fetch->device, &pool, &worker, KILN_IN_WORKER_ONLY);
    kiln_fetch_run(fetch, &cache, &local.base, error);
    kiln_worker_stop(&worker);
    kiln_cache_close(&cache);
    kiln_mutex_destroy(&logger.lock);
}

bool clkiln_private_finish_fetch_1(const char *path, clkiln_error *error)
{
    kiln_arena arena = {0};
    kiln_reader in = {0};
    saved_fetch saved = {0};
    in.failed = !kiln_read_file(&arena, path, SIZE_MAX / 2, &in.rest);
    code_fetch(&(kiln_codec){.in = &in, .arena = &arena}, &saved);
    kiln_strings_add(&arena, &saved.variables, NULL);
    const bool is_whole = !in.failed && !arena.failed;
    if (is_whole) {
        const char *const *own = kiln_swap_variables(saved.variables.items);
        run_saved(&saved, &arena, error);
        kiln_swap_variables(own);
    }
    kiln_arena_free(&arena);
    return is_whole;
}
