/* libFuzzer's entry points. FUZZ_PARSER names the harness. */
#include "fuzz/fuzz.h"

#include "source/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static harness *chosen;

void broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, condition);
    abort();
}

bool same_bytes(kiln_bytes a, kiln_bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool lies_within(kiln_bytes part, kiln_bytes whole)
{
    return part.data >= whole.data && part.size <= whole.size &&
           part.data + part.size <= whole.data + whole.size;
}

size_t count_newlines(kiln_bytes text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

kiln_bytes decoded(kiln_arena *arena, kiln_bytes input)
{
    kiln_text text = {.arena = arena};
    kiln_text_append(&text, input.data, input.size);
    /* The copy has no spare room in which a read past its end could hide. */
    return kiln_decode(&text) ? (kiln_bytes){NULL, 0}
                              : kiln_copy_bytes(arena, kiln_text_bytes(&text));
}

/* To the library the disk is empty, so that a made-up #include opens nothing. */
int __wrap_stat64(const char *path, void *status)
{
    (void)path;
    (void)status;
    errno = ENOENT;
    return -1;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static const struct {
        const char *name;
        harness *run;
    } all[] = {{"scanner", fuzz_scanner}, {"macros", fuzz_macros},   {"options", fuzz_options},
               {"logs", fuzz_logs},       {"entries", fuzz_entries}, {"protocol", fuzz_protocol},
               {"cuda", fuzz_cuda},       {"spirv", fuzz_spirv},     {"symbols", fuzz_symbols}};
    (void)argc;
    (void)argv;
    const char *parser = getenv("FUZZ_PARSER");
    for (size_t i = 0; parser && i < KILN_COUNT(all); i++)
        if (strcmp(parser, all[i].name) == 0)
            chosen = all[i].run;
    REQUIRE(chosen && "FUZZ_PARSER names a harness");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kiln_arena arena = {0};
    chosen(&arena, kiln_copy_bytes(&arena, (kiln_bytes){(const char *)data, size}));
    REQUIRE(!arena.failed);
    kiln_arena_free(&arena);
    return 0;
}
