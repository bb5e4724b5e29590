#include "compiler/elf.h"

#include <string.h>

/* The sizes of ELF's structures, and where their members are. A name comes first in each. */
typedef struct layout {
    size_t word;                                     /* the size of an offset or a size */
    size_t table_at, count_at, names_index_at;       /* in the file's header */
    size_t header_size, offset_at, size_at, link_at; /* of a section */
    size_t symbol_size, info_at, section_index_at;
} layout;

static const layout elf32 = {4, 32, 48, 50, 40, 16, 20, 24, 16, 12, 14};
static const layout elf64 = {8, 40, 60, 62, 64, 24, 32, 40, 24, 4, 6};

typedef struct elf {
    const layout *layout;
    kiln_bytes bytes;
    kiln_bytes headers; /* of its sections */
} elf;

/* Empty, unless all of it lies inside. */
static kiln_bytes part_of(kiln_bytes whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        return (kiln_bytes){"", 0};
    return (kiln_bytes){whole.data + offset, (size_t)size};
}

uint64_t kiln_elf_number(kiln_bytes bytes, uint64_t offset, size_t size)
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

static kiln_bytes header_at(const elf *file, uint64_t index)
{
    return part_of(file->headers, index * file->layout->header_size, file->layout->header_size);
}

static kiln_bytes contents_of(const elf *file, kiln_bytes header)
{
    const layout *form = file->layout;
    return part_of(file->bytes, kiln_elf_number(header, form->offset_at, form->word),
                   kiln_elf_number(header, form->size_at, form->word));
}

/* Empty if there is no such section, and then so are its contents. */
static kiln_bytes header_named(const elf *file, const char *name)
{
    const uint64_t names_index = kiln_elf_number(file->bytes, file->layout->names_index_at, 2);
    const kiln_bytes names = contents_of(file, header_at(file, names_index));
    for (uint64_t i = 0;; i++) {
        const kiln_bytes header = header_at(file, i);
        if (!header.size || strcmp(name_at(names, kiln_elf_number(header, 0, 4)), name) == 0)
            return header;
    }
}

/* It has no sections if the bytes are not an ELF file. */
static elf elf_of(kiln_bytes bytes)
{
    enum { CLASS_AT = 4 };
    const layout *form = kiln_elf_number(bytes, CLASS_AT, 1) == 1 ? &elf32 : &elf64;
    if (!kiln_bytes_equal(part_of(bytes, 0, 4), "\177ELF"))
        return (elf){form, bytes, {"", 0}};
    return (elf){form, bytes,
                 part_of(bytes, kiln_elf_number(bytes, form->table_at, form->word),
                         kiln_elf_number(bytes, form->count_at, 2) * form->header_size)};
}

int kiln_elf_type(kiln_bytes bytes)
{
    enum { TYPE_AT = 16 };
    return elf_of(bytes).headers.size ? (int)kiln_elf_number(bytes, TYPE_AT, 2) : KILN_NOT_ELF;
}

kiln_bytes kiln_elf_section(kiln_bytes bytes, const char *name)
{
    const elf file = elf_of(bytes);
    return contents_of(&file, header_named(&file, name));
}

uint64_t kiln_elf_section_size(kiln_bytes bytes, const char *name)
{
    const elf file = elf_of(bytes);
    return kiln_elf_number(header_named(&file, name), file.layout->size_at, file.layout->word);
}

kiln_elf_symbols kiln_elf_list_symbols(kiln_bytes bytes, kiln_arena *arena)
{
    enum { TYPE_MASK = 0xf, FUNCTION = 2 };
    const elf file = elf_of(bytes);
    const layout *form = file.layout;
    const kiln_bytes header = header_named(&file, ".symtab");
    const kiln_bytes table = contents_of(&file, header);
    const kiln_bytes names =
        contents_of(&file, header_at(&file, kiln_elf_number(header, form->link_at, 4)));
    kiln_elf_symbols symbols = {0};
    for (size_t at = 0; table.size - at >= form->symbol_size; at += form->symbol_size) {
        const kiln_elf_symbol symbol = {
            .name = name_at(names, kiln_elf_number(table, at, 4)),
            .is_defined = kiln_elf_number(table, at + form->section_index_at, 2) != 0,
            .is_function = (kiln_elf_number(table, at + form->info_at, 1) & TYPE_MASK) == FUNCTION};
        (void)KILN_PUSH(arena, &symbols, symbol);
    }
    return symbols;
}
