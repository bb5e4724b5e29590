/* The layer's executor. The application's own program has been built already, so it only reads the
 * artifact from that. */
#ifndef KILN_LAYER_READING_H
#define KILN_LAYER_READING_H

#include "layer/programs.h"

typedef struct kiln_reading {
    kiln_executor base;
    kiln_tracked *tracked;
    kiln_device *device;
    cl_int code;      /* of the build */
    bool is_log_only; /* the program may not be complete, or not for this device */
    bool has_binary;  /* the application has asked for it already */
} kiln_reading;

/* The `run` of a kiln_reading. */
bool kiln_read_build(kiln_executor *executor, const kiln_task *task, kiln_arena *arena,
                     kiln_artifact *artifact, clkiln_error *error);

/* Call this once the application has asked for the binaries: it has paid for them, so they are
 * stored at once, and no worker makes them again. */
void kiln_store_fetched(kiln_tracked *tracked);

#endif
