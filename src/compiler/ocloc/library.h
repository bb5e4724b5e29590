/* libocloc, which is Intel's ocloc command as one function. */
#ifndef KILN_OCLOC_LIBRARY_H
#define KILN_OCLOC_LIBRARY_H

#include "device/device.h"
#include "task/artifact.h"

typedef struct kiln_ocloc {
    /* oclocInvoke() and oclocFreeOutput() */
    int (*invoke)(unsigned count, const char **arguments, uint32_t source_count,
                  const uint8_t **sources, const uint64_t *source_sizes, const char **source_names,
                  uint32_t header_count, const uint8_t **headers, const uint64_t *header_sizes,
                  const char **header_names, uint32_t *output_count, uint8_t ***outputs,
                  uint64_t **output_sizes, char ***output_names);
    int (*free_output)(uint32_t *count, uint8_t ***outputs, uint64_t **sizes, char ***names);

    const kiln_device *device;
    kiln_arena *arena; /* for all results */
    /* It is from before November 2023, and cannot be asked about a device. */
    bool is_early;
} kiln_ocloc;

enum { KILN_OCLOC_BUILD_FAILURE = -11 };

typedef struct kiln_ocloc_result {
    int code; /* 0 on success */
    const char *log;
    kiln_bytes output; /* empty if there is none; a NUL follows it */
} kiln_ocloc_result;

bool kiln_ocloc_open(kiln_ocloc *ocloc, const kiln_device *device, kiln_arena *arena,
                     clkiln_error *error);
/* Loads the libraries that compile for it, if they lie beside it where the loader does not look. */
bool kiln_ocloc_load_neighbours(const kiln_ocloc *ocloc, clkiln_error *error);

/* The text of `ocloc COMMAND --help`. */
const char *kiln_ocloc_help(const kiln_ocloc *ocloc, const char *command);
/* The answer of `ocloc query`, or "". `arch` is NULL for a question about ocloc itself. */
const char *kiln_ocloc_query(const kiln_ocloc *ocloc, const char *question, const char *arch);
/* The output is a zebin for the device's architecture. It touches no file but the headers. */
kiln_ocloc_result kiln_ocloc_build(const kiln_ocloc *ocloc, kiln_bytes source, const char *options,
                                   const char *internal_options);
/* The output is SPIR-V, to be linked. */
kiln_ocloc_result kiln_ocloc_build_object(const kiln_ocloc *ocloc, kiln_bytes source,
                                          const char *options, const char *internal_options);
/* The output is a zebin. The log of a link that succeeds is that of its code generation. */
kiln_ocloc_result kiln_ocloc_build_linked(const kiln_ocloc *ocloc, const kiln_artifact *objects,
                                          size_t count, const char *options,
                                          const char *internal_options);

#endif
