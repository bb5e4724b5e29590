/* The block of an LLVM module has a table of types, and a record for each function and variable.
 * Their names are in a later block, the string table. The numbers are those of LLVMBitCodes.h. */
#include "compiler/symbols/bitstream.h"
#include "compiler/symbols/symbols.h"

#include <inttypes.h>

enum { MODULE_BLOCK = 8, TYPE_BLOCK = 17, STRING_TABLE_BLOCK = 23 };
enum { VERSION_RECORD = 1, VARIABLE_RECORD = 7, FUNCTION_RECORD = 8, ALIAS_RECORD = 14 };
/* The fields of the last three. BODY is a variable's initialiser, or says that a function has none.
 */
enum { CODE, NAME_OFFSET, NAME_SIZE, TYPE, BODY = 5, LINKAGE };
enum { EXTERNAL = 0, INTERNAL = 3, PRIVATE = 9 };
enum { VERSION_WITH_STRING_TABLE = 2 };

enum type_code {
    TYPE_COUNT = 1, /* this and STRUCT_NAME are no types */
    INTEGER = 7,
    POINTER = 8,
    ARRAY = 11,
    VECTOR = 12,
    UNNAMED_STRUCT = 18,
    STRUCT_NAME = 19,
    NAMED_STRUCT = 20,
    FUNCTION = 21,
    OPAQUE_POINTER = 25
};

typedef struct reader {
    kiln_arena *arena;
    kiln_bytes strings;
    kiln_strings types;
    kiln_symbols *symbols;
} reader;

static bool is_wanted(uint64_t block)
{
    return block == MODULE_BLOCK || block == TYPE_BLOCK || block == STRING_TABLE_BLOCK;
}

static const char *type_at(const reader *in, uint64_t index)
{
    return index < in->types.count ? in->types.items[index] : "";
}

/* What a call depends on. A struct's name and what a pointer points to are left out. */
static kiln_bytes describe_type(const reader *in, const kiln_bit_record *type)
{
    const uint64_t code = kiln_bit_field(type, CODE);
    kiln_text text = {.arena = in->arena};
    if (code == POINTER || code == OPAQUE_POINTER) {
        kiln_text_format(&text, "address space %" PRIu64,
                         kiln_bit_field(type, code == POINTER ? 2 : 1));
        return kiln_text_bytes(&text);
    }
    const bool has_members = code == ARRAY || code == VECTOR || code == UNNAMED_STRUCT ||
                             code == NAMED_STRUCT || code == FUNCTION;
    kiln_text_format(&text, "%" PRIu64 " %" PRIu64, code,
                     has_members || code == INTEGER ? kiln_bit_field(type, 1) : 0);
    for (size_t i = 2; has_members && i < type->fields.count; i++)
        kiln_text_format(&text, " %s", type_at(in, type->fields.items[i]));
    return kiln_text_bytes(&text);
}

static bool add_symbol(reader *in, const kiln_bit_record *record)
{
    const uint64_t *fields = record->fields.items;
    const size_t room = in->strings.size;
    if (record->fields.count <= LINKAGE || fields[NAME_OFFSET] > room ||
        fields[NAME_SIZE] > room - fields[NAME_OFFSET])
        return false;
    if (fields[LINKAGE] == INTERNAL || fields[LINKAGE] == PRIVATE)
        return true;
    const bool is_variable = fields[CODE] == VARIABLE_RECORD;
    const kiln_symbol symbol = {
        .name = {in->strings.data + fields[NAME_OFFSET], (size_t)fields[NAME_SIZE]},
        .prototype = fields[CODE] == FUNCTION_RECORD ? type_at(in, fields[TYPE]) : NULL,
        .is_defined = fields[CODE] == ALIAS_RECORD || (fields[BODY] != 0) == is_variable,
        .is_weak = fields[LINKAGE] != EXTERNAL,
        .is_variable = is_variable};
    return KILN_PUSH(in->arena, in->symbols, symbol);
}

static bool read_record(reader *in, const kiln_bit_record *record)
{
    const uint64_t code = kiln_bit_field(record, CODE);
    if (record->block == TYPE_BLOCK && code != TYPE_COUNT && code != STRUCT_NAME)
        kiln_strings_add(in->arena, &in->types,
                         kiln_type_digest(describe_type(in, record), in->arena));
    if (record->block != MODULE_BLOCK)
        return true;
    if (code == VARIABLE_RECORD || code == FUNCTION_RECORD || code == ALIAS_RECORD)
        return add_symbol(in, record);
    return code != VERSION_RECORD || kiln_bit_field(record, 1) == VERSION_WITH_STRING_TABLE;
}

bool kiln_bitcode_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols)
{
    kiln_bit_records records = {0};
    if (!kiln_bitstream_read(module, is_wanted, STRING_TABLE_BLOCK, arena, &records) ||
        !records.count)
        return false;
    reader in = {arena, records.items[records.count - 1].blob, .symbols = symbols};
    bool ok = in.strings.data;
    for (size_t i = 0; ok && i < records.count; i++)
        ok = read_record(&in, &records.items[i]) && !arena->failed;
    symbols->count = ok ? symbols->count : 0;
    return ok;
}
