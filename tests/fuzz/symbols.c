/* The input is a compiled object, which is linked with itself. */
#include "fuzz/fuzz.h"

#include "compiler/symbols/faults.h"
#include "compiler/symbols/symbols.h"

void fuzz_symbols(kiln_arena *arena, kiln_bytes input)
{
    kiln_symbols symbols = {0};
    const bool is_module =
        kiln_bitcode_symbols(input, arena, &symbols) || kiln_spirv_symbols(input, arena, &symbols);
    REQUIRE(is_module || !symbols.count);
    bool has_definition = false;
    for (size_t i = 0; i < symbols.count; i++) {
        REQUIRE(lies_within(symbols.items[i].name, input));
        has_definition |= symbols.items[i].is_defined && !symbols.items[i].is_weak;
    }
    const kiln_artifact objects[] = {{.name = "a", .binary = input},
                                     {.name = "b", .binary = input}};
    const kiln_symbol_faults faults = kiln_find_symbol_faults(objects, KILN_COUNT(objects), arena);
    REQUIRE(!has_definition || kiln_starts_with(faults.certain, "error: symbol "));
}
