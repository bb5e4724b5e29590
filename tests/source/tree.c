#include "source/tree.h"

#include "os/path.h"

static const char *const folders[] = {".", "a", "b", "a/s", "i1", "i2"};
static const char *const names[] = {"x.h", "y.h", "z.h"};

static const char *random_place(tree *owner)
{
    const char *folder = pick_from(&owner->random, folders, COUNT(folders));
    return format("%s/%s/%s", TREE_ROOT, folder, pick_from(&owner->random, names, COUNT(names)));
}

bool drops_dots_unseen(void)
{
    return file_exists("nowhere/..");
}

/* Each file has a date of its own: GCC takes two with equal bytes and dates for one. */
static void save(tree *owner, const char *path, const char *text)
{
    kiln_remove_path(path);
    write_file(path, text);
    set_modified(path, (struct timespec){.tv_sec = 1000000 + ++owner->serial});
}

static void edit_keeping_size_and_date(const char *path)
{
    const struct timespec before = file_status(path).modified;
    char *text = read_file(path, NULL);
    for (char *at = text; (at = strstr(at, "ark_")); at++)
        at[-1] = at[-1] == 'm' ? 'b' : 'm';
    write_file(path, text);
    set_modified(path, before);
}

static void replace_with_twin(tree *owner, const char *path)
{
    const char *other = random_place(owner);
    const size_t kind = random_below(&owner->random, 4);
    if (!file_exists(other))
        return;
    const char *real = keep(kiln_resolve_links(other));
    if (kind < 2) {
        save(owner, path, read_file(real, NULL));
    } else if (!file_exists(path) || strcmp(real, keep(kiln_resolve_links(path))) != 0) {
        kiln_remove_path(path);
        (kind == 2 && has_links() ? make_link : make_hard_link)(path, real);
    }
}

/* Without links to folders, each of its files gets a second name. */
static void point_link(tree *owner)
{
    const char *link = format("%s/link", TREE_ROOT);
    const char *target = PICK(&owner->random, "a", "b", "a/s", "i1");
    remove_tree(link);
    if (has_links()) {
        make_link(link, target);
        return;
    }
    make_directory(link);
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *file = format("%s/%s/%s", TREE_ROOT, target, names[i]);
        if (file_exists(file))
            make_hard_link(format("%s/link/%s", TREE_ROOT, names[i]), file);
    }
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
    save(owner, format("%s/%s", TREE_ROOT, owner->main), random_header(owner, MAIN_FILE));
}

static void write_searched_header(tree *owner, const char *folder)
{
    save(owner, format("%s/%s/" SEARCHED_NAME, TREE_ROOT, folder),
         random_header(owner, SEARCHED_HEADER));
}

void plant_tree(tree *planted, uint64_t seed)
{
    *planted = (tree){.random = {seed}};
    remove_tree(TREE_ROOT);
    for (size_t f = 0; f < COUNT(folders); f++) {
        make_directory(format("%s/%s", TREE_ROOT, folders[f]));
        write_searched_header(planted, folders[f]);
        for (size_t n = 0; n < COUNT(names); n++)
            if (f < 3 || random_below(&planted->random, 2))
                save(planted, format("%s/%s/%s", TREE_ROOT, folders[f], names[n]),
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
        kiln_remove_path(path);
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
