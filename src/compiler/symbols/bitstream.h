/* LLVM's bitcode is a stream of bits that holds nested blocks of records. See "LLVM Bitcode File
 * Format" in LLVM's manual. */
#ifndef KILN_BITSTREAM_H
#define KILN_BITSTREAM_H

#include "base/text.h"

#include <stdint.h>

typedef struct kiln_bit_record {
    uint64_t block;
    KILN_LIST(uint64_t) fields; /* the first is its code */
    kiln_bytes blob;            /* it points into the input */
} kiln_bit_record;

typedef KILN_LIST(kiln_bit_record) kiln_bit_records;

typedef bool kiln_block_filter(uint64_t block);

/* Takes any bytes. Gathers the records of the wanted blocks in the two outer levels, and returns
 * whether it has come to the end of the outer block `last_block`. */
bool kiln_bitstream_read(kiln_bytes input, kiln_block_filter *is_wanted, uint64_t last_block,
                         kiln_arena *arena, kiln_bit_records *records);

/* 0 past the last. */
uint64_t kiln_bit_field(const kiln_bit_record *record, size_t index);

#endif
