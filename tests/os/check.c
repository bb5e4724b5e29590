#include "os/check.h"

const char *repeated(const char *text, size_t count)
{
    const size_t size = strlen(text);
    char *whole = keep(calloc(count + 1, size));
    for (size_t i = 0; i < count; i++)
        memcpy(whole + i * size, text, size + 1);
    return whole;
}

typedef struct name_list {
    const char *names[256];
    size_t count;
} name_list;

static void add_name(void *user, const char *name)
{
    name_list *list = user;
    assert_true(list->count < COUNT(list->names));
    list->names[list->count++] = copy_text(name);
}

static int by_text(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

const char *names_in(const char *folder)
{
    name_list list = {0};
    assert_true(kiln_list_folder(folder, add_name, &list));
    qsort(list.names, list.count, sizeof *list.names, by_text);
    const char *text = "";
    for (size_t i = 0; i < list.count; i++)
        text = format("%s%s\n", text, list.names[i]);
    return text;
}

const char *real_here(void)
{
    return keep(kiln_resolve_links("."));
}

kiln_directory open_private(const char *path)
{
    kiln_directory directory;
    assert_true(kiln_make_private_directory(path));
    assert_int_equal(kiln_directory_open(&directory, path, true), KILN_DIRECTORY_OPENED);
    return directory;
}
