/* LLVM's bitcode is a stream of bits that holds nested blocks of records. The module's block has a
 * record for each function and variable, whose name is in a later block, the string table. See
 * "LLVM Bitcode File Format" in LLVM's manual. */
#include "compiler/symbols/symbols.h"

#include <stdint.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { MODULE_BLOCK = 8, STRING_TABLE_BLOCK = 23 };
enum { VERSION_RECORD = 1, VARIABLE_RECORD = 7, FUNCTION_RECORD = 8, ALIAS_RECORD = 14 };
/* The fields of the last three. BODY is a variable's initialiser, or says that a function has none.
 */
enum { CODE, NAME_OFFSET, NAME_SIZE, BODY = 5, LINKAGE, KEPT_FIELDS };
enum { EXTERNAL = 0, INTERNAL = 3, PRIVATE = 9 };
static const uint64_t magic = 0xdec04342;
enum { VERSION_WITH_STRING_TABLE = 2, MOST_OPERANDS = 32 };

typedef enum encoding { LITERAL, FIXED, VARIABLE_WIDTH, ARRAY, CHARACTER, BLOB } encoding;

typedef struct operand {
    encoding how;
    uint64_t value; /* or the width */
} operand;

typedef KILN_LIST(operand) abbreviation;

typedef struct record {
    uint64_t fields[KEPT_FIELDS];
    size_t count;
    kiln_bytes blob;
} record;

/* After the first error, `failed` stays set and values are 0. */
typedef struct reader {
    kiln_bytes input;
    uint64_t at; /* in bits */
    bool failed;
    kiln_arena *arena;
    KILN_LIST(record) globals;
    kiln_bytes strings;
} reader;

static uint64_t bits_left(const reader *in)
{
    return in->failed ? 0 : 8 * (uint64_t)in->input.size - in->at;
}

static bool skip(reader *in, uint64_t count, unsigned width)
{
    in->failed |= count > bits_left(in) / width;
    in->at += in->failed ? 0 : count * width;
    return !in->failed;
}

static void align(reader *in)
{
    skip(in, (32 - in->at % 32) % 32, 1);
}

static uint64_t take(reader *in, uint64_t width)
{
    const uint64_t start = in->at;
    uint64_t value = 0;
    in->failed |= width > 32;
    if (skip(in, width, 1))
        for (uint64_t bit = in->at; bit-- > start;)
            value = value << 1 | ((unsigned char)in->input.data[bit / 8] >> bit % 8 & 1U);
    return value;
}

/* The top bit of each chunk says that another follows. */
static uint64_t take_chunks(reader *in, uint64_t width)
{
    uint64_t value = 0;
    for (uint64_t shift = 0; width > 1 && shift < 64; shift += width - 1) {
        value |= take(in, width - 1) << shift;
        if (!take(in, 1))
            return value;
    }
    in->failed = true;
    return 0;
}

static abbreviation take_abbreviation(reader *in)
{
    abbreviation operands = {0};
    const uint64_t count = take_chunks(in, 5);
    in->failed |= count > MOST_OPERANDS;
    while (operands.count < count && !in->failed) {
        operand next = {take(in, 1) ? LITERAL : (encoding)take(in, 3), 0};
        if (next.how <= VARIABLE_WIDTH)
            next.value = take_chunks(in, next.how == LITERAL ? 8 : 5);
        in->failed |= !KILN_PUSH(in->arena, &operands, next);
    }
    return operands;
}

static void take_field(reader *in, operand format, record *into)
{
    uint64_t value = format.value;
    in->failed |= format.how == ARRAY || format.how > CHARACTER;
    if (format.how == FIXED || format.how == CHARACTER)
        value = take(in, format.how == FIXED ? format.value : 6);
    else if (format.how == VARIABLE_WIDTH && format.value)
        value = take_chunks(in, format.value);
    if (into->count < KEPT_FIELDS)
        into->fields[into->count++] = value;
}

static void take_array(reader *in, operand element, record *into)
{
    for (uint64_t left = take_chunks(in, 6); left > 0 && !in->failed; left--) {
        const uint64_t start = in->at;
        take_field(in, element, into);
        in->failed |= in->at == start;
    }
}

