/* What a handle knows of one device, or of an architecture that it compiles for without one. */
#ifndef KILN_DEVICE_H
#define KILN_DEVICE_H

#include "base/text.h"
#include "os/thread.h"

#include <clkiln/device.h>

#include <stdatomic.h>

/* It is read-only once it is described, except for the last group of members. */
typedef struct kiln_device {
    const struct kiln_runtime *runtime;
    const struct kiln_compiler *compiler;
    void *driver;     /* what the runtime's start() returned */
    void *native;     /* the bound target's `device` */
    const char *arch; /* the bound target's `arch`, or "" */
    kiln_arena arena; /* holds all below */

    clkiln_facts facts;
    const struct kiln_implementation *quirks; /* OpenCL: its driver's row of the table */
    /* Pairs of a label ("the driver version") and its value, for all that changes the code compiled
     * for this device. They go into the key, so identical devices must have equal pairs. A miss is
     * explained as "<label> changed". */
    kiln_strings identity;
    kiln_strings variables; /* OpenCL: see kiln_device_variables() */
    /* OpenCL: tells apart the layers between clkiln and the driver; NULL if there is none. */
    const char *layers;
    /* What a worker needs to find this same device; empty if another process cannot. */
    kiln_bytes address;
    size_t most_workers;    /* as many as its memory holds; 0 if they use none of it */
    int spirv_version;      /* the highest that it takes, as 120 for 1.2; or 0 */
    int address_bits;       /* if it takes any */
    const char *nvrtc_arch; /* CUDA: `arch`, or the architecture of the GPU */
    const char *library;    /* the compiler's file, if it needs no driver */
    void *extra; /* CUDA: the kiln_nvrtc_state. OpenCL: the device, if it was retained. */

    atomic_bool refuses_workers;
    kiln_mutex timing_lock;     /* guards the next member, and is held during the timed work */
    bool has_lost_driver_cache; /* work that the driver should have remembered was slow */
    struct kiln_device *next;
} kiln_device;

#endif
