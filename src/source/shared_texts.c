#include "source/shared_texts.h"

typedef struct shared_text {
    kiln_hash hash;
    kiln_bytes text;
    /* As OpenCL C, and as C++. */
    bool is_scanned[2];
    kiln_scan scans[2];
} shared_text;

bool kiln_share_text(kiln_shared_texts *texts, kiln_bytes *text, kiln_hash hash, bool is_cpp,
                     kiln_scan *scan)
{
    kiln_arena *arena = &texts->arena;
    kiln_mutex_lock(&texts->mutex);
    shared_text *shared = kiln_map_get(&texts->by_hash, kiln_hash_bytes(&hash));
    if (!shared && (shared = kiln_alloc(arena, sizeof *shared))) {
        *shared = (shared_text){.hash = hash, .text = kiln_copy_bytes(arena, *text)};
        kiln_map_set(arena, &texts->by_hash, kiln_hash_bytes(&shared->hash), shared);
    }
    if (shared && scan && !shared->is_scanned[is_cpp]) {
        shared->scans[is_cpp] = kiln_scan_text(arena, shared->text, is_cpp);
        shared->is_scanned[is_cpp] = true;
    }
    const bool ok = shared && !arena->failed;
    *text = ok ? shared->text : kiln_bytes_of("");
    if (ok && scan)
        *scan = shared->scans[is_cpp];
    kiln_mutex_unlock(&texts->mutex);
    return ok;
}
