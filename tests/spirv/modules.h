/* The modules that with-modules has made. */
#ifndef TEST_SPIRV_MODULES_H
#define TEST_SPIRV_MODULES_H

#include "support/support.h"

#include <clkiln/report.h>

#define SPECS(...)                                                                                 \
    .specs = (const clkiln_spec[]){__VA_ARGS__},                                                   \
    .spec_count = COUNT(((const clkiln_spec[]){__VA_ARGS__}))

typedef struct test_module {
    char *bytes;
    size_t size;
} test_module;

/* Copies NAME.spv into the working directory too. */
static inline test_module take_module(const char *name)
{
    test_module module = {0};
    assert_non_null(getenv("SPIRV_MODULES"));
    module.bytes = read_file(format("%s/%s.spv", getenv("SPIRV_MODULES"), name), &module.size);
    write_bytes(format("%s.spv", name), module.bytes, module.size);
    return module;
}

static inline test_module in_other_byte_order(test_module module)
{
    char *swapped = keep(malloc(module.size));
    for (size_t i = 0; i < module.size; i++)
        swapped[i] = module.bytes[i ^ 3];
    return (test_module){swapped, module.size};
}

#endif
