/* What a kernel uses of a device, and limits on that. */
#ifndef CLKILN_RESOURCES_H
#define CLKILN_RESOURCES_H

#include <clkiln/core.h>

typedef enum clkiln_resource {
    CLKILN_REGISTERS,        /* vector registers; on Intel, those of a hardware thread */
    CLKILN_SCALAR_REGISTERS, /* only AMD has them */
    CLKILN_SPILL_BYTES,      /* of one work-item */
    CLKILN_PRIVATE_BYTES,    /* of one work-item */
    CLKILN_LOCAL_BYTES,      /* of a work-group, without arguments; CUDA's shared memory */
    CLKILN_SUBGROUP_SIZE,
    CLKILN_MAX_GROUP_SIZE,
    CLKILN_RESOURCE_COUNT
} clkiln_resource;

/* Returns static text such as "spill_bytes", or "" for a value that is not a resource. */
CLKILN_API const char *clkiln_resource_name(clkiln_resource resource);

/* A figure that the compiler or driver does not tell. */
#define CLKILN_NOT_TOLD (-1)

typedef struct clkiln_resources {
    const char *kernel;  /* as clkiln_kernel.name */
    int64_t figures[15]; /* by clkiln_resource, with room for those of later releases */
} clkiln_resources;

/* A value for `most` that lifts an earlier limit. */
#define CLKILN_NO_LIMIT INT64_MAX

typedef struct clkiln_limit {
    clkiln_resource resource;
    int64_t most; /* the highest figure that passes; 0 or more */
} clkiln_limit;

#endif
