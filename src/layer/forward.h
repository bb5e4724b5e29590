/* What a loader does, for when drivers' tables hold the hooks: these functions pass a call to the
 * driver of its first argument, but to the function that a hook replaced. */
#ifndef KILN_LAYER_FORWARD_H
#define KILN_LAYER_FORWARD_H

#include "layer/table.h"

/* Sets each entry that the layer calls. */
void kiln_fill_forwarding(cl_icd_dispatch *table);
/* Calls for a driver that was not patched then go to `loader`, which must last. */
void kiln_forward_others_to(const kiln_table *loader);

#endif
