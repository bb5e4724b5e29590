#include "layer/routes.h"

#include "base/journal.h"
#include "compiler/opencl/opencl.h"
#include "layer/calls.h"
#include "layer/forward.h"
#include "layer/hooks.h"
#include "layer/patch.h"
#include "runtime/opencl/layers.h"

#include <stdatomic.h>
#include <string.h>

static kiln_table next;
static kiln_strings lower_layers;
const cl_icd_dispatch *const kiln_cl = &next.calls;
const kiln_strings *const kiln_cl_lower_layers = &lower_layers;

/* Only two loaders that start at the same moment ever wait for this. It guards all below. */
static atomic_flag is_busy = ATOMIC_FLAG_INIT;
static kiln_arena arena;
static kiln_table first_target; /* of the first loader with layers */
static kiln_table served;       /* what such a loader gets */
static bool is_layer;
static bool is_in_drivers;

static void lock(void)
{
    while (atomic_flag_test_and_set(&is_busy))
        continue;
}

/* Sets the entries that the layer serves, and no others. */
static void fill_hooks(cl_icd_dispatch *table)
{
    kiln_fill_build_calls(table);
    kiln_fill_program_calls(table);
    kiln_fill_kernel_calls(table);
    kiln_fill_extension_calls(table);
}

/* A driver's table and the exit handlers will point into this library. */
static void start(void)
{
    kiln_keep_loaded(kiln_loaded_name((kiln_function)start));
    kiln_journal_note_use();
    kiln_layer_start();
}

/* An application may unload its loader, and kiln_cl must stay good. The table also gives away a
 * layer that is registered in a place known only to this loader. */
static kiln_strings keep_what_is_below(const kiln_table *target)
{
    kiln_strings layers = kiln_cl_loaded_layers(&arena);
    const char *previous = NULL;
    for (size_t i = 0; i < KILN_ALL_ENTRIES; i++) {
        const char *library = kiln_loaded_name(target->entries[i]);
        if (library && library != previous) {
            kiln_keep_loaded(library);
            kiln_cl_add_layer(&arena, &layers, library);
            previous = library;
        }
    }
    return layers;
}

static bool become_layer(const kiln_table *target)
{
    const kiln_strings layers = keep_what_is_below(target);
    /* The hooks are in the drivers already, and so below those layers too. */
    if (arena.failed || (is_in_drivers && layers.count))
        return false;
    lower_layers = layers;
    first_target = *target;
    kiln_forward_others_to(&first_target);
    if (!is_in_drivers)
        next = *target;
    fill_hooks(&served.calls);
    for (size_t i = 0; i < KILN_ALL_ENTRIES; i++)
        if (!target->entries[i])
            served.entries[i] = NULL;
    is_layer = true;
    return true;
}

/* Any loader's own entries lead to the same drivers. Other layers do not, and if this one is among
 * them, it has been named twice. */
static bool leads_the_same_way(const kiln_table *target)
{
    for (size_t i = 0; i < KILN_ALL_ENTRIES; i++)
        if (target->entries[i] != first_target.entries[i] &&
            (kiln_cl_is_layer(kiln_loaded_name(target->entries[i])) ||
             kiln_cl_is_layer(kiln_loaded_name(first_target.entries[i]))))
            return false;
    return true;
}

const cl_icd_dispatch *kiln_serve_as_layer(const cl_icd_dispatch *target, size_t count)
{
    kiln_table copy = {0};
    memcpy(&copy, target, count * sizeof *copy.entries);
    lock();
    const bool serves = is_layer ? leads_the_same_way(&copy) : become_layer(&copy);
    if (serves)
        start();
    atomic_flag_clear(&is_busy);
    return serves ? &served.calls : NULL;
}

void kiln_serve_in_drivers(kiln_function loader)
{
    lock();
    /* A lower layer would call the hooks again, as it cannot be told to go past them. */
    if (!lower_layers.count) {
        kiln_table hooks = {0};
        fill_hooks(&hooks.calls);
        kiln_fill_forwarding(&next.calls);
        is_in_drivers = true;
        start();
        kiln_patch_drivers(loader, &hooks);
    }
    atomic_flag_clear(&is_busy);
}
