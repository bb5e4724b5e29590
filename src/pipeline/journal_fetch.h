/* Final fetches in the journal. Each is written down with all that another process needs to carry
 * it out, in case its own ends without calling exit(). */
#ifndef KILN_JOURNAL_FETCH_H
#define KILN_JOURNAL_FETCH_H

#include "executor/pool.h"
#include "pipeline/fetch.h"

void kiln_journal_begin_fetch(const kiln_fetch *fetch, const kiln_cache *cache,
                              const kiln_pool *pool);
/* `trouble` is NULL if it stored its program. */
void kiln_journal_end_fetch(const kiln_environment *environment, kiln_hash key,
                            const char *trouble);

#endif
