/* A SPIR-V module: its structure is checked and its constants are found, but no code is read. */
#ifndef KILN_SPIRV_H
#define KILN_SPIRV_H

#include "base/hash.h"

#include <clkiln/request.h>

typedef struct kiln_spirv_constant {
    uint32_t id;           /* its SpecId, which several may share */
    clkiln_spec_type type; /* CLKILN_SPEC_TEXT for a width that clkiln cannot set */
    uint32_t *instruction; /* in the module's words */
    bool is_set;
} kiln_spirv_constant;

typedef struct kiln_spirv {
    uint32_t *words; /* a copy, in this machine's byte order */
    size_t count;
    size_t debug_start; /* the index of the first word after the execution modes */
    int version;        /* 120 for 1.2 */
    int address_bits;
    kiln_strings kernels;
    KILN_LIST(kiln_spirv_constant) constants;
} kiln_spirv;

/* Whether it starts with the magic number, in either byte order. */
bool kiln_is_spirv(kiln_bytes bytes);
/* For a main source that lacks that number: why it must not be compiled as text either, or NULL. */
const char *kiln_spirv_why_not_text(const char *name, kiln_bytes text);

/* Returns NULL, or why no OpenCL driver should get these bytes. The caller checks the arena. */
const char *kiln_spirv_read(kiln_spirv *module, kiln_bytes bytes, kiln_arena *arena);

/* A constant's value is the bits of its type, or 0 or 1. Setting it changes the default in the
 * module. Not every compiler has a call for that, and a driver's own cache may overlook the call.
 */
uint64_t kiln_spirv_get(const kiln_spirv_constant *constant);
void kiln_spirv_set(kiln_spirv_constant *constant, uint64_t bits);

/* What a driver gets. It has `token` in a debug string, for the key of the driver's own cache. */
kiln_bytes kiln_spirv_render(const kiln_spirv *module, kiln_hash token, kiln_arena *arena);

#endif
