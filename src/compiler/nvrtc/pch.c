#include "compiler/nvrtc/pch.h"

#include "base/files.h"
#include "os/environment.h"
#include "os/machine.h"
#include "os/spelling.h"
#include "source/stage.h"

#include <stdlib.h>
#include <string.h>

/* NVRTC's heap for precompiled headers has 256 MiB, and a file holds little else. */
static const uint64_t largest_file = UINT64_C(288) << 20;

void kiln_pch_store_init(kiln_pch_store *store, const kiln_environment *environment)
{
    *store = (kiln_pch_store){.environment = environment};
    kiln_mutex_init(&store->lock);
}

static void drop_file(kiln_prefix_record *record)
{
    kiln_close(record->file);
    kiln_scratch_close(&record->workshop, false);
    free(record->names);
    *record = (kiln_prefix_record){.key = record->key, .last_seen = record->last_seen};
}

void kiln_pch_store_destroy(kiln_pch_store *store)
{
    for (size_t i = 0; i < KILN_MOST_PREFIXES; i++)
        drop_file(&store->records[i]);
    kiln_mutex_destroy(&store->lock);
}

/* A new prefix takes the place of the one that was seen longest ago. */
static kiln_prefix_record *record_for(kiln_pch_store *store, kiln_hash key)
{
    kiln_prefix_record *oldest = store->records;
    for (size_t i = 0; i < KILN_MOST_PREFIXES; i++) {
        kiln_prefix_record *record = &store->records[i];
        if (kiln_hash_equal(record->key, key))
            return record;
        oldest = record->last_seen < oldest->last_seen ? record : oldest;
    }
    drop_file(oldest);
    oldest->key = key;
    return oldest;
}

/* When all places are taken, only a file that has long been idle gives way. Otherwise a sweep over
 * more prefixes than there are places would make a header each time, and never use one. */
static bool free_a_place(kiln_pch_store *store)
{
    enum { LONG_IDLE = 16 };
    kiln_prefix_record *oldest = NULL;
    size_t files = 0;
    for (size_t i = 0; i < KILN_MOST_PREFIXES; i++) {
        kiln_prefix_record *record = &store->records[i];
        files += record->file != 0;
        if (record->file && (!oldest || record->last_seen < oldest->last_seen))
            oldest = record;
    }
    if (files < KILN_MOST_PCHS)
        return true;
    if (store->clock - oldest->last_seen < LONG_IDLE)
        return false;
    drop_file(oldest);
    return true;
}

/* Making a header takes about one and a half compiles, and each use saves most of one. A batch's
 * variants may all differ in their prefixes, so its word is taken only once. */
static bool is_worth_making(kiln_pch_store *store, const kiln_prefix_record *record,
                            kiln_outlook outlook)
{
    if (outlook == KILN_OUTLOOK_VARIANTS && !store->has_guessed)
        return store->has_guessed = true;
    return record->sightings >= (outlook == KILN_OUTLOOK_LITTLE ? 4 : 2);
}

/* NVRTC's first line says what it did with the file. Returns what follows, or NULL if it has
 * anything else to say first. That would be a warning, which later compiles would not repeat. */
static const char *after_message(const char *log, const char *verb, const char *path,
                                 kiln_arena *arena)
{
    return kiln_after(log, kiln_format(arena, "\"%s\": %s precompiled header file \"%s\"\n",
                                       KILN_NVRTC_PROGRAM, verb, path));
}

/* Whether it makes a header or uses one, NVRTC maps a sparse file in the temporary directory, so a
 * full disk would kill the process. Each core may be about to do the same. */
static bool has_room(void)
{
    enum { FEWEST_FILES = 8 };
    const char *directory = kiln_get_variable(kiln_temporary_variable);
    const int cores = kiln_parallel_capacity("");
    return kiln_room_in(directory && *directory ? directory
                                                : kiln_usual_temporary_directories()[0]) >=
           largest_file * (uint64_t)KILN_MAX(cores, FEWEST_FILES);
}

static const char *name_for_nvrtc(const char *path, kiln_arena *arena)
{
    const char *name = kiln_take(arena, kiln_ascii_path(path));
    return name ? name : "";
}

/* NVRTC must create the file itself, so it has a name at least until that is done. */
static kiln_descriptor make_file(const kiln_pch_store *store, const kiln_pch_request *request,
                                 const char *prefix, kiln_scratch *workshop, kiln_arena *arena)
{
    if (!kiln_workshop_open(workshop, store->environment, arena))
        return 0;
    const char *path = kiln_path_join(arena, name_for_nvrtc(workshop->path, arena), "prefix.pch");
    const kiln_nvrtc_texts texts = kiln_prefix_program(request->texts, prefix, arena);
    const char *option = kiln_format(arena, "--create-pch=%s", path);
    const char *log = kiln_can_reserve(path, largest_file)
                          ? request->compile(request->user, &texts, option)
                          : NULL;
    const kiln_descriptor file =
        after_message(log, "creating", path, arena) ? kiln_open_to_read(path) : 0;
    if (kiln_reopens_removed_files)
        kiln_scratch_close(workshop, false);
    return file;
}

