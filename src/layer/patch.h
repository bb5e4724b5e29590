/* Puts hooks into drivers' own dispatch tables, for a loader that has no layers. */
#ifndef KILN_LAYER_PATCH_H
#define KILN_LAYER_PATCH_H

#include "layer/table.h"

/* Does so for each driver that the loader whose code is at `loader` has loaded or is about to. Not
 * thread-safe, but other threads may be calling the drivers or the two functions below. */
void kiln_patch_drivers(kiln_function loader, const kiln_table *hooks);

/* Returns a table with the driver's own function at `entry`, or NULL if `table` was not patched. */
const kiln_table *kiln_unpatched(const kiln_table *table, size_t entry);
/* Returns NULL after the last one. */
cl_platform_id kiln_patched_platform(size_t index);

#endif
