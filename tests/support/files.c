#include "support/support.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_parents(const char *path)
{
    char *copy = keep(strdup(path));
    for (char *slash = strchr(copy + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(copy, 0700) != 0 && errno != EEXIST)
            fail_msg("cannot make %s: %s", copy, strerror(errno));
        *slash = '/';
    }
}

void make_directory(const char *path)
{
    make_parents(format("%s/", path));
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        fail_msg("cannot open %s: %s", path, strerror(errno));
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    make_parents(path);
    FILE *file = open_file(path, "we");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = open_file(path, "re");
    char *bytes = NULL;
    size_t length = 0;
    FILE *copy = open_memstream(&bytes, &length);
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, count, copy);
    assert_false(ferror(file));
    fclose(file);
    assert_int_equal(fclose(copy), 0);
    if (size)
        *size = length;
    return keep(bytes);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static FTS *walk(const char *path)
{
    FTS *tree = fts_open((char *const[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    assert_non_null(tree);
    return tree;
}

void remove_tree(const char *path)
{
    FTS *tree = walk(path);
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, 0700); /* a test may have made it read-only */
        else
            remove(entry->fts_path);
    }
    fts_close(tree);
}

const char *list_tree(const char *directory)
{
    char *list = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&list, &size);
    FTS *tree = walk(directory);
    for (FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_level > 0 && entry->fts_info != FTS_DP)
            fprintf(out, "%s%s\n", entry->fts_path, entry->fts_info == FTS_D ? "/" : "");
    fts_close(tree);
    assert_int_equal(fclose(out), 0);
    return keep(list);
}
