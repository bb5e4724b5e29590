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
void kiln_fill_extension_calls(cl_icd_dispatch *table);

/* An application's query, about the program or kernel that the driver would answer for, if any. */
typedef struct kiln_query {
    kiln_cl_subject about;
    cl_uint name;
    size_t room;
    void *value;
    size_t *size;
} kiln_query;

/* Answers in the driver's place. An answer with a size but no data leaves the value to the caller.
 */
cl_int kiln_give_answer(kiln_query query, kiln_answer answer);

#endif
