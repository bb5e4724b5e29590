/* What the files of the layer's hooks share. */
#ifndef KILN_LAYER_CALLS_H
#define KILN_LAYER_CALLS_H

#include "layer/programs.h"

/* This process's handle, or NULL if it cannot be opened. */
clkiln *kiln_layer_handle(void);

/* Each sets its file's entries. */
void kiln_fill_build_calls(cl_icd_dispatch *table);
void kiln_fill_program_calls(cl_icd_dispatch *table);
void kiln_fill_kernel_calls(cl_icd_dispatch *table);

/* Answers a query as a driver does. */
cl_int kiln_give_answer(kiln_answer answer, size_t size, void *value, size_t *needed);

#endif
