/* SPIR-V is a header and then instructions, in words of 32 bits. Kernels are entry points, and each
 * other symbol has a decoration with its name. All of these come before the first function. */
#include "compiler/symbols/symbols.h"

#include "base/map.h"

#include <inttypes.h>
#include <string.h>

enum { WORD = 4, HEADER_WORDS = 5, MAGIC = 0x07230203 };
enum { OP_ENTRY_POINT = 15, OP_FUNCTION = 54, OP_VARIABLE = 59, OP_DECORATE = 71 };
enum { OP_TYPE_VOID = 19, OP_TYPE_INT = 21, OP_TYPE_FLOAT, OP_TYPE_VECTOR };
enum { OP_TYPE_POINTER = 32, OP_TYPE_FUNCTION, OP_TYPE_PIPE = 38 };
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

/* Empty where no whole instruction follows. */
static kiln_bytes take_instruction(kiln_bytes *rest)
{
    const kiln_bytes instruction = {rest->data, (size_t)WORD * (word_at(*rest, 0) >> 16)};
    if (instruction.size > rest->size)
        return (kiln_bytes){0};
    *rest = (kiln_bytes){rest->data + instruction.size, rest->size - instruction.size};
    return instruction;
}

/* A key for the maps below. It is empty if the instruction lacks that word. */
static kiln_bytes id_at(kiln_bytes instruction, size_t index)
{
    return index < instruction.size / WORD ? (kiln_bytes){instruction.data + index * WORD, WORD}
                                           : kiln_bytes_of("");
}

typedef struct declarations {
    kiln_arena *arena;
    kiln_map variables;
    kiln_map types; /* their digests */
    kiln_map prototypes;
} declarations;

/* What a call depends on. A struct is passed by a pointer, and what that points to is left out. */
static kiln_bytes describe_type(const declarations *known, kiln_bytes type)
{
    const uint32_t opcode = opcode_of(type);
    kiln_text text = {.arena = known->arena};
    kiln_text_format(&text, "%" PRIu32, opcode);
    if (opcode == OP_TYPE_INT || opcode == OP_TYPE_FLOAT || opcode == OP_TYPE_POINTER)
        kiln_text_format(&text, " %" PRIu32, word_at(type, 2));
    if (opcode == OP_TYPE_VECTOR)
        kiln_text_format(&text, " %" PRIu32, word_at(type, 3));
    const size_t end = opcode == OP_TYPE_FUNCTION ? type.size / WORD
                       : opcode == OP_TYPE_VECTOR ? 3
                                                  : 0;
    for (size_t i = 2; i < end; i++) {
        const char *member = kiln_map_get(&known->types, id_at(type, i));
        kiln_text_format(&text, " %s", member ? member : "");
    }
    return kiln_text_bytes(&text);
}

/* The first of an id stays, as what follows the module may look like instructions. */
static void declare(declarations *known, kiln_map *map, kiln_bytes id, const void *value)
{
    if (value && id.size && !kiln_map_get(map, id))
        kiln_map_set(known->arena, map, id, (void *)value);
}

static declarations find_declarations(kiln_bytes rest, kiln_arena *arena)
{
    declarations known = {.arena = arena};
    for (kiln_bytes next; (next = take_instruction(&rest)).size;) {
        const uint32_t opcode = opcode_of(next);
        if (opcode == OP_VARIABLE)
            declare(&known, &known.variables, id_at(next, 2), arena);
        else if (opcode == OP_FUNCTION)
            declare(&known, &known.prototypes, id_at(next, 2),
                    kiln_map_get(&known.types, id_at(next, 4)));
        else if (opcode >= OP_TYPE_VOID && opcode <= OP_TYPE_PIPE)
            declare(&known, &known.types, id_at(next, 1),
                    kiln_type_digest(describe_type(&known, next), arena));
    }
    return known;
}

static kiln_symbol symbol_in(kiln_bytes instruction, const declarations *known)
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
    symbol.is_variable = kiln_map_get(&known->variables, id_at(instruction, 1));
    symbol.prototype = kiln_map_get(&known->prototypes, id_at(instruction, 1));
    return symbol;
}

bool kiln_spirv_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols)
{
    const size_t header = (size_t)HEADER_WORDS * WORD;
    if (word_at(module, 0) != MAGIC || module.size < header)
        return false;
    kiln_bytes rest = {module.data + header, module.size - header};
    const declarations known = find_declarations(rest, arena);
    for (kiln_bytes next;
         (next = take_instruction(&rest)).size && opcode_of(next) != OP_FUNCTION;) {
        const bool has_linkage =
            opcode_of(next) == OP_DECORATE && word_at(next, 2) == LINKAGE_ATTRIBUTES;
        if ((has_linkage || opcode_of(next) == OP_ENTRY_POINT) && word_at(next, NAME_WORD))
            (void)KILN_PUSH(arena, symbols, symbol_in(next, &known));
    }
    return true;
}
