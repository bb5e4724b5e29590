/* A stand-in for the NVIDIA driver's assembler, libnvidia-ptxjitcompiler.so.1. It is found as the
 * fake libcuda is, and is for one thread. */
#ifndef FAKE_ASSEMBLER_H
#define FAKE_ASSEMBLER_H

#include <stddef.h>

typedef struct fake_assembler_state {
    const char *output; /* NULL: its input */
    size_t output_size;
    const char *log; /* NULL: none */
    const char *failing_call;

    char options[256]; /* of the last job, each after a space */
    int job_count;
    int live_jobs;
} fake_assembler_state;

extern fake_assembler_state fake_assembler;

int nvPTXCompilerCreate(void **job, size_t size, const char *ptx);
int nvPTXCompilerCompile(void *job, int option_count, const char *const *options);
int nvPTXCompilerGetCompiledProgramSize(void *job, size_t *size);
int nvPTXCompilerGetCompiledProgram(void *job, void *cubin);
int nvPTXCompilerGetInfoLogSize(void *job, size_t *size);
int nvPTXCompilerGetInfoLog(void *job, char *log);
int nvPTXCompilerDestroy(void **job);

#endif
