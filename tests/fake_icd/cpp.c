/* The real preprocessor. Like real drivers, it searches the working directory first. */
#include "fake_icd/fake.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 512 };

static void add_options(const char **argv, char *options)
{
    while (*argv)
        argv++;
    const char **last = argv + MAX_WORDS;
    for (char *word; argv < last && (word = strtok_r(options, " ", &options));)
        if (word[0] != '-' || matches_any("-[DIU]*", word))
            *argv++ = word;
}

static bool run(const char **argv, const int *streams)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

char *run_cpp(const char *source, const char *options, FILE *log)
{
    const char *argv[MAX_WORDS + 16] = {"cpp",
                                        "-undef",
                                        "-nostdinc",
                                        "-w",
                                        "-I.",
                                        "-D__OPENCL_VERSION__=120",
                                        "-D__OPENCL_C_VERSION__=120"};
    char *words = checked(strdup(options));
    add_options(argv, words);
    int streams[3];
    for (int i = 0; i < 3; i++)
        streams[i] = memfd_create("cpp", MFD_CLOEXEC);
    bool ok = pwrite(streams[0], source, strlen(source), 0) >= 0 && run(argv, streams);
    free(words);
    close(streams[0]);
    char *output = read_and_close(streams[1]);
    char *messages = read_and_close(streams[2]);
    fputs(messages, log);
    free(messages);
    if (ok)
        return output;
    free(output);
    return NULL;
}

char *read_and_close(int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    char *text = checked(calloc(1, size > 0 ? (size_t)size + 1 : 1));
    if (size > 0 && pread(file, text, (size_t)size, 0) < 0)
        text[0] = '\0';
    close(file);
    return text;
}
