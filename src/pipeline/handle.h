/* What a handle holds. Members are read-only after opening, unless marked. */
#ifndef KILN_HANDLE_H
#define KILN_HANDLE_H

#include "device/vendors.h"
#include "pipeline/background.h"
#include "pipeline/survey.h"
#include "source/options.h"
#include "source/root.h"
#include "source/table.h"

struct clkiln {
    kiln_arena arena;
    long process; /* the one that opened it */
    kiln_environment environment;
    clkiln_conventions conventions;
    kiln_root root;
    kiln_option_lists common; /* the caller's, for every build */
    kiln_option_lists extra;  /* from BUILD_OPTIONS */
    const char *preamble;
    kiln_table files;
    const char *dump_dir;
    double timeout;

    /* Each of these is thread-safe by itself. */
    kiln_logger logger;
    kiln_cache cache;
    kiln_pool pool;
    kiln_background background;

    kiln_mutex lock; /* guards those below */
    void *drivers[CLKILN_BACKEND_CUDA + 1];
    kiln_device *devices;
    kiln_arena compiler_arena;
    const clkiln_compiler *compilers[KILN_VENDOR_COUNT]; /* those that have been asked for */
};

/* Refuses the NULL that a failed clkiln_open() returns. */
bool kiln_check_handle(const clkiln *kiln, clkiln_error *error);

/* What the runtime's start() returned for this handle, started on first use. NULL on failure. */
void *kiln_handle_driver(clkiln *kiln, clkiln_backend backend, clkiln_error *error);

/* Binds `target`. The device belongs to the handle. NULL on failure. */
kiln_device *kiln_handle_device(clkiln *kiln, clkiln_target *target, clkiln_error *error);

/* As clkiln_find_compiler(). */
const clkiln_compiler *kiln_handle_compiler(clkiln *kiln, clkiln_vendor vendor,
                                            clkiln_error *error);

#endif
