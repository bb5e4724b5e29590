/* The two routes by which a program's calls reach the hooks. A process may have several loaders,
 * and so both routes. kiln_cl always leads past the hooks to the driver. Thread-safe. */
#ifndef KILN_LAYER_ROUTES_H
#define KILN_LAYER_ROUTES_H

#include "layer/table.h"

/* `target` has at least `count` entries, which is no more than ours. Returns the table for the
 * loader, or NULL if the layer has to stay out of this place in the chain. */
const cl_icd_dispatch *kiln_serve_as_layer(const cl_icd_dispatch *target, size_t count);

/* Puts the hooks in the table of each driver that the loader whose code is at `loader` uses. */
void kiln_serve_in_drivers(kiln_function loader);

#endif
