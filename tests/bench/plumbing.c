#include "contender.h"

#include <stdlib.h>
#include <sys/stat.h>

_Noreturn void die(const char *what, const char *detail)
{
    fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        die("calloc", "out of memory");
    return memory;
}

char *read_whole(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        die(path, "cannot open it");
    char *text = allocate((size_t)status.st_size);
    *size = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    return text;
}

void write_whole(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        die(path, "cannot write it");
}
