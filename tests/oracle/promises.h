/* The differences between clkiln and a bare compiler that docs/sources.md promises. There are no
 * others: for these the bare compiler's input is adjusted, and outcomes must then be equal.
 *
 * 1. Relative files and include directories are taken from the root, or with none from the working
 *    directory. The root is searched after the include directories.
 * 2. A program may be a file. Its includes are looked for beside it, and its include level is 0.
 * 3. The working directory is not searched, except by a string with no root, which is never drawn.
 * 4. A later define replaces or removes an earlier one.
 * 5. Any define works on every driver, also one that the driver's own -D cannot carry.
 * 6. An uncacheable build lets the compiler find the files, as they are when it compiles. On
 *    OpenCL, 3 then does not hold.
 * 7. A define cannot break the compiler's own header by replacing a name that it uses, such as x.
 * 8. __FILE__ is the root-relative name, so programs set it with #line before they use it. */
#ifndef ORACLE_PROMISES_H
#define ORACLE_PROMISES_H

#include "oracle/compiler.h"
#include "oracle/scene.h"

bare_input bare_input_for(const compiler *with, const scene *now);
/* Enters the scene. */
const char *bare_outcome(const compiler *with, const scene *now, bool compiler_searches,
                         const char **log);
/* Whether files may change between the request and its compile without changing the outcome. */
bool reads_files_at_request(bool is_uncacheable);

#endif
