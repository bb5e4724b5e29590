/* One compile with NVRTC. It needs no GPU and no driver, and writes no file. */
#ifndef KILN_CUDA_COMPILE_H
#define KILN_CUDA_COMPILE_H

#include "compiler/nvrtc/nvrtc.h"
#include "task/task.h"

/* The unit's options are those of kiln_nvrtc_set_up(). Fills the log even on failure. */
bool kiln_nvrtc_compile(const kiln_nvrtc *nvrtc, const kiln_unit *unit, kiln_arena *arena,
                        kiln_artifact *artifact, clkiln_error *error);

#endif
