/* Each harness feeds one parser and aborts if a promise of it is broken. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "base/text.h"

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))
_Noreturn void broken(const char *condition, const char *file, int line);

bool same_bytes(kiln_bytes a, kiln_bytes b);
bool lies_within(kiln_bytes part, kiln_bytes whole);
size_t count_newlines(kiln_bytes text);
/* As the snapshot would hold it; `data` is NULL if it is no source text. */
kiln_bytes decoded(kiln_arena *arena, kiln_bytes input);

/* A NUL follows `input`. */
typedef void harness(kiln_arena *arena, kiln_bytes input);
harness fuzz_scanner, fuzz_macros, fuzz_options, fuzz_logs, fuzz_entries, fuzz_protocol, fuzz_cuda,
    fuzz_spirv, fuzz_symbols;

#endif
