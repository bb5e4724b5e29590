/* A compiler, reached both directly and through clkiln. */
#ifndef ORACLE_COMPILER_H
#define ORACLE_COMPILER_H

#include "support/opencl.h"

/* An outcome is text, and two builds agree if theirs are equal: the kernel's observations, the
 * generated code, or text that starts with this. */
#define DOES_NOT_COMPILE "it does not compile\n"

typedef struct bare_input {
    const char *source;
    const char *part; /* to compile apart and link, or NULL */
    const char *options[64];
    size_t option_count;
} bare_input;

typedef struct compiler {
    /* Whether a bare -DX='a' gives a character constant. */
    bool keeps_single_quotes;
    /* Whether it looks there for every include, as OpenCL drivers do. */
    bool searches_working_directory;
    /* Whether clkiln leaves the search for files to it in every build. */
    bool is_verbatim;
    clkiln_target target;

    /* These return an outcome. The first runs no code of clkiln's. */
    const char *(*build_bare)(const bare_input *input, const char **log);
    const char *(*build)(clkiln *kiln, const clkiln_request *request, clkiln_report **report);
    const char *(*take)(clkiln_batch *batch, size_t index);
    /* Sets the variables that a handle needs for those two. May be NULL. */
    void (*prepare)(void);
} compiler;

/* The driver that use_real_driver() chose. */
compiler open_opencl(test_device opened);
/* Runs the kernel and releases `program`. DOES_NOT_COMPILE if that is NULL. */
const char *run_program(cl_program program);

/* Returns false if NVRTC is not installed. */
bool open_nvrtc(compiler *opened);

#endif
