/* The input is taken as a cache file, its name, a artifact, and a key's ingredients. */
#include "fuzz/fuzz.h"

#include "base/files.h"
#include "cache/record.h"
#include "task/artifact.h"
#include "task/key.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const kiln_record_id entry = {KILN_RECORD_PROGRAM, {{1, 2, 3}}};
static char folder[] = "/tmp/clkiln-fuzz-XXXXXX";
static kiln_directory directory;

static void remove_folder(void)
{
    kiln_remove_tree(folder);
}

static int open_the_file(int flags)
{
    if (!directory.descriptor)
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0 &&
                kiln_directory_open(&directory, folder, true) == KILN_DIRECTORY_OPENED &&
                kiln_make_subdirectory(&directory, KILN_WORK_DIRECTORY));
    return openat((int)directory.descriptor, kiln_record_name_of(entry).text, O_RDWR | flags, 0600);
}

static bool reads_as(kiln_arena *arena, kiln_record_state state, kiln_bytes *payload)
{
    return kiln_record_read(&directory, entry, false, arena, payload) == state;
}

static void check_record(kiln_arena *arena, kiln_bytes input)
{
    kiln_bytes payload;
    int file = open_the_file(O_CREAT | O_TRUNC);
    REQUIRE(kiln_write_all(file, input) && close(file) == 0);
    /* The fuzzer watches comparisons, and so does find the checksum. */
    if (!reads_as(arena, KILN_RECORD_DAMAGED, &payload))
        REQUIRE(reads_as(arena, KILN_RECORD_WHOLE, &payload) &&
                kiln_record_size(payload) == input.size);
    REQUIRE(kiln_record_write(&directory, entry, input));
    REQUIRE(reads_as(arena, KILN_RECORD_WHOLE, &payload) && same_bytes(payload, input));

    const size_t bit = kiln_hash_index(input) % (kiln_record_size(input) * 8);
    unsigned char byte = 0;
    file = open_the_file(0);
    REQUIRE(pread(file, &byte, 1, (off_t)(bit / 8)) == 1);
    byte ^= (unsigned char)(1U << bit % 8);
    REQUIRE(pwrite(file, &byte, 1, (off_t)(bit / 8)) == 1 && close(file) == 0);
    REQUIRE(reads_as(arena, KILN_RECORD_DAMAGED, &payload));
}

static void check_artifact(kiln_arena *arena, kiln_bytes input)
{
    kiln_reader in = {.rest = input};
    const kiln_artifact artifact = kiln_get_stored_artifact(&in, KILN_ARTIFACT_PROGRAM, arena);
    if (in.failed)
        return;
    REQUIRE(lies_within(artifact.binary, input) && artifact.kernels.count % 2 == 0);
    kiln_text again = {.arena = arena};
    kiln_put_stored_artifact(&again, &artifact);
    /* A kernel's name ends at a NUL within it, which makes it shorter. */
    const kiln_bytes read = {input.data, input.size - in.rest.size};
    REQUIRE(again.size < read.size || same_bytes(kiln_text_bytes(&again), read));
}

static void check_explanation(kiln_arena *arena, kiln_bytes input)
{
    kiln_text now = {.arena = arena};
    kiln_key_add(&now, "the options", input);
    REQUIRE(!kiln_key_explain(arena, kiln_text_bytes(&now), kiln_text_bytes(&now)));
    const char *reason = kiln_key_explain(arena, input, kiln_text_bytes(&now));
    REQUIRE(reason && kiln_starts_with(reason, "the options "));
    kiln_key_explain(arena, (kiln_bytes){input.data, input.size / 2}, input);
}

void fuzz_entries(kiln_arena *arena, kiln_bytes input)
{
    kiln_record_id id;
    if (kiln_record_parse_name(input.data, &id))
        REQUIRE(strcmp(kiln_record_name_of(id).text, input.data) == 0);
    check_artifact(arena, input);
    check_explanation(arena, input);
    /* Files are slow. */
    if (kiln_hash_index(input) % 16 == 0)
        check_record(arena, input);
}
