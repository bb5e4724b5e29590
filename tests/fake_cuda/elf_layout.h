/* The parts of a 64-bit ELF file that a cubin's reader needs. Not every system has <elf.h>. */
#ifndef FAKE_CUDA_ELF_LAYOUT_H
#define FAKE_CUDA_ELF_LAYOUT_H

#include <stdint.h>

#define ELF_MAGIC "\177ELF"

enum { ELF_ABI_VERSION_BYTE = 8, ELF_SECTION_WITH_BYTES = 1 };
enum { ELF_OBJECT = 1, ELF_FUNCTION = 2, ELF_SYMBOL_TYPE_MASK = 0xF };

typedef struct elf_header {
    unsigned char e_ident[16];
    uint16_t e_type, e_machine;
    uint32_t e_version;
    uint64_t e_entry, e_phoff, e_shoff;
    uint32_t e_flags;
    uint16_t e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;
} elf_header;

typedef struct elf_section {
    uint32_t sh_name, sh_type;
    uint64_t sh_flags, sh_addr, sh_offset, sh_size;
    uint32_t sh_link, sh_info;
    uint64_t sh_addralign, sh_entsize;
} elf_section;

typedef struct elf_symbol {
    uint32_t st_name;
    unsigned char st_info, st_other;
    uint16_t st_shndx;
    uint64_t st_value, st_size;
} elf_symbol;

#endif
