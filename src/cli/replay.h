/* Makes a request of a program that brings its own files, as those of a recording do. */
#ifndef CLI_REPLAY_H
#define CLI_REPLAY_H

#include "arguments.h"
#include "base/map.h"

#include <clkiln/report.h>

/* Reads a whole file, once however many programs name it. `place` is as in json_file.h. */
bool load_copy(const char *path, const char *place, kiln_bytes *text, clkiln_error *error);

/* Completes merged settings. It leaves an ordinary program as it is. A setting that shapes a
 * verbatim program makes it an ordinary one, or with `must_stay_verbatim` is an error. */
bool prepare_replay(settings *program, bool must_stay_verbatim, clkiln_error *error);

/* Returns the path of the copy that holds a program's file of that name, or NULL. */
kiln_map copies_by_name(const settings *program);
const char *find_copy(const kiln_map *copies, const settings *program, const char *name);

/* The application's files may not be here, so this names the copies that the user can open. */
void place_diagnostics_in_copies(clkiln_report *report, const settings *program);

#endif
