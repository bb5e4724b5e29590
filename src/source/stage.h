/* Puts a unit's files where a driver can read them. */
#ifndef KILN_STAGE_H
#define KILN_STAGE_H

#include "base/environment.h"
#include "os/scratch.h"
#include "source/unit.h"

/* Stages in a new private directory, and sets `staged` to the unit as the compiler should get it.
 * A unit that has and writes no files needs none. `stage` starts as all zeros; the caller closes
 * it. */
bool kiln_stage_open(kiln_scratch *stage, const kiln_unit *unit,
                     const kiln_environment *environment, kiln_arena *arena, kiln_unit *staged,
                     clkiln_error *error);
/* Removes the directory's path from a log, which leaves the names that a mirror stands for. */
kiln_bytes kiln_stage_conceal(const kiln_scratch *stage, kiln_bytes log, kiln_arena *arena);

/* Stages in the caller's directory, and does not remove the files. On failure it sets the cause. */
bool kiln_stage_into(const char *directory, const kiln_unit *unit, kiln_arena *arena,
                     kiln_unit *staged);

/* Removes the staging directories that killed processes left behind. */
void kiln_stage_sweep(const kiln_environment *environment);

/* A private directory that a compiler makes for itself, in the same places. The caller closes it.
 * Opening one sweeps first, and so does a worker's supervisor when its compiler has ended. */
bool kiln_workshop_open(kiln_scratch *workshop, const kiln_environment *environment,
                        kiln_arena *arena);
void kiln_workshop_sweep(const kiln_environment *environment);

/* Whether a path of a staged file could hold this character. */
bool kiln_is_stage_character(char c);

#endif
