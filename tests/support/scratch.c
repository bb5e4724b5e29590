#include "support/inside.h"

#include "os/environment.h"
#include "os/path.h"
#include "os/process.h"

static char *process_root;
static long process_root_owner;
static const char *test_root;
static const char *first_directory;
static char **first_environment;

static void remove_process_directory(void)
{
    if (kiln_process_id() == process_root_owner) { /* a forked child inherits this handler */
        kiln_enter_directory(format("%s/..", process_root)); /* Windows keeps a folder in use */
        remove_tree(process_root);
    }
    free_kept();
}

const char *process_directory(void)
{
    if (!process_root) {
        const char *base = get_variable("CLKILN_TEST_TMPDIR");
        base = base ? base : temporary_folder();
        base = base && *base ? base : *kiln_usual_temporary_directories();
        process_root = kiln_make_unique_directory(format("%s/clkiln-test-", base));
        insist(process_root, "make a folder in", base);
        process_root_owner = kiln_process_id();
        atexit(remove_process_directory);
    }
    return process_root;
}

const char *test_directory(void)
{
    return test_root;
}

void adopt_test_directory(const char *path)
{
    test_root = path;
    process_root = (char *)format("%.*s", (int)(kiln_path_base(path) - path) - 1, path);
}

const char *scratch_path(const char *name)
{
    return format("%s/work%s%s", test_root, *name ? "/" : "", name);
}

void need_results(void)
{
    enum { EXIT_SKIPPED = 77 };
    if (!get_variable("CLKILN_TEST_NO_RESULTS"))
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

static void unset_entry(const char *entry)
{
    unset_variable(format("%.*s", (int)strcspn(entry, "="), entry));
}

static void set_folder(const char *variable, const char *name)
{
    const char *path = format("%s/%s", test_root, name);
    make_directory(path);
    set_variable(variable, path);
}

int scratch_setup(void **state)
{
    (void)state;
    static unsigned test_number;
    test_root = format("%s/%u", process_directory(), ++test_number);
    first_directory = working_directory();
    first_environment = keep(kiln_copy_variables());
    for (char **entry = first_environment; *entry; entry++)
        if (steers_a_build(*entry))
            unset_entry(*entry);
    if (chosen_device())
        set_variable("CLKILN_DEVICE", chosen_device());
    set_folder(kiln_home_variable, "home");
    set_folder(kiln_cache_home_variable, "cache");
    set_folder(kiln_temporary_variable, "tmp");
    set_folder("PWD", "work");
    return kiln_enter_directory(scratch_path("")) ? 0 : -1;
}

int scratch_teardown(void **state)
{
    (void)state;
    for (char **entry = keep(kiln_copy_variables()); *entry; entry++)
        unset_entry(*entry);
    for (char **entry = first_environment; *entry; entry++)
        kiln_restore_variable(*entry);
    const int status = kiln_enter_directory(first_directory) ? 0 : -1;
    remove_tree(test_root);
    test_root = NULL;
    free_kept();
    return status;
}
