/* The numbers are those of the SPIR-V specification, sections 2.3, 2.4 and 3. */
#include "source/spirv.h"

#include "base/map.h"
#include "os/text.h"

#include <string.h>

enum { MAGIC = 0x07230203, WORD = sizeof(uint32_t), HIGHEST_BOUND = 0x3fffff };
enum header_word { HEADER_VERSION = 1, HEADER_BOUND = 3, HEADER_SCHEMA, HEADER_WORDS };

enum opcode {
    OP_STRING = 7,
    OP_EXTENSION = 10,
    OP_EXT_INST_IMPORT = 11,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    OP_GROUP_DECORATE = 74,
    OP_EXECUTION_MODE_ID = 331
};

enum { DECORATION_SPEC_ID = 1, DECORATION_LINKAGE = 41 };
enum { ADDRESSING_32 = 1, ADDRESSING_64 = 2, MEMORY_MODEL_OPENCL = 2, EXECUTION_MODEL_KERNEL = 6 };

static uint32_t swapped(uint32_t word)
{
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static uint32_t opcode_of(const uint32_t *instruction)
{
    return *instruction & 0xffff;
}

static size_t length_of(const uint32_t *instruction)
{
    return *instruction >> 16;
}

bool kiln_is_spirv(kiln_bytes bytes)
{
    uint32_t first = 0;
    if (bytes.size >= WORD)
        memcpy(&first, bytes.data, WORD);
    return first == MAGIC || swapped(first) == MAGIC;
}

const char *kiln_spirv_why_not_text(const char *name, kiln_bytes text)
{
    static const char *const assembly[] = {"; SPIR-V", "OpCapability ", NULL};
    const char *dot = strrchr(name, '.');
    const char *suffix = dot ? dot : "";
    if (kiln_starts_with_any(text.data + strspn(text.data, " \t\n"), assembly) ||
        kiln_equal_ignoring_case(suffix, ".spvasm"))
        return "it is SPIR-V assembly; make a module of it with spirv-as";
    return kiln_equal_ignoring_case(suffix, ".spv")
               ? "it does not start with the magic number of SPIR-V, 0x07230203"
               : NULL;
}

typedef struct walk {
    kiln_spirv *module;
    kiln_arena *arena;
    kiln_map types;                    /* the instruction of each scalar type, by its id */
    kiln_map spec_ids;                 /* the operand of each SpecId decoration, by its target */
    kiln_map definitions;              /* of functions and variables, and decoration groups */
    KILN_LIST(const uint32_t *) needs; /* the ids that must be among those */
    bool is_in_function;
} walk;

static kiln_bytes id_at(const uint32_t *operand)
{
    return (kiln_bytes){(const char *)operand, WORD};
}

/* Enough for the operands that are read here. */
static size_t fewest_words(const uint32_t *at)
{
    static const unsigned char fewest[] = {
        [OP_MEMORY_MODEL] = 3,       [OP_ENTRY_POINT] = 4,         [OP_TYPE_BOOL] = 2,
        [OP_TYPE_INT] = 4,           [OP_TYPE_FLOAT] = 3,          [OP_TYPE_VECTOR] = 4,
        [OP_SPEC_CONSTANT_TRUE] = 3, [OP_SPEC_CONSTANT_FALSE] = 3, [OP_SPEC_CONSTANT] = 4,
        [OP_FUNCTION] = 5,           [OP_FUNCTION_CALL] = 4,       [OP_VARIABLE] = 4,
        [OP_DECORATE] = 3,           [OP_GROUP_DECORATE] = 2};
    return opcode_of(at) < sizeof fewest && fewest[opcode_of(at)] ? fewest[opcode_of(at)] : 1;
}

static bool precedes_debug_section(uint32_t opcode)
{
    return opcode == OP_EXTENSION || opcode == OP_EXT_INST_IMPORT ||
           (opcode >= OP_MEMORY_MODEL && opcode <= OP_CAPABILITY) || opcode == OP_EXECUTION_MODE_ID;
}

static const char *read_memory_model(kiln_spirv *module, const uint32_t *at)
{
    if (at[2] != MEMORY_MODEL_OPENCL)
        return "it is a shader for Vulkan or OpenGL, and OpenCL takes only SPIR-V kernels";
    module->address_bits = at[1] == ADDRESSING_32 ? 32 : at[1] == ADDRESSING_64 ? 64 : 0;
    return module->address_bits ? NULL : "its SPIR-V has an addressing model that OpenCL lacks";
}

/* A string starts in the lowest byte of its first word. */
static bool read_entry_point(walk *state, const uint32_t *at)
{
    kiln_text name = {.arena = state->arena};
    (void)KILN_PUSH(state->arena, &state->needs, at + 2);
    for (size_t i = 0; i < (length_of(at) - 3) * WORD; i++) {
        const char letter = (char)(at[3 + i / WORD] >> i % WORD * 8);
        if (!letter) {
            kiln_strings_add(state->arena, &state->module->kernels, kiln_text_bytes(&name).data);
            return at[1] == EXECUTION_MODEL_KERNEL;
        }
        kiln_text_append(&name, &letter, 1);
    }
    return false;
}

static bool read_decoration(walk *state, uint32_t *at)
{
    if (at[2] == DECORATION_LINKAGE)
        (void)KILN_PUSH(state->arena, &state->needs, at + 1);
    if (at[2] == DECORATION_SPEC_ID && length_of(at) == 4)
        kiln_map_set(state->arena, &state->spec_ids, id_at(at + 1), at + 3);
    return at[2] != DECORATION_SPEC_ID || length_of(at) == 4;
}

static void read_group(walk *state, uint32_t *at)
{
    uint32_t *spec_id = kiln_map_get(&state->spec_ids, id_at(at + 1));
    kiln_map_set(state->arena, &state->definitions, id_at(at + 1), at);
    for (size_t i = 2; spec_id && i < length_of(at); i++)
        kiln_map_set(state->arena, &state->spec_ids, id_at(at + i), spec_id);
}

static clkiln_spec_type type_of(const uint32_t *type)
{
    if (opcode_of(type) == OP_TYPE_BOOL)
        return CLKILN_SPEC_BOOL;
    const bool is_integer = opcode_of(type) == OP_TYPE_INT;
    /* A further operand names another encoding than IEEE's. */
    switch (is_integer || length_of(type) == 3 ? type[2] : 0) {
    case 8:
        return is_integer ? CLKILN_SPEC_INT8 : CLKILN_SPEC_TEXT;
    case 16:
        return is_integer ? CLKILN_SPEC_INT16 : CLKILN_SPEC_HALF;
    case 32:
        return is_integer ? CLKILN_SPEC_INT32 : CLKILN_SPEC_FLOAT;
    case 64:
        return is_integer ? CLKILN_SPEC_INT64 : CLKILN_SPEC_DOUBLE;
    default:
        return CLKILN_SPEC_TEXT;
    }
}

static bool read_constant(walk *state, uint32_t *at)
{
    const uint32_t *type = kiln_map_get(&state->types, id_at(at + 1));
    const uint32_t *spec_id = kiln_map_get(&state->spec_ids, id_at(at + 2));
    const bool is_bool = opcode_of(at) != OP_SPEC_CONSTANT;
    if (!type || is_bool != (opcode_of(type) == OP_TYPE_BOOL) ||
        length_of(at) != 3 + (is_bool ? 0 : (type[2] + 31) / 32))
        return false;
    if (spec_id)
        (void)KILN_PUSH(state->arena, &state->module->constants,
                        (kiln_spirv_constant){*spec_id, type_of(type), at, false});
    return true;
}

/* A driver takes gigabytes for a type of a billion bits or lanes. The limit leaves room for Intel's
 * extensions. */
static bool read_type(walk *state, uint32_t *at)
{
    enum { WIDEST = 1 << 14 };
    const uint32_t opcode = opcode_of(at);
    const uint32_t width = opcode == OP_TYPE_BOOL ? 1 : opcode == OP_TYPE_VECTOR ? at[3] : at[2];
    if (opcode != OP_TYPE_VECTOR)
        kiln_map_set(state->arena, &state->types, id_at(at + 1), at);
    return width > 0 && width <= WIDEST;
}

/* Returns whether it is sound. */
static bool read_instruction(walk *state, uint32_t *at)
{
    const uint32_t opcode = opcode_of(at);
    if (opcode >= OP_TYPE_BOOL && opcode <= OP_TYPE_VECTOR)
        return read_type(state, at);
    if (opcode == OP_FUNCTION || opcode == OP_VARIABLE)
        kiln_map_set(state->arena, &state->definitions, id_at(at + 2), at);
    if (opcode == OP_FUNCTION_CALL)
        (void)KILN_PUSH(state->arena, &state->needs, at + 3);
    if (opcode == OP_GROUP_DECORATE)
        read_group(state, at);
    if (opcode == OP_FUNCTION || opcode == OP_FUNCTION_END)
        return (state->is_in_function = !state->is_in_function) == (opcode == OP_FUNCTION);
    if (opcode >= OP_SPEC_CONSTANT_TRUE && opcode <= OP_SPEC_CONSTANT)
        return read_constant(state, at);
    if (opcode == OP_ENTRY_POINT)
        return read_entry_point(state, at);
    return opcode != OP_DECORATE || read_decoration(state, at);
}

static const char cut_short[] = "its SPIR-V is cut short or damaged";

static const char *read_instructions(walk *state)
{
    kiln_spirv *module = state->module;
    const char *problem = NULL;
    for (size_t i = HEADER_WORDS; !problem && i < module->count;
         i += length_of(module->words + i)) {
        uint32_t *at = module->words + i;
        if (length_of(at) > module->count - i)
            return kiln_format(state->arena, "%s: the instruction at byte %zu runs past the end",
                               cut_short, i * WORD);
        if (length_of(at) < fewest_words(at) || !read_instruction(state, at))
            return kiln_format(state->arena, "its SPIR-V is damaged at byte %zu", i * WORD);
        if (i == module->debug_start && precedes_debug_section(opcode_of(at)))
            module->debug_start += length_of(at);
        if (opcode_of(at) == OP_MEMORY_MODEL)
            problem = read_memory_model(module, at);
    }
    return problem;
}

/* A module does not state its size. But it names its kernels and exports first, and defines them
 * last, so a cut between two instructions shows too. */
static const char *find_gap(const walk *state)
{
    if (!state->module->address_bits)
        return "it has no memory model";
    if (state->is_in_function)
        return "it ends inside a function";
    for (size_t i = 0; i < state->needs.count; i++)
        if (!kiln_map_get(&state->definitions, id_at(state->needs.items[i])))
            return "a function or variable that it names is missing";
    return state->needs.count ? NULL : "it has no kernel, and exports nothing";
}

static bool read_header(kiln_spirv *module)
{
    const uint32_t *words = module->words;
    module->version = 100 + 10 * (int)(words[HEADER_VERSION] >> 8 & 0xff);
    return (words[HEADER_VERSION] & 0xffff00ff) == 0x10000 && module->version < 200 &&
           words[HEADER_BOUND] && words[HEADER_BOUND] <= HIGHEST_BOUND && !words[HEADER_SCHEMA];
}

const char *kiln_spirv_read(kiln_spirv *module, kiln_bytes bytes, kiln_arena *arena)
{
    *module = (kiln_spirv){.count = bytes.size / WORD, .debug_start = HEADER_WORDS};
    /* The version starts with a zero byte. */
    if (bytes.size == WORD)
        return "its SPIR-V ends after the magic number; a module in memory needs its length";
    if (bytes.size % WORD || module->count < HEADER_WORDS)
        return kiln_format(arena, "%s: no module has %zu bytes", cut_short, bytes.size);
    if (!(module->words = kiln_alloc(arena, bytes.size)))
        return "there is no memory for it";
    memcpy(module->words, bytes.data, bytes.size);
    for (size_t i = module->words[0] == MAGIC ? 0 : module->count; i-- > 0;)
        module->words[i] = swapped(module->words[i]);
    if (!read_header(module))
        return "its SPIR-V has a damaged header";
    walk state = {.module = module, .arena = arena};
    const char *problem = read_instructions(&state);
    const char *gap = problem ? NULL : find_gap(&state);
    return gap ? kiln_format(arena, "%s: %s", cut_short, gap) : problem;
}

uint64_t kiln_spirv_get(const kiln_spirv_constant *constant)
{
    const uint32_t *at = constant->instruction;
    if (constant->type == CLKILN_SPEC_BOOL)
        return opcode_of(at) == OP_SPEC_CONSTANT_TRUE;
    return at[3] | (length_of(at) > 4 ? (uint64_t)at[4] << 32 : 0);
}

void kiln_spirv_set(kiln_spirv_constant *constant, uint64_t bits)
{
    uint32_t *at = constant->instruction;
    if (constant->type == CLKILN_SPEC_BOOL)
        *at = 3 << 16 | (bits ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
    for (size_t i = 3; i < length_of(at); i++, bits >>= 32)
        at[i] = (uint32_t)bits;
    constant->is_set = true;
}

kiln_bytes kiln_spirv_render(const kiln_spirv *module, kiln_hash token, kiln_arena *arena)
{
    const kiln_hex name = kiln_hash_hex(token);
    uint32_t header[HEADER_WORDS];
    uint32_t string[2 + (sizeof name.text + WORD - 1) / WORD] = {0};
    memcpy(header, module->words, sizeof header);
    string[0] = (uint32_t)KILN_COUNT(string) << 16 | OP_STRING;
    string[1] = header[HEADER_BOUND]++;
    for (size_t i = 0; name.text[i]; i++)
        string[2 + i / WORD] |= (uint32_t)name.text[i] << i % WORD * 8;
    kiln_text out = {.arena = arena};
    kiln_text_append(&out, header, sizeof header);
    kiln_text_append(&out, module->words + HEADER_WORDS,
                     (module->debug_start - HEADER_WORDS) * WORD);
    kiln_text_append(&out, string, sizeof string);
    kiln_text_append(&out, module->words + module->debug_start,
                     (module->count - module->debug_start) * WORD);
    return kiln_text_bytes(&out);
}
