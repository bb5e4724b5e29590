#include "compiler/ocloc/zebin.h"

#include <string.h>

/* Sizes, and the offsets of members, in the 64-bit ELF structures. */
enum { FILE_TYPE = 16, FILE_SECTIONS = 40, FILE_SECTION_COUNT = 60, FILE_NAMES_SECTION = 62 };
enum { SECTION_NAME = 0, SECTION_OFFSET = 24, SECTION_SIZE = 32, SECTION_LINK = 40 };
enum { SYMBOL_NAME = 0, SYMBOL_SECTION = 6 };
enum { FILE_HEADER_SIZE = 64, SECTION_HEADER_SIZE = 64, SYMBOL_SIZE = 24 };

/* Empty, unless all of it lies inside. */
static kiln_bytes part_of(kiln_bytes whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        return (kiln_bytes){"", 0};
    return (kiln_bytes){whole.data + offset, (size_t)size};
}

static uint64_t number_at(kiln_bytes bytes, uint64_t offset, size_t size)
{
    const kiln_bytes digits = part_of(bytes, offset, size);
    uint64_t value = 0;
    for (size_t i = digits.size; i-- > 0;)
        value = value << 8 | (unsigned char)digits.data[i];
    return value;
}

static const char *name_at(kiln_bytes names, uint64_t offset)
{
    const bool ends = offset < names.size && memchr(names.data + offset, 0, names.size - offset);
    return ends ? names.data + offset : "";
}

static kiln_bytes section_table(kiln_bytes file)
{
    return part_of(file, number_at(file, FILE_SECTIONS, 8),
                   number_at(file, FILE_SECTION_COUNT, 2) * SECTION_HEADER_SIZE);
}

static kiln_bytes header_at(kiln_bytes file, uint64_t index)
{
    return part_of(section_table(file), index * SECTION_HEADER_SIZE, SECTION_HEADER_SIZE);
}

static kiln_bytes contents_of(kiln_bytes file, kiln_bytes header)
{
    return part_of(file, number_at(header, SECTION_OFFSET, 8), number_at(header, SECTION_SIZE, 8));
}

/* Empty if there is no such section, and then so are its contents. */
static kiln_bytes header_named(kiln_bytes file, const char *name)
{
    const kiln_bytes names =
        contents_of(file, header_at(file, number_at(file, FILE_NAMES_SECTION, 2)));
    for (uint64_t i = 0;; i++) {
        const kiln_bytes header = header_at(file, i);
        if (!header.size || strcmp(name_at(names, number_at(header, SECTION_NAME, 4)), name) == 0)
            return header;
    }
}

static kiln_strings undefined_symbols(kiln_bytes file, kiln_arena *arena)
{
    static const char *const patched_by_driver[] = {"__INTEL_", "INTEL_PATCH_", "__SubDeviceID",
                                                    NULL};
    const kiln_bytes header = header_named(file, ".symtab");
    const kiln_bytes symbols = contents_of(file, header);
    const kiln_bytes names = contents_of(file, header_at(file, number_at(header, SECTION_LINK, 4)));
    kiln_strings undefined = {0};
    for (size_t at = 0; symbols.size - at >= SYMBOL_SIZE; at += SYMBOL_SIZE) {
        const char *name = name_at(names, number_at(symbols, at + SYMBOL_NAME, 4));
        if (*name && number_at(symbols, at + SYMBOL_SECTION, 2) == 0 &&
            !kiln_starts_with_any(name, patched_by_driver))
            kiln_strings_add(arena, &undefined, name);
    }
    return undefined;
}

bool kiln_zebin_read(kiln_bytes binary, kiln_arena *arena, kiln_zebin *zebin)
{
    /* The older container, which has no .ze_info, is an ELF file too. */
    enum { OPENCL_EXECUTABLE = 0xff04 };
    static const char magic[] = "\177ELF\2\1";
    if (binary.size < FILE_HEADER_SIZE || memcmp(binary.data, magic, strlen(magic)) != 0 ||
        number_at(binary, FILE_TYPE, 2) == OPENCL_EXECUTABLE || !section_table(binary).size)
        return false;
    const kiln_bytes ze_info = contents_of(binary, header_named(binary, ".ze_info"));
    *zebin = (kiln_zebin){kiln_copy_bytes(arena, ze_info).data, undefined_symbols(binary, arena)};
    return true;
}