static kiln_bytes take_blob(reader *in)
{
    const uint64_t size = take_chunks(in, 6);
    align(in);
    const char *start = in->input.data + in->at / 8;
    const kiln_bytes blob = {start, skip(in, size, 8) ? (size_t)size : 0};
    align(in);
    return blob;
}

static record take_record(reader *in, const operand *operands, size_t count)
{
    record found = {0};
    for (size_t i = 0; i < count; i++) {
        if (operands[i].how == ARRAY && i + 1 < count)
            take_array(in, operands[++i], &found);
        else if (operands[i].how == BLOB)
            found.blob = take_blob(in);
        else
            take_field(in, operands[i], &found);
    }
    return found;
}

static void keep(reader *in, uint64_t block, record found)
{
    const uint64_t code = found.fields[CODE];
    if (block == STRING_TABLE_BLOCK)
        in->strings = found.blob;
    else if (code == VERSION_RECORD)
        in->failed |= found.fields[1] != VERSION_WITH_STRING_TABLE;
    else if (code == VARIABLE_RECORD || code == FUNCTION_RECORD || code == ALIAS_RECORD)
        in->failed |= found.count < KEPT_FIELDS || !KILN_PUSH(in->arena, &in->globals, found);
}

typedef struct block_header {
    uint64_t id;
    uint64_t id_width; /* of the abbreviations in it */
    uint64_t words;
} block_header;

static block_header take_block_header(reader *in)
{
    block_header header = {.id = take_chunks(in, 8)};
    header.id_width = take_chunks(in, 4);
    align(in);
    header.words = take(in, 32);
    return header;
}

/* It skips the blocks inside. */
static void read_block(reader *in, block_header block)
{
    static const operand plain[] = {{VARIABLE_WIDTH, 6}, {ARRAY, 0}, {VARIABLE_WIDTH, 6}};
    KILN_LIST(abbreviation) known = {0};
    for (uint64_t id; !in->arena->failed && (id = take(in, block.id_width)) != END_BLOCK;) {
        const uint64_t index = id - FIRST_ABBREVIATION;
        if (id == ENTER_BLOCK)
            skip(in, take_block_header(in).words, 32);
        else if (id == DEFINE_ABBREVIATION)
            (void)KILN_PUSH(in->arena, &known, take_abbreviation(in));
        else if (id == PLAIN_RECORD)
            keep(in, block.id, take_record(in, plain, KILN_COUNT(plain)));
        else if (index < known.count)
            keep(in, block.id, take_record(in, known.items[index].items, known.items[index].count));
        else
            in->failed = true;
    }
    align(in);
}

static void add_symbol(reader *in, const uint64_t *fields, kiln_symbols *symbols)
{
    const size_t room = in->strings.size;
    in->failed |= fields[NAME_OFFSET] > room || fields[NAME_SIZE] > room - fields[NAME_OFFSET];
    if (in->failed || fields[LINKAGE] == INTERNAL || fields[LINKAGE] == PRIVATE)
        return;
    const bool is_variable = fields[CODE] == VARIABLE_RECORD;
    const kiln_symbol symbol = {
        .name = {in->strings.data + fields[NAME_OFFSET], (size_t)fields[NAME_SIZE]},
        .is_defined = fields[CODE] == ALIAS_RECORD || (fields[BODY] != 0) == is_variable,
        .is_weak = fields[LINKAGE] != EXTERNAL,
        .is_variable = is_variable};
    in->failed |= !KILN_PUSH(in->arena, symbols, symbol);
}

bool kiln_bitcode_symbols(kiln_bytes module, kiln_arena *arena, kiln_symbols *symbols)
{
    reader in = {.input = module, .arena = arena};
    if (take(&in, 32) != magic)
        return false;
    while (!in.strings.data && take(&in, 2) == ENTER_BLOCK) {
        const block_header block = take_block_header(&in);
        if (block.id == MODULE_BLOCK || block.id == STRING_TABLE_BLOCK)
            read_block(&in, block);
        else
            skip(&in, block.words, 32);
    }
    for (size_t i = 0; in.strings.data && i < in.globals.count; i++)
        add_symbol(&in, in.globals.items[i].fields, symbols);
    const bool ok = in.strings.data && !in.failed && !arena->failed;
    symbols->count = ok ? symbols->count : 0;
    return ok;
}
