/* SPIR-V is a header and then instructions, in words of 32 bits. Kernels are entry points, and each
 * other symbol has a decoration with its name. All of these come before the first function. */
#include "compiler/symbols/symbols.h"

#include "base/map.h"

#include <stdint.h>
#include <string.h>

enum { WORD = 4, HEADER_WORDS = 5, MAGIC = 0x07230203 };
enum { OP_ENTRY_POINT = 15, OP_FUNCTION = 54, OP_VARIABLE = 59, OP_DECORATE = 71 };
enum { LINKAGE_ATTRIBUTES = 41, EXPORT = 0, IMPORT = 1 };
enum { NAME_WORD = 3 }; /* in an entry point, and in that decoration */

static uint32_t word_at(kiln_bytes words, size_t index)
{
    uint32_t word = 0;
    if (index < words.size / WORD)
        memcpy(&word, words.data + index * WORD, WORD);
    return word;
}

static uint32_t opcode_of(kiln_bytes instruction)
{
    return word_at(instruction, 0) & 0xffff;
}

/* Empty at the first function, and where no whole instruction follows. */
static kiln_bytes take_instruction(kiln_bytes *rest)
{
    const kiln_bytes instruction = {rest->data, (size_t)WORD * (word_at(*rest, 0) >> 16)};
    if (instruction.size > rest->size || opcode_of(instruction) == OP_FUNCTION)
        return (kiln_bytes){0};
    *rest = (kiln_bytes){rest->data + instruction.size, rest->size - instruction.size};
    return instruction;
}

/* The keys are the bytes of their ids. */
static kiln_map find_variables(kiln_bytes rest, kiln_arena *arena)
{
    kiln_map variables = {0};
    for (kiln_bytes next; (next = take_instruction(&rest)).size;)
        if (opcode_of(next) == OP_VARIABLE && word_at(next, 2))
            kiln_map_set(arena, &variables, (kiln_bytes){next.data + (size_t)2 * WORD, WORD},
                         arena);
    return variables;
}

static kiln_symbol symbol_in(kiln_bytes instruction, const kiln_map *variables)
{
    const size_t offset = (size_t)NAME_WORD * WORD;
    const char *name = instruction.data + offset;
    kiln_symbol symbol = {.name = {name, kiln_length_up_to(name, instruction.size - offset)},
                          .is_defined = true};
    if (opcode_of(instruction) == OP_ENTRY_POINT)
        return symbol;
    const uint32_t linkage = word_at(instruction, instruction.size / WORD - 1);
    symbol.is_defined = linkage != IMPORT;
    symbol.is_weak = linkage != IMPORT && linkage != EXPORT;
    symbol.is_variable = kiln_map_get(variables, (kiln_bytes){instruction.data + WORD, WORD});
    return symbol;
}

bool kiln_spirv_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols)
{
    const size_t header = (size_t)HEADER_WORDS * WORD;
    if (word_at(module, 0) != MAGIC || module.size < header)
        return false;
    kiln_bytes rest = {module.data + header, module.size - header};
    const kiln_map variables = find_variables(rest, arena);
    for (kiln_bytes next; (next = take_instruction(&rest)).size;) {
        const bool has_linkage =
            opcode_of(next) == OP_DECORATE && word_at(next, 2) == LINKAGE_ATTRIBUTES;
        if ((has_linkage || opcode_of(next) == OP_ENTRY_POINT) && word_at(next, NAME_WORD))
            (void)KILN_PUSH(arena, symbols, symbol_in(next, &variables));
    }
    return true;
}
