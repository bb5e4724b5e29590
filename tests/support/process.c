#include "support/inside.h"

#include "os/library.h"

#define ROLE_VARIABLE "CLKILN_TEST_ROLE"

static test_role offered[32];

test_process start_program(const char *const *argv)
{
    test_process process = {0};
    for (size_t i = 0; i < COUNT(process.streams); i++) {
        process.streams[i] = kiln_open_temporary();
        insist(process.streams[i], "make a stream for", argv[0]);
    }
    insist(kiln_child_start(&process.child, argv, child_environment(), process.streams), "start",
           argv[0]);
    kiln_close(process.streams[0]);
    process.pid = process.child.id;
    return process;
}

test_process finish_program(test_process started)
{
    const int status = kiln_child_wait(started.child);
    assert_int_not_equal(status, -1);
    return (test_process){
        .pid = started.pid,
        .status = status,
        .out = keep(kiln_take_contents(started.streams[1])),
        .err = keep(kiln_take_contents(started.streams[2])),
    };
}

bool has_children(void)
{
    return kiln_has_children();
}

const char *own_executable(void)
{
    char *path = keep(kiln_executable_path());
    /* tools/cross/emulated-cc gives a program this ending, and its name to a script that runs it.
     */
    char *ending = strrchr(path, '.');
    if (ending && strcmp(ending, ".aarch64") == 0)
        *ending = '\0';
    return path;
}

test_process start_role(test_play *play, const char *argument)
{
    const test_role *role = offered;
    while (role->name && role->play != play)
        role++;
    if (!role->name)
        fail_msg("main() does not offer the role that gets \"%s\"", argument);
    set_variable(ROLE_VARIABLE, format("%s\n%s\n%s", role->name, test_directory(), argument));
    const test_process process = START(own_executable());
    unset_variable(ROLE_VARIABLE);
    return process;
}

static _Noreturn void play_role(char *order)
{
    unset_variable(ROLE_VARIABLE);
    kiln_end_with_parent();
    const char *name = cut_at(&order, '\n');
    adopt_test_directory(cut_at(&order, '\n'));
    const test_role *role = offered;
    while (role->name && strcmp(role->name, name) != 0)
        role++;
    const int status = role->name ? role->play(order) : EXIT_FAILURE;
    fflush(NULL);
    kiln_end_abruptly(status);
}

void offer_roles(const test_role *roles)
{
    for (size_t i = 0; roles[i].name; i++) {
        assert_true(i + 1 < COUNT(offered));
        offered[i] = roles[i];
    }
    kiln_use_binary_streams();
    if (get_variable(ROLE_VARIABLE))
        play_role(copy_text(get_variable(ROLE_VARIABLE)));
}
