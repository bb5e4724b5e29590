#include "fake_cuda/module.h"

#include "fake_cuda/elf_layout.h"

#include <stdlib.h>
#include <string.h>

static uint32_t number_at(const char *bytes, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static elf_header header_of(const char *cubin)
{
    elf_header header;
    memcpy(&header, cubin, sizeof header);
    return header;
}

static elf_section section_at(const char *cubin, size_t index)
{
    elf_section section;
    memcpy(&section, cubin + header_of(cubin).e_shoff + index * sizeof section, sizeof section);
    return section;
}

/* An empty one if there is none. */
static elf_section section_named(const char *cubin, const char *prefix, const char *rest)
{
    const elf_header header = header_of(cubin);
    const char *names = cubin + section_at(cubin, header.e_shstrndx).sh_offset;
    for (size_t i = 0; i < header.e_shnum; i++) {
        const char *name = names + section_at(cubin, i).sh_name;
        if (strncmp(name, prefix, strlen(prefix)) == 0 && strcmp(name + strlen(prefix), rest) == 0)
            return section_at(cubin, i);
    }
    return (elf_section){0};
}

/* Each attribute is a format, a tag and 16 bits, which in one format count the bytes to follow. */
static void read_parameters(const char *cubin, struct CUfunc_st *function)
{
    enum { SIZED_FORMAT = 4, PARAMETER_TAG = 0x17, SIZE_SHIFT = 18 };
    const elf_section info = section_named(cubin, ".nv.info.", function->symbol);
    const char *end = cubin + info.sh_offset + info.sh_size;
    for (const char *at = cubin + info.sh_offset; at < end;
         at += 4 + (at[0] == SIZED_FORMAT ? number_at(at + 2, 2) : 0)) {
        if (at[1] != PARAMETER_TAG || number_at(at + 8, 2) >= FAKE_CUDA_ARGUMENTS)
            continue;
        const size_t index = number_at(at + 8, 2);
        function->offsets[index] = number_at(at + 10, 2);
        function->sizes[index] = number_at(at + 12, 4) >> SIZE_SHIFT;
        function->parameter_count++;
    }
}

static struct CUfunc_st *add_function(struct CUmod_st *module, const char *symbol)
{
    struct CUfunc_st *function = &module->functions[module->function_count++];
    snprintf(function->symbol, sizeof function->symbol, "%.*s", (int)strcspn(symbol, "("), symbol);
    return function;
}

static void read_symbol(const char *cubin, elf_symbol symbol, const char *name,
                        struct CUmod_st *module)
{
    enum { ENTRY_BIT = 0x10 };
    const int type = symbol.st_info & ELF_SYMBOL_TYPE_MASK;
    if (type == ELF_FUNCTION && (symbol.st_other & ENTRY_BIT) &&
        module->function_count < FAKE_SYMBOLS) {
        struct CUfunc_st *function = add_function(module, name);
        function->static_shared_size = (int)section_named(cubin, ".nv.shared.", name).sh_size;
        read_parameters(cubin, function);
    } else if (type == ELF_OBJECT && symbol.st_size <= FAKE_CUDA_ARGUMENT_SIZE &&
               module->variable_count < FAKE_SYMBOLS) {
        const elf_section section = section_at(cubin, symbol.st_shndx);
        fake_variable *variable = &module->variables[module->variable_count++];
        snprintf(variable->symbol, sizeof variable->symbol, "%s", name);
        variable->size = symbol.st_size;
        if (section.sh_type == ELF_SECTION_WITH_BYTES)
            memcpy(variable->value, cubin + section.sh_offset + symbol.st_value, symbol.st_size);
    }
}

static void read_cubin(const char *cubin, struct CUmod_st *module)
{
    enum { ABI_OF_CUDA_13 = 8 };
    const elf_header header = header_of(cubin);
    const bool is_new = header.e_ident[ELF_ABI_VERSION_BYTE] >= ABI_OF_CUDA_13;
    module->capability = (int)(header.e_flags >> (is_new ? 8 : 0) & 0xFF);
    const elf_section table = section_named(cubin, ".symtab", "");
    const char *names = cubin + section_at(cubin, table.sh_link).sh_offset;
    for (size_t at = 0; at < table.sh_size; at += sizeof(elf_symbol)) {
        elf_symbol symbol;
        memcpy(&symbol, cubin + table.sh_offset + at, sizeof symbol);
        read_symbol(cubin, symbol, names + symbol.st_name, module);
    }
}

static bool read_ptx(const char *ptx, struct CUmod_st *module)
{
    const char *target = strstr(ptx, ".target sm_");
    const char *release = strstr(ptx, "release ");
    if (!target || (*ptx != '/' && *ptx != '.'))
        return false;
    module->is_ptx = true;
    module->capability = (int)strtol(target + strlen(".target sm_"), NULL, 10);
    if (release) {
        char *dot;
        module->toolkit = (int)strtol(release + strlen("release "), &dot, 10) * 1000;
        module->toolkit += (int)strtol(dot + 1, NULL, 10) * 10;
    }
    for (const char *at = ptx;
         (at = strstr(at, ".entry ")) && module->function_count < FAKE_SYMBOLS;)
        add_function(module, at += strlen(".entry "));
    return true;
}

bool fake_read_image(const char *image, struct CUmod_st *module)
{
    if (strncmp(image, "\x50\xED\x55\xBA", 4) == 0) {
        const char *entry = image + number_at(image + 6, 2);
        image = entry + number_at(entry + 4, 4);
    }
    if (strncmp(image, ELF_MAGIC, strlen(ELF_MAGIC)) != 0)
        return read_ptx(image, module);
    read_cubin(image, module);
    return true;
}
