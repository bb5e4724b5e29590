/* With a codec, one list of a struct's members serves for writing and for reading. Each function
 * writes its value to `out` and returns it, or else returns the value that it reads from `in`. */
#ifndef KILN_CODEC_H
#define KILN_CODEC_H

#include "base/wire.h"

#include <clkiln/report.h>

typedef struct kiln_codec {
    kiln_text *out;
    kiln_reader *in;
    kiln_arena *arena; /* for the lists that are read */
} kiln_codec;

uint64_t kiln_code_number(const kiln_codec *wire, uint64_t number);
unsigned kiln_code_below(const kiln_codec *wire, unsigned number, int limit);
double kiln_code_real(const kiln_codec *wire, double real);
kiln_bytes kiln_code_bytes(const kiln_codec *wire, kiln_bytes bytes);
const char *kiln_code_string(const kiln_codec *wire, const char *string);
const char *kiln_code_optional(const kiln_codec *wire, const char *string);
kiln_strings kiln_code_strings(const kiln_codec *wire, kiln_strings strings);
/* Codes only the count. Returns the items, or room to read them into. */
void *kiln_code_list(const kiln_codec *wire, const void *items, size_t *count, size_t size);
/* Whether to code the members that a later release has added at the end. They are left out if they
 * are empty, and what an earlier release wrote ends before them. */
bool kiln_code_has_more(const kiln_codec *wire, bool has_members);

void kiln_code_error(const kiln_codec *wire, clkiln_error *error);
clkiln_file kiln_code_file(const kiln_codec *wire, clkiln_file file);
/* Each has its value in `text`. */
clkiln_spec *kiln_code_specs(const kiln_codec *wire, const clkiln_spec *specs, size_t *count);
void kiln_code_diagnostics(const kiln_codec *wire, clkiln_report *report);

#endif
