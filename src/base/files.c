#include "base/files.h"

#include "base/wire.h"

#include <stdlib.h>

bool kiln_read_all(kiln_descriptor file, size_t size, size_t limit, kiln_text *text)
{
    enum { STEP = 2048 };
    if (size > limit)
        return kiln_set_cause(KILN_CAUSE_TOO_LARGE);
    /* It asks for one byte more than it expects, and so notices a file that has grown. */
    for (kiln_text_reserve(text, size + 1); !text->arena->failed;) {
        const ptrdiff_t got =
            kiln_read_some(file, text->data + text->size, text->capacity - text->size - 1);
        if (got <= 0)
            return got == 0;
        text->size += (size_t)got;
        text->data[text->size] = '\0';
        if (text->size > limit)
            return kiln_set_cause(KILN_CAUSE_TOO_LARGE);
        if (text->size == size)
            return true;
        if (text->size + 1 == text->capacity)
            kiln_text_reserve(text, STEP);
    }
    return kiln_set_cause(KILN_CAUSE_NO_MEMORY);
}

bool kiln_read_file(kiln_arena *arena, const char *path, size_t limit, kiln_bytes *bytes)
{
    const kiln_descriptor file = kiln_open_to_read(path);
    kiln_file_status status;
    kiln_text text = {.arena = arena};
    const bool ok =
        file && kiln_stat_file(file, &status) && kiln_read_all(file, status.size, limit, &text);
    kiln_close(file);
    *bytes = kiln_text_bytes(&text);
    return ok;
}

bool kiln_put_fingerprint(kiln_text *out, const char *path)
{
    enum { SAMPLE = 16 * 1024 };
    char *samples = calloc(2, SAMPLE);
    out->arena->failed |= !samples;
    const kiln_descriptor file = kiln_open_to_read(path);
    kiln_file_status status = {0};
    const bool is_open = samples && file && kiln_stat_file(file, &status);
    const size_t size = KILN_MIN(status.size, SAMPLE);
    const bool is_read = is_open && kiln_read_at(file, 0, samples, size) &&
                         kiln_read_at(file, status.size - size, samples + size, size);
    if (is_read) {
        kiln_put_number(out, status.size);
        kiln_put_hash(out, kiln_hash_of((kiln_bytes){samples, 2 * size}));
    }
    kiln_close(file);
    free(samples);
    return is_read;
}
