/* The real preprocessor. Like real drivers, it searches the working directory first. */
#include "fake_icd/fake.h"

static void add_options(const char **arguments, char *options)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    for (char *word; count < KILN_MOST_WORDS && (word = next_word(&options, " "));)
        if (word[0] != '-' || matches_any("-[DIU]*", word))
            arguments[count++] = word;
}

char *run_cpp(const char *source, const char *options, builder *log)
{
    const char *arguments[KILN_MOST_WORDS + 1] = {"cpp",
                                                  "-undef",
                                                  "-nostdinc",
                                                  "-w",
                                                  "-I.",
                                                  "-D__OPENCL_VERSION__=120",
                                                  "-D__OPENCL_C_VERSION__=120"};
    char *words = copy_whole(options);
    add_options(arguments, words);
    char *output = NULL;
    char *messages = NULL;
    const int status = kiln_run_tool(arguments, source, &output, &messages);
    free(words);
    add_format(log, "%s",
               status == KILN_STATUS_NOT_FOUND || !messages ? "cpp cannot be run\n" : messages);
    free(messages);
    if (status == 0)
        return output;
    free(output);
    return NULL;
}
