/* The input is taken as a SPIR-V module, and each of its constants is set. */
#include "fuzz/fuzz.h"

#include "source/specs.h"

static void set_constants(kiln_arena *arena, kiln_spirv *module)
{
    for (size_t i = 0; i < module->constants.count; i++) {
        const kiln_spirv_constant *constant = &module->constants.items[i];
        const clkiln_spec spec = {.id = constant->id, .text = "1"};
        kiln_specs specs = {0};
        REQUIRE(kiln_specs_take(&specs, &spec, 1, arena, NULL));
        if (kiln_specs_apply(&specs, module, "a.spv", NULL))
            REQUIRE(constant->is_set && kiln_spirv_get(constant) != 0);
    }
}

void fuzz_spirv(kiln_arena *arena, kiln_bytes input)
{
    kiln_spirv module, again;
    if (!kiln_is_spirv(input) || kiln_spirv_read(&module, input, arena))
        return;
    /* Rendering takes one more id. */
    module.words[3] = 1;
    set_constants(arena, &module);
    const kiln_bytes rendered = kiln_spirv_render(&module, kiln_hash_of(input), arena);
    REQUIRE(!kiln_spirv_read(&again, rendered, arena));
    REQUIRE(kiln_strings_equal(&again.kernels, &module.kernels));
    REQUIRE(again.constants.count == module.constants.count);
    for (size_t i = 0; i < again.constants.count; i++)
        REQUIRE(kiln_spirv_get(&again.constants.items[i]) ==
                kiln_spirv_get(&module.constants.items[i]));
    REQUIRE(*kiln_spirv_listing(rendered, arena));
}