/* The prefix includes none of the unit's own files, but may include the standard headers. */
static kiln_hash key_of(const kiln_pch_request *request, const char *prefix, kiln_arena *arena)
{
    kiln_text ingredients = {.arena = arena};
    kiln_put_string(&ingredients, prefix);
    kiln_put_strings(&ingredients, request->options);
    const kiln_nvrtc_headers *headers = &request->texts->headers;
    for (size_t i = 0; i < headers->names.count; i++)
        if (!kiln_starts_with(headers->names.items[i], request->task->unit.stage)) {
            kiln_put_string(&ingredients, headers->names.items[i]);
            kiln_put_string(&ingredients, headers->texts.items[i]);
        }
    return kiln_hash_of(kiln_text_bytes(&ingredients));
}

/* Returns NULL if the prefix has no header, and is not to get one now. */
static kiln_prefix_record *find_or_make(kiln_pch_store *store, const kiln_pch_request *request,
                                        const char *prefix, kiln_arena *arena)
{
    kiln_prefix_record *record = record_for(store, key_of(request, prefix, arena));
    record->last_seen = ++store->clock;
    record->sightings++;
    if (record->has_failed || arena->failed ||
        !(record->file || is_worth_making(store, record, request->task->outlook)) || !has_room())
        return NULL;
    if (record->file)
        return record;
    if (!free_a_place(store))
        return NULL;
    record->file = make_file(store, request, prefix, &record->workshop, arena);
    record->names = record->file ? kiln_pch_names_read(record->file) : NULL;
    if (record->names) {
        store->made++;
        return record;
    }
    drop_file(record);
    record->has_failed = true;
    return NULL;
}

/* Returns whether there were any. */
static bool pin_names_met(const kiln_pch_names *names, const kiln_strings *postponed,
                          kiln_map *pinned, kiln_arena *arena)
{
    bool has_met = false;
    for (size_t i = 0; i < postponed->count; i++)
        if (kiln_pch_may_have_met(names, postponed->items[i])) {
            kiln_map_set(arena, pinned, kiln_bytes_of(postponed->items[i]), pinned);
            has_met = true;
        }
    return has_met;
}

typedef struct choice {
    kiln_split split;
    kiln_hash key;
    kiln_descriptor file; /* the caller's own, as another thread may drop the record's */
} choice;

/* A postponed name that the prefix has met joins the prefix, which makes that another one. NVRTC
 * parses one program at a time, so the lock holds up little else while a header is made. */
static choice choose(kiln_pch_store *store, const kiln_pch_request *request, kiln_arena *arena)
{
    const bool is_opencl = request->task->unit.flags & KILN_UNIT_OPENCL_AS_CUDA;
    choice chosen = {0};
    kiln_map pinned = {0};
    for (bool goes_on = true;
         goes_on && kiln_split_program(request->texts, is_opencl, &pinned, arena, &chosen.split);) {
        kiln_mutex_lock(&store->lock);
        const kiln_prefix_record *record = find_or_make(store, request, chosen.split.prefix, arena);
        goes_on = record && pin_names_met(record->names, &chosen.split.postponed, &pinned, arena);
        if (record && !goes_on) {
            chosen.key = record->key;
            chosen.file = kiln_open_to_read(kiln_path_of_descriptor(record->file).text);
        }
        kiln_mutex_unlock(&store->lock);
    }
    return chosen;
}

/* A prefix stands for its headers by their names, which must mean the same in each program. */
static bool is_suitable(const kiln_task *task)
{
    const kiln_unit *unit = &task->unit;
    for (size_t i = 0; i < unit->files.count; i++)
        if (!kiln_path_is_absolute(unit->files.items[i].name))
            return false;
    /* The user's own options for precompiled headers take precedence. */
    for (size_t i = 0; i < unit->options.count; i++)
        if (strstr(unit->options.items[i], "-pch"))
            return false;
    return !task->avoids_pch && !kiln_may_override_toolkit(unit);
}

/* NVRTC refuses a file if the application has resized the heap since. */
static void note_outcome(kiln_pch_store *store, kiln_hash key, bool was_refused)
{
    kiln_mutex_lock(&store->lock);
    if (was_refused) {
        kiln_prefix_record *record = record_for(store, key);
        drop_file(record);
        record->has_failed = true;
    }
    store->used += !was_refused;
    kiln_mutex_unlock(&store->lock);
}

const char *kiln_pch_compile(kiln_pch_store *store, const kiln_pch_request *request,
                             kiln_arena *arena)
{
    const choice chosen = is_suitable(request->task) ? choose(store, request, arena) : (choice){0};
    if (!chosen.file)
        return NULL;
    const char *path = name_for_nvrtc(kiln_path_of_descriptor(chosen.file).text, arena);
    const char *log = request->compile(request->user, &chosen.split.texts,
                                       kiln_format(arena, "--use-pch=%s", path));
    kiln_close(chosen.file);
    const char *rest = after_message(log, "using", path, arena);
    if (log)
        note_outcome(store, chosen.key, !rest);
    return rest;
}
