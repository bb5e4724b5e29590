/* What a handle knows of one device, or of an architecture that it compiles for without one. */
#ifndef KILN_DEVICE_H
#define KILN_DEVICE_H

#include "base/text.h"
#include "os/thread.h"

#include <clkiln/device.h>

#include <stdatomic.h>

/* Read-only once described, but for the last members. */
typedef struct kiln_device {
    const struct kiln_runtime *runtime;
    const struct kiln_compiler *compiler;
    void *driver;     /* what the runtime's start() returned */
    void *native;     /* the bound target's `device` */
    const char *arch; /* the bound target's `arch`, or "" */
    kiln_arena arena; /* holds all below */

    clkiln_facts facts;
    /* Pairs of a label ("the driver version") and its value, for all that changes the code compiled
     * for this device. They go into the key, so like devices must have equal ones. A miss is
     * explained as "<label> changed". */
    kiln_strings identity;
    kiln_strings variables; /* OpenCL: see kiln_device_variables() */
    /* What a worker needs to find this very device; empty if another process cannot. */
    kiln_bytes address;
    size_t most_workers; /* that its memory has room for; 0 if they need none of it */
    void *extra;         /* the runtime's and the compiler's own */

    atomic_bool refuses_workers;
    kiln_mutex timing_lock;     /* guards the next, and is held through the work that decides it */
    bool has_lost_driver_cache; /* work that the driver should have remembered was slow */
    struct kiln_device *next;
} kiln_device;

#endif
