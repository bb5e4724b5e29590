/* A translation unit: the text and options that a compiler gets. It is sent to workers and ranks.
 */
#ifndef KILN_UNIT_H
#define KILN_UNIT_H

#include "base/wire.h"

typedef struct kiln_unit_file {
    const char *name;
    kiln_bytes text;
    const char *link; /* when not "", this is a symbolic link to that path */
} kiln_unit_file;

/* For a back end that reads files, their names are relative to `stage`: a made-up absolute path in
 * the texts and options, which staging replaces with a real one. For a back end that takes headers
 * in memory, each name is exactly what some #include spells. */
typedef struct kiln_unit {
    kiln_bytes source; /* or a SPIR-V module, with its constants set */
    kiln_strings options;
    kiln_strings instances; /* clkiln_request.instances */
    unsigned flags;         /* the KILN_UNIT_ bits */
    const char *stage;
    const char *directory; /* the working directory of the request */
    KILN_LIST(kiln_unit_file) files;

    /* A verbatim build has these, and its `options` only help to judge it. It must compile in
     * `directory`, unless that is "". */
    const char *verbatim_options;
    kiln_bytes watched; /* see watch.h */
} kiln_unit;

enum {
    KILN_UNIT_OPENCL_AS_CUDA = 1 << 0, /* the texts are OpenCL C, behind clkiln's shim */
    KILN_UNIT_INTEGER_TYPES = 1 << 1,  /* clkiln supplies int32_t and the like */
    KILN_UNIT_UNCACHEABLE = 1 << 2,    /* the compiler reads the user's own files */
    KILN_UNIT_HAS_COMPILED = 1 << 3,   /* it compiled elsewhere; now its live program is needed */
    /* The compiler's temporary files go into `stage`, so that a worker that is killed leaves none.
     */
    KILN_UNIT_WRITES_FILES = 1 << 4,
    KILN_UNIT_HAS_SIBLINGS = 1 << 12, /* CUDA: it is linked with other parts */
    /* CUDA: its PTX is checked for undefined symbols, which release 0.1.0 stored unchecked. */
    KILN_UNIT_STAYS_PTX = 1 << 13,
    KILN_UNIT_HOLDS_TOOLKIT = 1 << 8, /* the toolkit's headers are among its files, as copies */
    KILN_UNIT_OBJECT = 1 << 5         /* it is compiled to be linked, and gives no live program */
};

bool kiln_unit_is_spirv(const kiln_unit *unit);
/* The options as one text, as a driver gets them. */
const char *kiln_unit_options(kiln_arena *arena, const kiln_unit *unit);
/* Whether a compile in this process would be in the right working directory. */
bool kiln_unit_can_compile_here(kiln_arena *arena, const kiln_unit *unit);

void kiln_put_unit(kiln_text *out, const kiln_unit *unit);
kiln_unit kiln_get_unit(kiln_reader *in, kiln_arena *arena);

#endif
