/* How the kernels of this folder are launched, and what they write. Shared by C, C++ and OpenCL C.
 */
#ifndef TEST_SHIM_LAUNCH_H
#define TEST_SHIM_LAUNCH_H

enum {
    GROUPS = 2, /* in each of two dimensions */
    GROUP_WIDTH = 4,
    GROUP_HEIGHT = 2,
    ITEMS = GROUPS * GROUPS * GROUP_WIDTH * GROUP_HEIGHT,
    LOCAL_SIZE = 128, /* of each of the two `local` arguments */
    RECORDS_PER_ITEM = 512
};

enum { RECORD_INTEGER, RECORD_REAL, RECORD_NEAR, RECORD_NEAR_HALF };

typedef struct test_record {
    int line; /* 0 past the last */
    int kind;
    unsigned long bits; /* of a long or a double */
} test_record;

#endif
