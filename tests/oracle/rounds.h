/* The property: by every route, clkiln's program is the one that the bare compiler makes of the
 * inputs as they stood when the request was made.
 *
 * A round draws a scene from its seed, edits it a few times, and then returns to the first scene.
 * CLKILN_TEST_ROUNDS sets the number of rounds, and CLKILN_TEST_SEED the first one's seed.
 * To narrow a failure down, CLKILN_TEST_WITHOUT takes a sum of `feature` values to leave out. */
#ifndef ORACLE_ROUNDS_H
#define ORACLE_ROUNDS_H

#include "oracle/routes.h"

typedef struct plan {
    const char *test_name; /* as Meson knows it */
    compiler with;
    const route *routes;
    size_t edits;   /* in each round */
    bool is_linked; /* then edit 1 is to the part, and edit 2 to its header */
    int rank;       /* each rank has files of its own */
} plan;

/* Runs each round as a test, and returns the number of failures. */
int run_rounds(const plan *given);

#endif
