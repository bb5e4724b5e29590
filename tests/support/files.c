#include "support/inside.h"

#include "os/path.h"

void make_directory(const char *path)
{
    insist(kiln_is_directory(path) || kiln_make_private_directory(path), "make", path);
}

const char *working_directory(void)
{
    return keep(kiln_working_directory());
}

void enter_directory(const char *path)
{
    insist(kiln_enter_directory(path), "enter", path);
}

static void make_parents(const char *path)
{
    const int folder_size = (int)(kiln_path_base(path) - path);
    if (folder_size)
        make_directory(format("%.*s", folder_size, path));
}

static FILE *open_file(const char *path, char mode)
{
    FILE *file = kiln_open_stream(path, mode);
    insist(file, "open", path);
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    make_parents(path);
    FILE *file = open_file(path, 'w');
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = open_file(path, 'r');
    char *bytes = NULL;
    size_t length = 0;
    for (size_t room = 4096; !feof(file) && !ferror(file); room *= 2) {
        char *grown = realloc(bytes, room + 1);
        if (!grown)
            abort();
        bytes = grown;
        length += fread(bytes + length, 1, room - length, file);
        bytes[length] = '\0';
    }
    insist(!ferror(file), "read", path);
    fclose(file);
    if (size)
        *size = length;
    return keep(bytes);
}

void copy_file(const char *from, const char *to)
{
    size_t size = 0;
    const char *bytes = read_file(from, &size);
    write_bytes(to, bytes, size);
}

bool file_exists(const char *path)
{
    return kiln_exists(path);
}

kiln_file_status file_status(const char *path)
{
    kiln_file_status status;
    insist(kiln_stat_path(path, &status), "look at", path);
    return status;
}

void remove_file(const char *path)
{
    insist(kiln_remove_path(path), "remove", path);
}

void rename_file(const char *from, const char *to)
{
    insist(kiln_rename_path(from, to), "rename", from);
}

void resize_file(const char *path, uint64_t size)
{
    insist(kiln_resize_file(path, size), "resize", path);
}

void set_modified(const char *path, struct timespec time)
{
    insist(kiln_set_modified(path, time), "date", path);
}

void set_access(const char *path, kiln_access access)
{
    insist(kiln_set_access(path, access), "set the permissions of", path);
}

void make_hard_link(const char *path, const char *existing)
{
    make_parents(path);
    insist(kiln_make_hard_link(path, existing), "make the link", path);
}

bool has_links(void)
{
    const char *path = format("%s/trial-link", process_directory());
    return kiln_make_symbolic_link(path, ".") && kiln_remove_path(path);
}

void make_link(const char *path, const char *target)
{
    if (!has_links()) {
        print_message("this system makes no symbolic links\n");
        skip();
    }
    insist(kiln_make_symbolic_link(path, target), "make the link", path);
}

void make_second_name(const char *path, const char *target)
{
    if (has_links())
        make_link(path, target);
    else
        make_hard_link(path, format("%.*s%s", (int)(kiln_path_base(path) - path), path, target));
}
