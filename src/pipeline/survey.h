/* Asking a compiler that needs no device what it knows. The answer is cached like a program, so a
 * run that compiles nothing loads no compiler. One thread of a handle may ask at a time. */
#ifndef KILN_PIPELINE_SURVEY_H
#define KILN_PIPELINE_SURVEY_H

#include "cache/cache.h"
#include "executor/pool.h"

/* Completes the facts of an OpenCL architecture. It fails if the compiler does not know that. */
bool kiln_survey_arch(kiln_cache *cache, kiln_pool *pool, kiln_device *device, clkiln_error *error);
/* `device` is any that the compiler serves. Returns NULL on failure. */
const clkiln_compiler *kiln_survey_compiler(kiln_cache *cache, kiln_pool *pool, kiln_device *device,
                                            kiln_arena *arena, clkiln_error *error);

/* Adds the architectures that the compiler knows to the error's message. */
void kiln_append_archs(clkiln_error *error, const clkiln_compiler *compiler);

#endif
