/* What a handle holds. Members are read-only after opening, unless marked. */
#ifndef KILN_HANDLE_H
#define KILN_HANDLE_H

#include "build/background.h"
#include "build/entry_points.h"
#include "build/turns.h"
#include "source/options.h"
#include "source/root.h"
#include "source/table.h"

typedef struct kiln_known_device {
    kiln_device device;
    atomic_bool refuses_workers;
    /* Guards the next, and is held through the compile that decides it. */
    pthread_mutex_t trial_lock;
    bool has_lost_own_cache; /* a compile that the driver should have remembered was slow */
    struct kiln_known_device *next;
} kiln_known_device;

struct clkiln {
    kiln_arena arena;
    kiln_environment environment;
    clkiln_conventions conventions;
    kiln_root root;
    kiln_option_lists common; /* the caller's, for every build */
    kiln_option_lists extra;  /* from BUILD_OPTIONS */
    const char *preamble;
    kiln_table files;
    const char *dump_dir;
    int jobs; /* 0: as many as the machine allows */
    bool may_start_workers;
    double timeout;
    const char *worker;   /* the caller's choice, or NULL */
    const char *own_path; /* or NULL */

    /* Each of these is thread-safe by itself. */
    kiln_logger logger;
    kiln_cache cache;
    kiln_turns turns;
    kiln_background background;
    atomic_bool has_swept_stages;
    atomic_bool has_warned_of_workers;

    pthread_mutex_t lock; /* guards the two below */
    void *drivers[CLKILN_BACKEND_CUDA + 1];
    kiln_known_device *devices;
};

/* Binds `target`. The device belongs to the handle. NULL on failure. */
kiln_known_device *kiln_handle_device(clkiln *kiln, clkiln_target *target, clkiln_error *error);

#endif
