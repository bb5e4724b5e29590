/* Stands in for a shell under `clkiln run`. Its arguments are steps, which it takes in order:
 *
 *   run WORD... ;    set NAME VALUE    say TEXT    exit STATUS
 *   write PATH    remove PATH    survey PATH
 *
 * In a path, a leading "@" is the journal's folder.
 */
#include "support/support.h"

/* Returns the ";" that ends the command. */
static char **run(char **words)
{
    char **end = words;
    while (strcmp(*end, ";") != 0)
        end++;
    *end = NULL;
    kiln_run_child((const char *const *)words, (kiln_descriptor[3]){0});
    return end;
}

static bool holds_source(const char *path)
{
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    return kiln_find_text(bytes, bytes + size, "out = 1") != NULL;
}

/* Prints the folder's own members, and the files at any depth that hold a kernel. */
static void survey(const char *folder)
{
    char *rest = copy_text(list_tree(folder));
    for (const char *path; *(path = cut_at(&rest, '\n'));) {
        const char *name = path + strlen(folder) + 1;
        if (strcspn(name, "/") + 1 >= strlen(name))
            printf("%s\n", name);
        if (kiln_is_file(path) && holds_source(path))
            printf("a source in %s\n", name);
    }
}

static void act_on(const char *verb, const char *path)
{
    if (*path == '@')
        path = format("%s%s", get_variable("CLKILN_JOURNAL"), path + 1);
    if (strcmp(verb, "write") == 0)
        write_file(path, "junk\n");
    else if (strcmp(verb, "remove") == 0)
        remove_tree(path);
    else if (strcmp(verb, "survey") == 0)
        survey(path);
    else
        fail_msg("%s is no step", verb);
}

int main(int argc, char **argv)
{
    kiln_use_binary_streams();
    int status = 0;
    for (char **word = argv + 1; word < argv + argc; word++) {
        const char *verb = *word++;
        if (strcmp(verb, "run") == 0) {
            word = run(word);
        } else if (strcmp(verb, "set") == 0) {
            set_variable(word[0], word[1]);
            word++;
        } else if (strcmp(verb, "say") == 0) {
            puts(*word);
        } else if (strcmp(verb, "exit") == 0) {
            status = (int)strtol(*word, NULL, 10);
        } else {
            act_on(verb, *word);
        }
    }
    free_kept();
    return status;
}
