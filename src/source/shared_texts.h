/* Texts that many programs of a batch have in common, each held and scanned once. Thread-safe. */
#ifndef KILN_SHARED_TEXTS_H
#define KILN_SHARED_TEXTS_H

#include "base/hash.h"
#include "base/map.h"
#include "os/thread.h"
#include "source/scan.h"

/* Its owner initialises the mutex, and in the end frees that and the arena. */
typedef struct kiln_shared_texts {
    kiln_mutex mutex;
    kiln_arena arena;
    kiln_map by_hash;
} kiln_shared_texts;

/* Replaces `text` with the shared copy. Unless `scan` is NULL, it gets that copy's scan. Returns
 * false when there is no memory. */
bool kiln_share_text(kiln_shared_texts *texts, kiln_bytes *text, kiln_hash hash, bool is_cpp,
                     kiln_scan *scan);

#endif
