#include "fake_cuda/assembler.h"

#include <stdio.h>
#include <string.h>

fake_assembler_state fake_assembler;

static struct result {
    const char *data;
    size_t size;
} only_job;

static int outcome(const char *call)
{
    return fake_assembler.failing_call && strcmp(call, fake_assembler.failing_call) == 0;
}

int nvPTXCompilerCreate(void **job, size_t size, const char *ptx)
{
    only_job = fake_assembler.output
                   ? (struct result){fake_assembler.output, fake_assembler.output_size}
                   : (struct result){ptx, size};
    *job = &only_job;
    fake_assembler.job_count++;
    fake_assembler.live_jobs += outcome(__func__) == 0;
    return outcome(__func__);
}

int nvPTXCompilerCompile(void *job, int option_count, const char *const *options)
{
    (void)job;
    char *text = fake_assembler.options;
    *text = '\0';
    for (int i = 0; i < option_count; i++)
        snprintf(text + strlen(text), sizeof fake_assembler.options - strlen(text), " %s",
                 options[i]);
    return outcome(__func__);
}

int nvPTXCompilerGetCompiledProgramSize(void *job, size_t *size)
{
    *size = ((const struct result *)job)->size;
    return outcome(__func__);
}

int nvPTXCompilerGetCompiledProgram(void *job, void *cubin)
{
    const struct result *result = job;
    memcpy(cubin, result->data, result->size);
    return outcome(__func__);
}

int nvPTXCompilerGetInfoLogSize(void *job, size_t *size)
{
    (void)job;
    *size = fake_assembler.log ? strlen(fake_assembler.log) : 0;
    return outcome(__func__);
}

int nvPTXCompilerGetInfoLog(void *job, char *log)
{
    (void)job;
    memcpy(log, fake_assembler.log, strlen(fake_assembler.log) + 1);
    return outcome(__func__);
}

int nvPTXCompilerDestroy(void **job)
{
    *job = NULL;
    fake_assembler.live_jobs--;
    return 0;
}
