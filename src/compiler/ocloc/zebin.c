#include "compiler/ocloc/zebin.h"

#include "compiler/elf.h"

static kiln_strings undefined_symbols(kiln_bytes binary, kiln_arena *arena)
{
    static const char *const patched_by_driver[] = {"__INTEL_", "INTEL_PATCH_", "__SubDeviceID",
                                                    NULL};
    const kiln_elf_symbols symbols = kiln_elf_list_symbols(binary, arena);
    kiln_strings undefined = {0};
    for (size_t i = 0; i < symbols.count; i++) {
        const char *name = symbols.items[i].name;
        if (*name && !symbols.items[i].is_defined && !kiln_starts_with_any(name, patched_by_driver))
            kiln_strings_add(arena, &undefined, name);
    }
    return undefined;
}

bool kiln_zebin_read(kiln_bytes binary, kiln_arena *arena, kiln_zebin *zebin)
{
    /* The older container, which has no .ze_info, is an ELF file of this type. */
    enum { OPENCL_EXECUTABLE = 0xff04 };
    const int type = kiln_elf_type(binary);
    if (type == KILN_NOT_ELF || type == OPENCL_EXECUTABLE)
        return false;
    const kiln_bytes ze_info = kiln_elf_section(binary, ".ze_info");
    *zebin = (kiln_zebin){kiln_copy_bytes(arena, ze_info).data, undefined_symbols(binary, arena)};
    return true;
}
