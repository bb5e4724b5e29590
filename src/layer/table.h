/* A dispatch table as an array. Other people's tables may be shorter or longer than ours. */
#ifndef KILN_LAYER_TABLE_H
#define KILN_LAYER_TABLE_H

#include "os/loaded.h"

#include <CL/cl_icd.h>
#include <stddef.h>

#define KILN_ENTRY(name) (offsetof(cl_icd_dispatch, name) / sizeof(kiln_function))

enum {
    KILN_ALL_ENTRIES = sizeof(cl_icd_dispatch) / sizeof(kiln_function),
    /* Those of OpenCL 1.2, which clkiln cannot do without. */
    KILN_NEEDED_ENTRIES = KILN_ENTRY(clGetDeviceIDsFromD3D11KHR)
};

typedef union kiln_table {
    kiln_function entries[KILN_ALL_ENTRIES];
    cl_icd_dispatch calls;
} kiln_table;

/* Each object of an installable driver starts with a pointer to the driver's table. */
static inline const kiln_table *kiln_table_of(const void *object)
{
    return *(const kiln_table *const *)object;
}

#endif
