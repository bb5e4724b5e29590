/* Uses of the library, each from opening a handle to closing it. */
#ifndef TEST_SCENES_H
#define TEST_SCENES_H

#include "support/fake.h"

/* All that a caller saw. It takes no memory, so that only the library allocates in a scene. */
typedef struct outcome {
    size_t errors;
    bool has_vague_error; /* one without a status or a message */
    char first_error[sizeof(clkiln_error)];
    char seen[32 * 1024];
} outcome;

typedef struct performance {
    test_device device;
    void (*start_faults)(void); /* a scene calls it once, when its preparations are done */
    outcome result;
} performance;

typedef struct scene {
    const char *name;
    const char *model;
    void (*play)(performance *now);
    bool needs_filled_cache;
    bool uses_workers;
} scene;

extern const scene scenes[];
extern const size_t scene_count;

void write_kernels(void);
/* Builds what the scenes build, into the cache or from it. */
void build_everything(performance *now);

#endif
