#include "support/support.h"

#include <limits.h>
#include <unistd.h>

static char process_root[PATH_MAX];
static pid_t process_root_owner;
static const char *test_root;
static const char *first_directory;
static char **first_environment;

static void remove_process_directory(void)
{
    free_kept();
    if (getpid() == process_root_owner) /* a forked child inherits this handler */
        remove_tree(process_root);
}

const char *process_directory(void)
{
    if (!process_root_owner) {
        const char *base = getenv("TMPDIR");
        char *made = (char *)format("%s/clkiln-test-XXXXXX", base && *base ? base : "/tmp");
        assert_non_null(mkdtemp(made));
        assert_non_null(realpath(made, process_root));
        process_root_owner = getpid();
        atexit(remove_process_directory);
    }
    return process_root;
}

const char *scratch_path(const char *name)
{
    return format("%s/work%s%s", test_root, *name ? "/" : "", name);
}

void need_results(void)
{
    enum { EXIT_SKIPPED = 77 };
    if (!getenv("CLKILN_TEST_NO_RESULTS"))
        return;
    print_message("this driver computes no results\n");
    if (!test_root)
        exit(EXIT_SKIPPED);
    skip();
}

static bool steers_a_build(const char *entry)
{
    static const char *const prefixes[] = {"CLKILN_", "GMX_OCL_", "FAKE_ICD_", "SLURM_",
                                           "PMI_",    "PMIX_",    "OMPI_COMM_"};
    bool steers = false;
    for (size_t i = 0; i < COUNT(prefixes); i++)
        steers |= strncmp(entry, prefixes[i], strlen(prefixes[i])) == 0;
    return steers && strncmp(entry, "CLKILN_TEST_", strlen("CLKILN_TEST_")) != 0;
}

static void unset_variable(const char *entry)
{
    unsetenv(keep(strndup(entry, strcspn(entry, "="))));
}

static void set_folder(const char *variable, const char *name)
{
    const char *path = format("%s/%s", test_root, name);
    make_directory(path);
    setenv(variable, path, 1);
}

int scratch_setup(void **state)
{
    (void)state;
    static unsigned test_number;
    test_root = format("%s/%u", process_directory(), ++test_number);
    first_directory = keep(getcwd(NULL, 0));
    first_environment = copy_environment();
    for (char **entry = first_environment; *entry; entry++)
        if (steers_a_build(*entry))
            unset_variable(*entry);
    if (chosen_device())
        setenv("CLKILN_DEVICE", chosen_device(), 1);
    set_folder("HOME", "home");
    set_folder("XDG_CACHE_HOME", "cache");
    set_folder("TMPDIR", "tmp");
    set_folder("PWD", "work");
    return chdir(scratch_path(""));
}

int scratch_teardown(void **state)
{
    (void)state;
    for (char **entry = copy_environment(); *entry; entry++)
        unset_variable(*entry);
    for (char **entry = first_environment; *entry; entry++)
        putenv(*entry);
    int status = chdir(first_directory);
    remove_tree(test_root);
    test_root = NULL;
    free_kept();
    return status;
}
