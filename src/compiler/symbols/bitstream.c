#include "compiler/symbols/bitstream.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
static const uint64_t magic = 0xdec04342;
enum { MOST_OPERANDS = 32, DEEPEST = 2 };

typedef enum encoding { LITERAL, FIXED, VARIABLE_WIDTH, ARRAY, CHARACTER, BLOB } encoding;

typedef struct operand {
    encoding how;
    uint64_t value; /* or the width */
} operand;

typedef KILN_LIST(operand) abbreviation;

/* After the first error, `failed` stays set and values are 0. */
typedef struct reader {
    kiln_bytes input;
    uint64_t at; /* in bits */
    bool failed;
    kiln_arena *arena;
    kiln_block_filter *is_wanted;
    kiln_bit_records *records;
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
            value = value << 1 | ((uint64_t)in->input.data[bit / 8] >> bit % 8 & 1U);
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

static void take_field(reader *in, operand format, kiln_bit_record *into)
{
    uint64_t value = format.value;
    in->failed |= format.how == ARRAY || format.how > CHARACTER;
    if (format.how == FIXED || format.how == CHARACTER)
        value = take(in, format.how == FIXED ? format.value : 6);
    else if (format.how == VARIABLE_WIDTH && format.value)
        value = take_chunks(in, format.value);
    in->failed |= !KILN_PUSH(in->arena, &into->fields, value);
}

static void take_array(reader *in, operand element, kiln_bit_record *into)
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

static void take_record(reader *in, uint64_t block, const operand *operands, size_t count)
{
    kiln_bit_record found = {.block = block};
    for (size_t i = 0; i < count; i++) {
        if (operands[i].how == ARRAY && i + 1 < count)
            take_array(in, operands[++i], &found);
        else if (operands[i].how == BLOB)
            found.blob = take_blob(in);
        else
            take_field(in, operands[i], &found);
    }
    in->failed |= !KILN_PUSH(in->arena, in->records, found);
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

/* Returns the block's id. */
static uint64_t read_block(reader *in, int depth)
{
    static const operand plain[] = {{VARIABLE_WIDTH, 6}, {ARRAY, 0}, {VARIABLE_WIDTH, 6}};
    const block_header block = take_block_header(in);
    if (depth > DEEPEST || !in->is_wanted(block.id)) {
        skip(in, block.words, 32);
        return block.id;
    }
    KILN_LIST(abbreviation) known = {0};
    for (uint64_t id; !in->arena->failed && (id = take(in, block.id_width)) != END_BLOCK;) {
        const uint64_t index = id - FIRST_ABBREVIATION;
        if (id == ENTER_BLOCK)
            read_block(in, depth + 1);
        else if (id == DEFINE_ABBREVIATION)
            (void)KILN_PUSH(in->arena, &known, take_abbreviation(in));
        else if (id == PLAIN_RECORD)
            take_record(in, block.id, plain, KILN_COUNT(plain));
        else if (index < known.count)
            take_record(in, block.id, known.items[index].items, known.items[index].count);
        else
            in->failed = true;
    }
    align(in);
    return block.id;
}

bool kiln_bitstream_read(kiln_bytes input, kiln_block_filter *is_wanted, uint64_t last_block,
                         kiln_arena *arena, kiln_bit_records *records)
{
    reader in = {.input = input, .arena = arena, .is_wanted = is_wanted, .records = records};
    if (take(&in, 32) != magic)
        return false;
    while (take(&in, 2) == ENTER_BLOCK)
        if (read_block(&in, 1) == last_block)
            return !in.failed && !arena->failed;
    return false;
}

uint64_t kiln_bit_field(const kiln_bit_record *record, size_t index)
{
    return index < record->fields.count ? record->fields.items[index] : 0;
}
