/* What a request and a device mean for a source that turns out to be SPIR-V. */
#ifndef KILN_PIPELINE_SPIRV_H
#define KILN_PIPELINE_SPIRV_H

#include "device/device.h"
#include "source/options.h"
#include "source/snapshot.h"
#include "source/specs.h"

/* It is part of every recipe, as that is made before any file is read. */
typedef struct kiln_spirv_plan {
    kiln_specs specs;
    const char *text_setting; /* one of the request's own that acts only on text, or NULL */
    const char *device;       /* its name in messages; NULL if there is none */
    int version;              /* these two are the device's */
    int address_bits;
} kiln_spirv_plan;

/* `own` holds the request's lists. `device` may be NULL. */
bool kiln_spirv_plan_make(kiln_spirv_plan *plan, const kiln_device *device,
                          const clkiln_request *request, const kiln_option_lists *own,
                          kiln_arena *arena, clkiln_error *error);

/* Refuses a module that the device cannot take, and sets its constants. */
bool kiln_spirv_fit(const kiln_spirv_plan *plan, const kiln_snapshot *snapshot,
                    clkiln_error *error);
/* Refuses what would act on no part of a program. `snapshot` lists the files of all parts. */
bool kiln_spirv_check_program(const kiln_spirv_plan *plan, const kiln_snapshot *snapshot,
                              clkiln_error *error);
/* Whether some part of it is SPIR-V, and whether every part is. */
bool kiln_has_spirv(const kiln_snapshot *snapshot);
bool kiln_is_all_spirv(const kiln_snapshot *snapshot);

/* The options without the defines that a compiler's header would have to see. */
kiln_strings kiln_spirv_options(const kiln_strings *options, kiln_arena *arena);
void kiln_spirv_add_to_key(kiln_text *ingredients, const kiln_spirv *module);

#endif
