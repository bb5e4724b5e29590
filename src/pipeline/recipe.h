/* A request with all that the handle, the device and the environment add to it. It is plain data,
 * and making it reads no kernel file. */
#ifndef KILN_RECIPE_H
#define KILN_RECIPE_H

#include "device/vendors.h"
#include "pipeline/handle.h"
#include "pipeline/spirv.h"
#include "source/rendering.h"

typedef struct kiln_recipe {
    unsigned flags;  /* the request's, and those that its limits and the variables imply */
    bool must_store; /* the request itself asks for warming */
    bool dumps;
    bool needs_log; /* to check it for warnings, or to show it */
    kiln_outputs outputs;
    bool can_improve_entry; /* warming here can add to an entry that is not final */
    double timeout;
    int64_t limits[CLKILN_RESOURCE_COUNT]; /* they count only with CLKILN_RESOURCES */
    kiln_origin origin;
    const char *named_root; /* as the request spells it, or NULL; borrowed */
    kiln_table files;
    kiln_defines early; /* before the preamble; each list is sorted and has each name once */
    kiln_defines late;
    kiln_strings warp_names; /* what the warp size is defined as, once it is known */
    int warp_size;
    kiln_compiler_setup setup;
    kiln_spirv_plan spirv;
    kiln_strings instances;
    kiln_strings links;      /* the files to link with the main source */
    kiln_strings identity;   /* the device's */
    const char *layers;      /* the device's */
    const char *uncacheable; /* why an option or a variable forbids caching, or NULL */
    bool has_hidden_defines; /* a driver variable defines macros */
    clkiln_implementation implementation;
} kiln_recipe;

/* With a NULL `device` it is good only for finding files.
 * It borrows the source and the preamble from the request. */
bool kiln_recipe_make(kiln_recipe *recipe, clkiln *kiln, const kiln_device *device,
                      const clkiln_request *request, kiln_arena *arena, clkiln_error *error);

/* How many parts are compiled apart and then linked: 0, or else the main source and the others. */
size_t kiln_recipe_part_count(const kiln_recipe *recipe);
/* The recipe that compiles one of them to an object. It borrows from `whole`. */
kiln_recipe kiln_recipe_of_part(const kiln_recipe *whole, size_t index);

/* The options as one text, as the driver gets them. */
const char *kiln_recipe_options(const kiln_recipe *recipe, kiln_arena *arena);

void kiln_recipe_set_warp_size(kiln_recipe *recipe, int warp_size, kiln_arena *arena);
/* The early defines, with each name of the warp size as `value` unless they define it. */
kiln_defines kiln_recipe_define_warp_names(const kiln_recipe *recipe, const char *value,
                                           kiln_arena *arena);

/* Whether the size is still unknown, and some text or define names it. */
bool kiln_recipe_needs_warp_size(const kiln_recipe *recipe, const kiln_snapshot *snapshot);

const kiln_implementation *kiln_recipe_driver(const kiln_recipe *recipe);

/* Reads the files. `arena` and `error` stay in use as long as the snapshot does. */
bool kiln_recipe_take_snapshot(const kiln_recipe *recipe, kiln_snapshot *snapshot,
                               kiln_arena *arena, clkiln_error *error);
/* All that the key is the hash of. */
kiln_bytes kiln_recipe_ingredients(const kiln_recipe *recipe, const kiln_snapshot *snapshot,
                                   kiln_arena *arena);
/* `token` goes into the text, and so into the key of the driver's own cache. */
void kiln_recipe_render(const kiln_recipe *recipe, const kiln_snapshot *snapshot, kiln_hash token,
                        kiln_rendering *rendering, kiln_arena *arena);

#endif
