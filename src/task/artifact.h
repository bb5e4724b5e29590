/* The result of a task. */
#ifndef KILN_ARTIFACT_H
#define KILN_ARTIFACT_H

#include "base/resources.h"

typedef enum kiln_artifact_kind {
    KILN_ARTIFACT_PROGRAM,
    KILN_ARTIFACT_WARP_SIZE,
    KILN_ARTIFACT_SURVEY, /* in `answers` */
    KILN_ARTIFACT_KIND_COUNT
} kiln_artifact_kind;

/* Members that were not made are empty. */
typedef struct kiln_artifact {
    kiln_artifact_kind kind;
    int warp_size;
    kiln_bytes log;
    kiln_bytes binary;
    kiln_bytes fast_binary;            /* tried before `binary`: the cubin of NVIDIA's OpenCL */
    kiln_strings kernels;              /* pairs: a name, then its symbol */
    kiln_strings variables;            /* likewise, for the instances that are variables */
    const char *name;                  /* of the request that it was first made for, or NULL */
    const char *device;                /* that device's name, or NULL */
    kiln_bytes answers;                /* of a verbatim build: see kiln_cl_record_answers() */
    const clkiln_resources *resources; /* a row for each kernel, without its name; or NULL */
    bool is_final;                     /* warming would add nothing */
    bool is_measured;                  /* asking for resources would add nothing */

    /* The cache keeps none of these. */
    const char *options; /* as the compiler got them, or NULL */
    double seconds;      /* that the compiler took */
    void *program;       /* the live program, from a compile in this process */
} kiln_artifact;

/* Call it once `kernels` is set. It marks the artifact as measured, and returns its rows with
 * nothing told, or NULL if memory has run out. */
clkiln_resources *kiln_artifact_start_resources(kiln_artifact *artifact, kiln_arena *arena);

/* Whether it holds what a later build could use. */
bool kiln_artifact_is_storable(const kiln_artifact *artifact);

/* The payload of a cache record, whose name tells the kind. What is read points into the input. */
void kiln_put_stored_artifact(kiln_text *out, const kiln_artifact *artifact);
kiln_artifact kiln_get_stored_artifact(kiln_reader *in, kiln_artifact_kind kind, kiln_arena *arena);

/* All but the live program, for another process. */
void kiln_put_artifact(kiln_text *out, const kiln_artifact *artifact);
kiln_artifact kiln_get_artifact(kiln_reader *in, kiln_arena *arena);

#endif
