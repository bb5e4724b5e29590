/* A binary is a checksum, then five strings: model, driver version, options, kernels and text. */
#include "fake_icd/fake.h"

#include <signal.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

char *binary_encode(const fake_model *model, const fake_code *code, size_t *size)
{
    const char *parts[] = {model->id, driver_version(model), code->options, code->kernels,
                           code->text};
    XXH64_hash_t sum = 0;
    char *binary = NULL;
    FILE *out = checked(open_memstream(&binary, size));
    fwrite(&sum, sizeof sum, 1, out);
    for (size_t i = 0; i < COUNT(parts); i++)
        fwrite(parts[i], 1, strlen(parts[i]) + 1, out);
    fclose(out);
    sum = XXH3_64bits(binary + sizeof sum, *size - sizeof sum);
    return memcpy(binary, &sum, sizeof sum);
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
        die_by(SIGABRT);
    }
    const char *rest = binary + sizeof sum;
    bool same_model = strcmp(next_string(&rest), model->id) == 0;
    bool same_version = strcmp(next_string(&rest), driver_version(model)) == 0;
    code->options = checked(strdup(next_string(&rest)));
    code->kernels = checked(strdup(next_string(&rest)));
    code->text = checked(strdup(rest));
    return same_model && same_version;
}
