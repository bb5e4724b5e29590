/* The values that a request gives to SPIR-V's specialization constants. */
#ifndef KILN_SPECS_H
#define KILN_SPECS_H

#include "source/spirv.h"

/* Sorted by id, with each id once. Each keeps its type, but has its value in `text` alone. */
typedef KILN_LIST(clkiln_spec) kiln_specs;

/* Copies a caller's list. */
bool kiln_specs_take(kiln_specs *specs, const clkiln_spec *given, size_t count, kiln_arena *arena,
                     clkiln_error *error);

/* Sets those constants that the module has. `name` is the module's, for messages. */
bool kiln_specs_apply(const kiln_specs *specs, kiln_spirv *module, const char *name,
                      clkiln_error *error);

/* A module's version, kernels and constants as text, for people. */
const char *kiln_spirv_listing(kiln_bytes bytes, kiln_arena *arena);

#endif
