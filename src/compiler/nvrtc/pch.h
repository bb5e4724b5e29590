/* Precompiled headers: when to make one, and how long to keep it. NVRTC can use one only in the
 * process that made it. */
#ifndef KILN_NVRTC_PCH_H
#define KILN_NVRTC_PCH_H

#include "base/environment.h"
#include "compiler/nvrtc/pch_names.h"
#include "compiler/nvrtc/prefix.h"
#include "os/scratch.h"
#include "os/thread.h"
#include "task/task.h"

/* A header of libcu++ takes over 100 MB of temporary space. */
enum { KILN_MOST_PCHS = 4, KILN_MOST_PREFIXES = 64 };

typedef struct kiln_prefix_record {
    kiln_hash key; /* of the prefix and the options */
    uint64_t last_seen;
    unsigned sightings; /* since it last had a file */
    bool has_failed;
    kiln_descriptor file;  /* 0 if there is none */
    kiln_scratch workshop; /* stays open only where a file needs its name */
    kiln_pch_names *names; /* set with `file` */
} kiln_prefix_record;

/* Thread-safe. */
typedef struct kiln_pch_store {
    const kiln_environment *environment; /* borrowed */
    kiln_mutex lock;                     /* guards the rest */
    kiln_prefix_record records[KILN_MOST_PREFIXES];
    uint64_t clock;
    bool has_guessed; /* it has made a header for a prefix that it had not seen before */
    size_t made;
    size_t used;
} kiln_pch_store;

void kiln_pch_store_init(kiln_pch_store *store, const kiln_environment *environment);
void kiln_pch_store_destroy(kiln_pch_store *store);

typedef struct kiln_pch_request {
    const kiln_task *task;
    const kiln_nvrtc_texts *texts;
    const kiln_strings *options; /* as NVRTC gets them */
    /* Compiles with one more option. Returns the log, or NULL on any failure. */
    const char *(*compile)(void *user, const kiln_nvrtc_texts *texts, const char *option);
    void *user;
} kiln_pch_request;

/* If the last call of `compile` made the program with a precompiled header, this returns the log
 * that it would have had without. After NULL the caller must compile it plainly. */
const char *kiln_pch_compile(kiln_pch_store *store, const kiln_pch_request *request,
                             kiln_arena *arena);

#endif
