/* The little-endian ELF files in which GPUs' compilers return code. Any bytes are safe to read. */
#ifndef KILN_COMPILER_ELF_H
#define KILN_COMPILER_ELF_H

#include "base/text.h"

enum { KILN_NOT_ELF = -1 };
/* The header's e_type, or KILN_NOT_ELF. */
int kiln_elf_type(kiln_bytes bytes);

/* Empty if there is no such section. */
kiln_bytes kiln_elf_section(kiln_bytes bytes, const char *name);

typedef struct kiln_elf_symbol {
    const char *name; /* lies in the file's bytes */
    bool is_defined;
    bool is_function;
} kiln_elf_symbol;
typedef KILN_LIST(kiln_elf_symbol) kiln_elf_symbols;

kiln_elf_symbols kiln_elf_list_symbols(kiln_bytes bytes, kiln_arena *arena);

#endif
