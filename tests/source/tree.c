#include "source/tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const folders[] = {".", "a", "b", "a/s", "i1", "i2"};
static const char *const names[] = {"x.h", "y.h", "z.h"};

static const char *random_place(tree *owner)
{
    const char *folder = pick_from(&owner->random, folders, COUNT(folders));
    return format(TREE_ROOT "/%s/%s", folder, pick_from(&owner->random, names, COUNT(names)));
}

static void set_date(const char *path, time_t date)
{
    const struct timespec dates[] = {{.tv_sec = date}, {.tv_sec = date}};
    assert_int_equal(utimensat(AT_FDCWD, path, dates, 0), 0);
}

/* Each file has a date of its own: GCC takes two with equal bytes and dates for one. */
static void save(tree *owner, const char *path, const char *text)
{
    unlink(path);
    write_file(path, text);
    set_date(path, 1000000 + ++owner->serial);
}

static void edit_keeping_size_and_date(const char *path)
{
    struct stat before;
    assert_int_equal(stat(path, &before), 0);
    char *text = read_file(path, NULL);
    for (char *at = text; (at = strstr(at, "ark_")); at++)
        at[-1] = at[-1] == 'm' ? 'b' : 'm';
    write_file(path, text);
    set_date(path, before.st_mtime);
}

static void replace_with_twin(tree *owner, const char *path)
{
    const char *other = random_place(owner);
    const size_t kind = random_below(&owner->random, 4);
    if (!file_exists(other))
        return;
    const char *real = keep(realpath(other, NULL));
    if (kind < 2) {
        save(owner, path, read_file(real, NULL));
    } else if (!file_exists(path) || strcmp(real, keep(realpath(path, NULL))) != 0) {
        unlink(path);
        assert_int_equal(kind == 2 ? symlink(real, path) : link(real, path), 0);
    }
}

static void point_link(tree *owner)
{
    unlink(TREE_ROOT "/link");
    assert_int_equal(symlink(PICK(&owner->random, "a", "b", "a/s", "i1"), TREE_ROOT "/link"), 0);
}

static void choose_options(tree *owner)
{
    test_random *random = &owner->random;
    const char **option = owner->options;
    for (size_t left = random_below(random, 4); left > 0; left--)
        *option++ = PICK(random, "-Ii1", "-Ii2", "-Ia", "-Ilink", "-Ia/s/..", "-I.", "-Inowhere");
    *option++ = PICK(random, "-DFLAG=0", "-DFLAG=1");
    *option++ = PICK(random, "-DFIRST=\"x.h\"", "-DFIRST=\"b/y.h\"", "-DSECOND=\"z.h\"");
    *option = NULL;
}

static void write_main(tree *owner)
{
    save(owner, format(TREE_ROOT "/%s", owner->main), random_header(owner, MAIN_FILE));
}

static void write_searched_header(tree *owner, const char *folder)
{
    save(owner, format(TREE_ROOT "/%s/" SEARCHED_NAME, folder),
         random_header(owner, SEARCHED_HEADER));
}

void plant_tree(tree *planted, uint64_t seed)
{
    *planted = (tree){.random = {seed}};
    remove_tree(TREE_ROOT);
    for (size_t f = 0; f < COUNT(folders); f++) {
        make_directory(format(TREE_ROOT "/%s", folders[f]));
        write_searched_header(planted, folders[f]);
        for (size_t n = 0; n < COUNT(names); n++)
            if (f < 3 || random_below(&planted->random, 2))
                save(planted, format(TREE_ROOT "/%s/%s", folders[f], names[n]),
                     random_header(planted, ANY_HEADER));
    }
    for (int i = 0; i < 4; i++)
        replace_with_twin(planted, random_place(planted));
    point_link(planted);
    choose_options(planted);
    planted->main = PICK(&planted->random, "k.cl", "a/k.cl", "b/k.cl");
    write_main(planted);
}

void change_tree(tree *changed)
{
    const char *path = random_place(changed);
    const size_t kind = random_below(&changed->random, 11);
    if (kind == 0)
        unlink(path);
    else if (kind == 1)
        point_link(changed);
    else if (kind == 2)
        choose_options(changed);
    else if (kind == 3)
        write_main(changed);
    else if (kind < 6)
        replace_with_twin(changed, path);
    else if (kind < 8 && file_exists(path))
        edit_keeping_size_and_date(path);
    else if (kind == 10)
        write_searched_header(changed, pick_from(&changed->random, folders, COUNT(folders)));
    else
        save(changed, path, random_header(changed, ANY_HEADER));
}
