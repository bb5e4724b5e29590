/* One timed run of one way to build a list of programs. See main.c. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <clkiln/clkiln.h>

typedef struct program {
    const char *file;
    const char *options;
    const char *binary_file; /* for the floor */
    const char *text;        /* when files are only read */
    void *native;
} program;

/* A driver used without clkiln. Every function ends the process on failure. */
typedef struct bare_driver {
    clkiln_target (*open)(void);
    void (*compile)(clkiln_target target, program *item, bool saves_binary);
    void (*load)(clkiln_target target, program *item);
    size_t (*create_kernels)(void *native);
    void (*release)(void *native);
    void (*probe_warp)(clkiln_target target);
} bare_driver;

extern const bare_driver bare_opencl;
extern const bare_driver bare_cuda;

_Noreturn void die(const char *what, const char *detail);
void *allocate(size_t size);
/* The caller frees the text, which ends with a NUL. */
char *read_whole(const char *path, size_t *size);
void write_whole(const char *path, const void *data, size_t size);

#endif
