/* The little-endian ELF files in which GPUs' compilers return code. Any bytes are safe to read. */
#ifndef KILN_COMPILER_ELF_H
#define KILN_COMPILER_ELF_H

#include "base/text.h"

enum { KILN_NOT_ELF = -1, KILN_ELF_EXECUTABLE = 2 };
/* The header's e_type, or KILN_NOT_ELF. */
int kiln_elf_type(kiln_bytes bytes);

/* Empty if there is no such section. */
kiln_bytes kiln_elf_section(kiln_bytes bytes, const char *name);
/* It also counts for a section that takes no room in the file. */
uint64_t kiln_elf_section_size(kiln_bytes bytes, const char *name);

/* A number in a section, or 0 if it does not lie inside. */
uint64_t kiln_elf_number(kiln_bytes bytes, uint64_t offset, size_t size);

typedef struct kiln_elf_symbol {
    const char *name; /* lies in the file's bytes */
    bool is_defined;
    bool is_function;
} kiln_elf_symbol;
typedef KILN_LIST(kiln_elf_symbol) kiln_elf_symbols;

kiln_elf_symbols kiln_elf_list_symbols(kiln_bytes bytes, kiln_arena *arena);

#endif
