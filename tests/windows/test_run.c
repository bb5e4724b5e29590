/* What `clkiln run` does with a command on Windows. This program is the command too. */
#include "os/clock.h"
#include "os/process.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define RUN_UNDER(...) RUN(CLI, "run", "--", __VA_ARGS__)

static int act_as_command(int count, char **words)
{
    kiln_use_binary_streams();
    if (strcmp(words[1], "exit") == 0)
        return (int)strtoul(words[2], NULL, 0);
    if (strcmp(words[1], "stay") == 0) {
        write_file("id.new", format("%ld", kiln_process_id()));
        rename_file("id.new", "id");
        kiln_sleep(600);
    }
    for (int i = 2; i < count; i++)
        printf("[%s]", words[i]);
    return 0;
}

static void arguments_arrive_as_they_were_given(void **state)
{
    (void)state;
    const test_process run = RUN_UNDER(own_executable(), "print", "", "a b", "a b\\", "\"", "\\\"x",
                                       "\\\\", "*", "%PATH%", "&|", "é日本");
    assert_string_equal(run.out, "[][a b][a b\\][\"][\\\"x][\\\\][*][%PATH%][&|][é日本]");
}

static void the_status_is_the_commands(void **state)
{
    (void)state;
    assert_int_equal(RUN_UNDER(own_executable(), "exit", "3").status, 3);
    assert_int_equal(RUN_UNDER(own_executable(), "exit", "1000").status, 1000);
    assert_int_equal(RUN_UNDER(own_executable(), "exit", "0xc0000005").status, KILN_STATUS_CRASHED);
    assert_int_equal(RUN_UNDER("no-such-command").status, 127);
    write_file("text.exe", "This is no program.");
    assert_int_equal(RUN_UNDER("./text.exe").status, 126);
}

static void a_bare_name_is_looked_for_in_path_alone(void **state)
{
    (void)state;
    write_file("my tools/tool.cmd", "@exit /b 4\r\n");
    write_file("my tools/tool", "#!/bin/sh\n");
    write_file("tool.bat", "@exit /b 5\r\n");
    const char *path = format("%s", get_variable("PATH"));
    set_variable("PATH", PATH_LIST(".", format("\"%s\"", scratch_path("my tools")), path));
    assert_int_equal(RUN_UNDER("tool").status, 4);
    assert_int_equal(RUN_UNDER(".\\tool").status, 5);
}

static void a_batch_file_gets_its_arguments_as_text_or_does_not_run(void **state)
{
    (void)state;
    write_file("a & b/show.bat", "@echo %1 %2\r\n");
    const test_process run = RUN_UNDER("a & b/show.bat", "x&echo>planted", "y z");
    assert_contains(run.out, "\"x&echo>planted\" \"y z\"");
    static const char *const unsafe[] = {"\"&echo>planted", "%PATH%", "x\necho>planted"};
    for (size_t i = 0; i < COUNT(unsafe); i++) {
        /* Windows drops the dot. */
        const test_process refused = RUN_UNDER(i ? "a & b/show.bat" : "a & b/show.BAT.", unsafe[i]);
        assert_int_equal(refused.status, 126);
        assert_contains(refused.err, "cmd.exe would act on them");
    }
    assert_false(kiln_exists("planted"));
}

static void the_command_is_killed_with_clkiln(void **state)
{
    (void)state;
    const test_process run = START(CLI, "run", "--", own_executable(), "stay");
    while (!kiln_exists("id") && !kiln_has_ended(run.pid))
        kiln_sleep(0.01);
    const int command = (int)strtol(read_file("id", NULL), NULL, 10);
    assert_false(kiln_has_ended(command));
    assert_true(kiln_kill(run.pid));
    while (!kiln_has_ended(command))
        kiln_sleep(0.01);
    finish_program(run);
}

/* The tests' loader reads its variables, as Khronos's does in a process that is not elevated. */
static void the_layer_is_named_in_a_variable_and_caches(void **state)
{
    (void)state;
    write_file("value.h", "#define VALUE 1\n");
    static const char *const origins[] = {"\"compiled\"", "\"cache\""};
    for (size_t i = 0; i < COUNT(origins); i++) {
        const test_process run = RUN(CLI, "run", "--report", "report.json", "--", CLIENT, "build");
        assert_string_equal(run.err, "");
        assert_int_equal(run.status, 0);
        assert_contains(read_file("report.json", NULL), format("\"origin\": %s", origins[i]));
    }
}

int main(int count, char **words)
{
    if (count > 1)
        return act_as_command(count, words);
    use_fake_driver();
    const struct CMUnitTest tests[] = {
        TEST(arguments_arrive_as_they_were_given),
        TEST(the_status_is_the_commands),
        TEST(a_bare_name_is_looked_for_in_path_alone),
        TEST(a_batch_file_gets_its_arguments_as_text_or_does_not_run),
        TEST(the_command_is_killed_with_clkiln),
        TEST(the_layer_is_named_in_a_variable_and_caches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
