/* The headers of cl/, compiled into the library. */
#ifndef KILN_BUILTIN_H
#define KILN_BUILTIN_H

#include <clkiln/core.h>

/* Each is named as kernels include it: "clkiln/prelude.h". */
extern const clkiln_file kiln_builtin_files[];
extern const size_t kiln_builtin_file_count;

#endif
