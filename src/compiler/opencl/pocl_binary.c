/* A binary of PoCL's is a copy of the program's directory in PoCL's cache: the bitcode, and machine
 * code for each kernel. lib/CL/pocl_binary.c in PoCL's source has the format. */
#include "compiler/opencl/opencl.h"

#include "base/wire.h"

enum { FIRST_VERSION = 9, LAST_VERSION = 11, HASH_SIZE = 41, HAS_GLOBALS_SIZE = 1 << 1 };

static uint32_t peek_32_bits(kiln_reader in)
{
    return (uint32_t)kiln_get_number(&in);
}

/* A kernel is its whole size, the size of its files, a description, and the files. A file is a name
 * and a content, each after its 32-bit length. */
static void copy_kernel(kiln_reader *in, kiln_text *out)
{
    const uint64_t size = kiln_get_number(in);
    const uint64_t files_size = kiln_get_number(in);
    const kiln_bytes description = kiln_get_raw(in, size - files_size - 2 * sizeof size);
    kiln_reader files = {kiln_get_raw(in, files_size), false};
    kiln_text kept = {.arena = out->arena};
    while (files.rest.size && !files.failed) {
        const kiln_bytes name = kiln_get_raw(&files, sizeof(uint32_t) + peek_32_bits(files));
        const kiln_bytes content = kiln_get_raw(&files, sizeof(uint32_t) + peek_32_bits(files));
        if (!kiln_find_text(name.data, name.data + name.size, "/0-0-0/"))
            kiln_text_append(&kept, name.data, name.size + content.size);
    }
    in->failed |= files.failed;
    kiln_put_number(out, size - files_size + kept.size);
    kiln_put_number(out, kept.size);
    kiln_text_append(out, description.data, description.size);
    kiln_text_append(out, kept.data, kept.size);
}

kiln_bytes kiln_pocl_drop_generic_code(kiln_arena *arena, kiln_bytes binary)
{
    kiln_reader in = {binary, false};
    const bool is_pocl = kiln_starts_with(kiln_get_raw(&in, 16).data, "poclbin");
    const uint32_t version = (uint32_t)kiln_get_number(&in);
    const uint64_t flags = kiln_get_number(&in);
    uint32_t shared_files = peek_32_bits(in);
    kiln_get_raw(&in, sizeof shared_files + HASH_SIZE + (flags & HAS_GLOBALS_SIZE ? 8 : 0));
    while (shared_files-- && !in.failed)
        kiln_get_raw(&in, kiln_get_number(&in));
    if (in.failed || !is_pocl || version < FIRST_VERSION || version > LAST_VERSION ||
        !kiln_find_text(binary.data, in.rest.data, "/program.bc"))
        return binary;
    kiln_text out = {.arena = arena};
    kiln_text_append(&out, binary.data, binary.size - in.rest.size);
    while (in.rest.size && !in.failed)
        copy_kernel(&in, &out);
    return in.failed ? binary : kiln_text_bytes(&out);
}
