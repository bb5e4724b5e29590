/* From a recipe to what a task is made of: the snapshot, the key's ingredients and the text. */
#include "pipeline/recipe.h"

#include "base/files.h"
#include "source/mirror.h"
#include "source/overrides.h"
#include "task/key.h"
#include "translate/translate.h"

#include <string.h>

static bool complete(const kiln_recipe *recipe, kiln_snapshot *snapshot, clkiln_error *error)
{
    return kiln_snapshot_spirv(snapshot)
               ? kiln_spirv_fit(&recipe->spirv, snapshot, error)
               : kiln_snapshot_expand(snapshot, &recipe->early, &recipe->late);
}

bool kiln_recipe_take_snapshot(const kiln_recipe *recipe, kiln_snapshot *snapshot,
                               kiln_arena *arena, clkiln_error *error)
{
    const kiln_origin *origin = &recipe->origin;
    if (origin->verbatim ? !kiln_snapshot_take_verbatim(snapshot, origin, arena, error) ||
                               !kiln_mirror_check(snapshot)
                         : !kiln_snapshot_take(snapshot, origin, arena, error) ||
                               !complete(recipe, snapshot, error))
        return false;
    if (recipe->uncacheable)
        kiln_snapshot_mark_uncacheable(snapshot, "%s", recipe->uncacheable);
    if (recipe->has_hidden_defines && snapshot->has_macro_includes)
        kiln_snapshot_mark_uncacheable(
            snapshot, "a driver's variable defines macros, which could name an include");
    if (!origin->verbatim &&
        !kiln_snapshot_follow_overrides(snapshot, origin, &recipe->early, &recipe->late))
        return false;
    if (snapshot->uncacheable || snapshot->has_macro_includes ||
        kiln_snapshot_has_missing(snapshot))
        snapshot->working_directory = kiln_path_absolute(arena, snapshot->working_directory);
    return true;
}

static bool defines_mention(const kiln_defines *defines, const char *word)
{
    for (size_t i = 0; i < defines->count; i++)
        if (defines->items[i].value && strstr(defines->items[i].value, word))
            return true;
    return false;
}

bool kiln_recipe_needs_warp_size(const kiln_recipe *recipe, const kiln_snapshot *snapshot)
{
    if (kiln_snapshot_spirv(snapshot))
        return false;
    for (size_t i = 0; !recipe->warp_size && i < recipe->warp_names.count; i++) {
        const char *name = recipe->warp_names.items[i];
        if (snapshot->uncacheable || recipe->has_hidden_defines ||
            kiln_snapshot_mentions(snapshot, name) || defines_mention(&recipe->early, name) ||
            defines_mention(&recipe->late, name))
            return true;
    }
    return false;
}

const char *kiln_recipe_options(const kiln_recipe *recipe, kiln_arena *arena)
{
    return recipe->origin.verbatim ? recipe->origin.verbatim->options
                                   : kiln_options_join(arena, &recipe->setup.options);
}

static kiln_strings options_for(const kiln_recipe *recipe, const kiln_snapshot *snapshot,
                                kiln_arena *arena)
{
    return kiln_snapshot_spirv(snapshot) ? kiln_spirv_options(&recipe->setup.options, arena)
                                         : recipe->setup.options;
}

/* Each has a label of its own, so that a reason names what has changed. */
static void add_unit_flags(kiln_text *ingredients, unsigned flags)
{
    const unsigned language = flags & ~(unsigned)(KILN_UNIT_HAS_SIBLINGS | KILN_UNIT_STAYS_PTX);
    kiln_key_add(ingredients, "the language",
                 kiln_bytes_of(kiln_format(ingredients->arena, "%u", language)));
    if (flags & KILN_UNIT_HAS_SIBLINGS)
        kiln_key_add(ingredients, "the link with other parts", kiln_bytes_of("1"));
    if (flags & KILN_UNIT_STAYS_PTX)
        kiln_key_add(ingredients, "the check of PTX for undefined symbols", kiln_bytes_of("1"));
}

kiln_bytes kiln_recipe_ingredients(const kiln_recipe *recipe, const kiln_snapshot *snapshot,
                                   kiln_arena *arena)
{
    kiln_text ingredients = {.arena = arena};
    const kiln_strings options = options_for(recipe, snapshot, arena);
    kiln_key_add_snapshot(&ingredients, snapshot);
    if (kiln_snapshot_spirv(snapshot))
        kiln_spirv_add_to_key(&ingredients, kiln_snapshot_spirv(snapshot));
    else
        kiln_key_add_defines(&ingredients, &recipe->early, &recipe->late);
    if (!snapshot->verbatim)
        kiln_key_add_strings(&ingredients, "the options", &options);
    kiln_key_add_strings(&ingredients, "the template instances", &recipe->instances);
    add_unit_flags(&ingredients, recipe->setup.unit_flags);
    kiln_key_add_device(&ingredients, &recipe->identity);
    if (recipe->setup.unit_flags & KILN_UNIT_OPENCL_AS_CUDA)
        kiln_key_add(&ingredients, "clkiln's translator", kiln_bytes_of(kiln_translator_hash));
    if (snapshot->verbatim && recipe->layers)
        kiln_key_add(&ingredients, "the OpenCL layers", kiln_bytes_of(recipe->layers));
    return kiln_text_bytes(&ingredients);
}

/* A name that only "##" puts together has not been probed, and must not count as 0 in an #if. */
static kiln_defines with_unprobed_warp_size(const kiln_recipe *recipe, kiln_arena *arena)
{
    const char *trap = "name_the_warp_size_in_full_to_have_it_measured()";
    return recipe->warp_size ? recipe->early : kiln_recipe_define_warp_names(recipe, trap, arena);
}

void kiln_recipe_render(const kiln_recipe *recipe, const kiln_snapshot *snapshot, kiln_hash token,
                        kiln_rendering *rendering, kiln_arena *arena)
{
    *rendering = (kiln_rendering){
        .unit = {.instances = recipe->instances, .flags = recipe->setup.unit_flags}};
    const kiln_strings options = options_for(recipe, snapshot, arena);
    kiln_strings_add_all(arena, &rendering->unit.options, &options);
    const kiln_defines early = with_unprobed_warp_size(recipe, arena);
    if (snapshot->verbatim)
        kiln_render_verbatim(&rendering->unit, snapshot, token, arena);
    else
        kiln_render(rendering, snapshot, &early, &recipe->late, token, arena);
}
