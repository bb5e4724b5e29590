/* Tests on the fake driver, whose models and controls are in "fake_icd/controls.h". */
#ifndef TEST_FAKE_H
#define TEST_FAKE_H

#include "fake_icd/controls.h"
#include "support/opencl.h"

/* The first device of that model; `copy` counts further ones that FAKE_ICD_DEVICES lists. */
cl_device_id find_fake_device(const char *model, size_t copy);
test_device open_fake_device(const char *model);
const char *model_of(cl_device_id device);

/* What a program was compiled from, even if that was in another process. */
const char *compiled_text(cl_program program);
const char *compiled_options(cl_program program);

/* In this process: objects not yet released, and calls that FAKE_ICD_FAIL has failed. */
size_t live_fake_objects(void);
size_t failed_fake_calls(void);

/* Turns the journal on, or empties it. */
void start_journal(void);

typedef struct journal_entry {
    int pid;
    const char *model;
    const char *options;
    const char *text;
} journal_entry;

/* Both look at the events, such as "compile", whose text holds `part`; "" matches all. */
size_t journal_count(const char *event, const char *part);
journal_entry journal_last(const char *event, const char *part);

#endif
