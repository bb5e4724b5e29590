/* A binary is a checksum, then five strings: model, driver version, options, kernels and text. */
#include "fake_icd/fake.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

char *binary_encode(const fake_model *model, const fake_code *code, size_t *size)
{
    const char *parts[] = {model->id, driver_version(model), code->options, code->kernels,
                           code->text};
    XXH64_hash_t sum = 0;
    builder binary = {0};
    add_bytes(&binary, &sum, sizeof sum);
    for (size_t i = 0; i < COUNT(parts); i++)
        add_bytes(&binary, parts[i], strlen(parts[i]) + 1);
    *size = binary.size;
    sum = XXH3_64bits(binary.data + sizeof sum, *size - sizeof sum);
    return memcpy(binary.data, &sum, sizeof sum);
}

static const char *next_string(const char **rest)
{
    const char *text = *rest;
    *rest += strlen(text) + 1;
    return text;
}

bool binary_decode(const fake_model *model, const char *binary, size_t size, fake_code *code)
{
    XXH64_hash_t sum = 0;
    if (size > sizeof sum)
        sum = XXH3_64bits(binary + sizeof sum, size - sizeof sum);
    if (size <= sizeof sum || memcmp(binary, &sum, sizeof sum) != 0) {
        fputs("fake ICD: a damaged binary reached the driver\n", stderr);
        kiln_end_abruptly(KILN_STATUS_ABORTED);
    }
    const char *rest = binary + sizeof sum;
    bool same_model = strcmp(next_string(&rest), model->id) == 0;
    bool same_version = strcmp(next_string(&rest), driver_version(model)) == 0;
    code->options = copy_whole(next_string(&rest));
    code->kernels = copy_whole(next_string(&rest));
    code->text = copy_whole(rest);
    return same_model && same_version;
}
