/* The programs of these tests show what they included in the name of their kernel. */
#ifndef TEST_NAMING_H
#define TEST_NAMING_H

#include "opencl/fixture.h"

#define NAMED_KERNEL "kernel void NAME(void) {}\n"
#define assert_named(built, expected)                                                              \
    assert_string_equal((built).report->kernels[0].name, (expected))

/* clkiln cannot know the files of a program with this option, and lets the driver search. */
#define UNCACHEABLE .options = "-DASKS=__has_include"

#endif
