#include "events.h"

#include "base/map.h"
#include "escape.h"
#include "paths.h"
#include "results.h"

#include <string.h>

const char *event_name(const kiln_event *event)
{
    const clkiln_report *report = &event->report;
    const bool is_unnamed = !*report->name || strcmp(report->name, "<string>") == 0;
    return is_unnamed && report->kernel_count ? report->kernels[0].name : report->name;
}

json_t *describe_events(const event_list *events, double milliseconds)
{
    json_t *programs = json_array();
    bool ok = true;
    for (size_t i = 0; i < events->count; i++) {
        const kiln_event *event = &events->items[i];
        if (event->kind != KILN_EVENT_BUILD)
            continue;
        const clkiln_request request = {
            .name = event->report.name, .file = event->file, .as_device = event->as_device};
        json_t *program = describe_program(&request, &event->report);
        json_object_set_new(program, "device", json_text(event->device));
        json_array_append_new(programs, program);
        ok &= event->report.error.status == CLKILN_OK;
    }
    return json_pack("{sb sf so}", "ok", ok, "ms", milliseconds, "programs", programs);
}

/* Returns what a warning says of a build, or NULL. */
typedef const char *complaint(const kiln_event *build, const void *user);

/* Many processes may build one program, so equal lines are shown once. */
static void warn_of(const event_list *events, const char *heading, complaint *reason_for,
                    const void *user)
{
    json_t *shown = json_object();
    kiln_text lines = new_text();
    for (size_t i = 0; i < events->count; i++) {
        const kiln_event *event = &events->items[i];
        const char *reason = event->kind == KILN_EVENT_BUILD ? reason_for(event, user) : NULL;
        const char *line = reason ? format_text("%s: %s", event_name(event), reason) : NULL;
        if (line && first_time(shown, line))
            kiln_text_format(&lines, "\n  %s", escaped(line, ESCAPE_LINE));
    }
    if (lines.size)
        print_message("warning: ", format_text("%s:%s", heading, finish_text(&lines)));
    json_decref(shown);
}

/* What all processes together did for one key. */
typedef struct key_state {
    bool is_stored;
    bool is_final;
    int unfinished_fetches;
    const char *fetch_trouble;
} key_state;

static void add_to_state(key_state *state, const kiln_event *event)
{
    if (event->kind == KILN_EVENT_FETCH_QUEUED) {
        state->unfinished_fetches++;
    } else if (event->kind == KILN_EVENT_FETCH_ENDED) {
        state->unfinished_fetches--;
        state->fetch_trouble = event->not_stored ? event->not_stored : state->fetch_trouble;
    }
    if (event->kind != KILN_EVENT_FETCH_QUEUED && !event->not_stored) {
        state->is_stored = true;
        state->is_final |= event->is_final;
    }
}

static const char *why_unwarmed(const kiln_event *build, const void *states)
{
    const key_state *state = kiln_map_get(states, kiln_bytes_of(build->report.key));
    if (!state->is_stored)
        return build->not_stored;
    if (build->entry && is_absent(build->entry))
        return "its entry was removed during the run (if the cache was full, raise "
               "CLKILN_CACHE_SIZE)";
    if (state->fetch_trouble)
        return state->fetch_trouble;
    if (state->unfinished_fetches > 0)
        return "its process did not end normally, so only the plain binary is stored";
    return state->is_final ? NULL : "only a worker process can make its fastest form, and none ran";
}

static void finish_fetch(key_state *state, const char *path)
{
    clkiln_error error = {0};
    if (state->unfinished_fetches <= 0 || !clkiln_private_finish_fetch_1(path, &error))
        return;
    state->unfinished_fetches = 0;
    state->fetch_trouble = error.status != CLKILN_OK ? format_text("%s", error.message) : NULL;
    state->is_stored |= !state->fetch_trouble;
    state->is_final |= !state->fetch_trouble;
}

void finish_warming(const event_list *events, const char *fetches)
{
    kiln_map states = {0};
    for (size_t i = 0; i < events->count; i++) {
        const kiln_bytes key = kiln_bytes_of(events->items[i].report.key);
        key_state *state = kiln_map_get(&states, key);
        state = state ? state : allocate(1, sizeof *state);
        kiln_map_set(&command_arena, &states, key, state);
        add_to_state(state, &events->items[i]);
    }
    checked("");
    for (size_t i = 0; fetches && i < events->count; i++) {
        const char *key = events->items[i].report.key;
        finish_fetch(kiln_map_get(&states, kiln_bytes_of(key)), format_text("%s/%s", fetches, key));
    }
    warn_of(events, "these programs are not stored in their fastest form", why_unwarmed, &states);
}

static const char *why_unrecorded(const kiln_event *build, const void *user)
{
    (void)user;
    return build->not_recorded;
}

void warn_of_unrecorded(const event_list *events)
{
    warn_of(events, "these programs are left out of the recording", why_unrecorded, NULL);
}
