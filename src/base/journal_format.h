/* What the library and `clkiln run` agree on about the journal. That is a private directory in
 * which each process of the command tells `clkiln run` what it built. Every file in it is renamed
 * into place, so writers need no lock, and one that is killed leaves nothing half-written. */
#ifndef KILN_JOURNAL_FORMAT_H
#define KILN_JOURNAL_FORMAT_H

#include "base/codec.h"

#define KILN_JOURNAL_VARIABLE "CLKILN_JOURNAL"

/* A file that exists once any process has used OpenCL or the library. */
#define KILN_JOURNAL_SEEN "seen"
/* A file that exists if something could not be written. */
#define KILN_JOURNAL_INCOMPLETE "incomplete"
/* `clkiln run` asks for the contents of these three directories by making them. Events are named so
 * that they sort by time, recorded programs by their hash, and final fetches by their key. */
#define KILN_JOURNAL_EVENTS "events"
#define KILN_JOURNAL_PROGRAMS "programs"
#define KILN_JOURNAL_FETCHES "fetches"
/* The start of the name of a file that is still being written. */
#define KILN_JOURNAL_PARTIAL "partial-"

typedef enum kiln_event_kind {
    KILN_EVENT_BUILD,
    /* These two are for a final fetch, and have only the report's key and `not_stored`. */
    KILN_EVENT_FETCH_QUEUED,
    KILN_EVENT_FETCH_ENDED,
    KILN_EVENT_KIND_COUNT
} kiln_event_kind;

typedef struct kiln_event {
    kiln_event_kind kind;
    clkiln_report report; /* without its root, files and source */
    const char *device;
    bool is_final; /* the program's artifact was, when the build finished */

    /* Each of the rest may be NULL. */
    const char *file;
    const char *as_device;
    const char *entry;        /* the path of its entry, if that is in the handle's own cache */
    const char *not_stored;   /* why it is in no cache on disk */
    const char *program;      /* the name of its file in KILN_JOURNAL_PROGRAMS */
    const char *not_recorded; /* why it has none */
} kiln_event;

/* All that it takes to repeat a build, without what environment variables added to it. */
typedef struct kiln_recorded_program {
    /* It has no name. It has the handle's settings too, and `files` are all that the build read.
     * Each define is raw text or a removal. `root` is "" if there was none. */
    clkiln_request request;
    clkiln_overrides overrides; /* in place of the request's */
    const clkiln_define *handle_defines;
    size_t handle_define_count;
    clkiln_conventions conventions;
    clkiln_backend backend;
} kiln_recorded_program;

/* Reading fails on what a release with another format wrote. */
void kiln_code_event(const kiln_codec *wire, kiln_event *event);
void kiln_code_recorded_program(const kiln_codec *wire, kiln_recorded_program *program);

/* Carries out the final fetch at `path`, which its process left undone, and sets `error` if that
 * fails. Returns false if no such fetch is written there. It gives this process the other's
 * environment meanwhile, so no other thread may run. */
CLKILN_API bool clkiln_private_finish_fetch_1(const char *path, clkiln_error *error);

#endif
