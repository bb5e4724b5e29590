/* Other people's OpenCL layers. They may change what the driver compiles. */
#ifndef KILN_RUNTIME_OPENCL_LAYERS_H
#define KILN_RUNTIME_OPENCL_LAYERS_H

#include "base/text.h"

/* Whether `library` is loaded, and is a layer. It may be NULL. */
bool kiln_cl_is_layer(const char *library);
/* Adds its absolute path if it is a loaded layer that is neither clkiln's nor listed already. */
void kiln_cl_add_layer(kiln_arena *arena, kiln_strings *layers, const char *library);
/* Those that are registered or in OPENCL_LAYERS, and loaded by now. The lowest comes first. */
kiln_strings kiln_cl_loaded_layers(kiln_arena *arena);

/* Returns a hash of their files, or NULL for an empty list. */
const char *kiln_cl_identify_layers(kiln_arena *arena, const kiln_strings *layers);

/* For a worker, before its first OpenCL call: has the loader take this list, and no other layer. */
void kiln_cl_ask_for_layers(kiln_arena *arena, const kiln_strings *layers);

#endif
