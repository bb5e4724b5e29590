#include "runtime/opencl/layers.h"

#include "base/files.h"
#include "base/hash.h"
#include "os/environment.h"
#include "os/icd_loader.h"
#include "os/library.h"
#include "os/loaded.h"

static const char layer_entry[] = "clGetLayerInfo";
static const char list_variable[] = "OPENCL_LAYERS";
static const char registry_variable[] = "OPENCL_LAYER_PATH";

bool kiln_cl_is_layer(const char *library)
{
    return kiln_loaded_function(library, layer_entry) != NULL;
}

void kiln_cl_add_layer(kiln_arena *arena, kiln_strings *layers, const char *library)
{
    const kiln_function entry = kiln_loaded_function(library, layer_entry);
    if (!entry || kiln_loaded_function(library, "clkiln_private_leave_alone"))
        return;
    /* A relative name leads nowhere once the process has changed its directory. */
    const char *path = kiln_take(arena, kiln_library_holding(entry));
    if (!kiln_strings_have(layers, path ? path : library))
        kiln_strings_add(arena, layers, path ? path : kiln_copy(arena, library));
}

static void list_registered(kiln_collector *names)
{
    const char *registry = kiln_get_variable(registry_variable);
    kiln_list_registered(registry && *registry ? registry : kiln_usual_layer_registry, ".lay", true,
                         kiln_collect, names);
}

kiln_strings kiln_cl_loaded_layers(kiln_arena *arena)
{
    kiln_collector names = {.arena = arena};
    list_registered(&names);
    kiln_list_cut_variable(list_variable, kiln_collect, &names);
    kiln_strings layers = {0};
    for (size_t i = 0; i < names.list.count; i++)
        kiln_cl_add_layer(arena, &layers, names.list.items[i]);
    return layers;
}

const char *kiln_cl_identify_layers(kiln_arena *arena, const kiln_strings *layers)
{
    if (!layers->count)
        return NULL;
    kiln_text prints = {.arena = arena};
    for (size_t i = 0; i < layers->count; i++)
        if (!kiln_put_fingerprint(&prints, layers->items[i]))
            kiln_text_add(&prints, layers->items[i]);
    return kiln_copy(arena, kiln_hash_hex(kiln_hash_of(kiln_text_bytes(&prints))).text);
}

void kiln_cl_ask_for_layers(kiln_arena *arena, const kiln_strings *layers)
{
    kiln_collector registered = {.arena = arena};
    list_registered(&registered);
    if (registered.list.count)
        kiln_set_variable(registry_variable, kiln_empty_registry);
    kiln_set_variable(list_variable, kiln_strings_join(arena, layers, kiln_path_list_separators));
}
