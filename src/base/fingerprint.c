#include "base/fingerprint.h"

#include "base/files.h"
#include "base/wire.h"

bool kiln_put_fingerprint(kiln_text *out, const char *path)
{
    enum { SAMPLE = 16 * 1024 };
    kiln_file_status status;
    kiln_arena samples = {0};
    char *start = kiln_new(&samples, 2, SAMPLE);
    const kiln_descriptor file = kiln_open_to_read(path);
    bool is_read = start && file && kiln_stat_file(file, &status);
    if (is_read) {
        char *end = start + SAMPLE;
        const size_t size = status.size < SAMPLE ? status.size : SAMPLE;
        const kiln_bytes parts[] = {{start, size}, {end, size}};
        is_read =
            kiln_read_at(file, 0, start, size) && kiln_read_at(file, status.size - size, end, size);
        if (is_read) {
            kiln_put_number(out, status.size);
            kiln_put_hash(out, kiln_hash_parts(parts, KILN_COUNT(parts)));
        }
    }
    kiln_close(file);
    out->arena->failed |= samples.failed;
    kiln_arena_free(&samples);
    return is_read;
}
