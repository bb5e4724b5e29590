#include "os/testing.h"

#include "os/environment.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

const char *kiln_comma_locale(const char *folder)
{
    static const char numbers[] =
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n";
    /* The system's character maps are in a package that may be missing. */
    static const char ascii[] = "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                                "<U0000>..<U007F> /x00\nEND CHARMAP\n";
    char map[KILN_LONGEST_PATH + 1];
    char locale[KILN_LONGEST_PATH + 1];
    snprintf(map, sizeof map, "%s/ascii.map", folder);
    snprintf(locale, sizeof locale, "%s/comma", folder);
    kiln_write_file(map, (kiln_bytes){ascii, strlen(ascii)});
    char *output = NULL;
    char *messages = NULL;
    kiln_run_tool((const char *const[]){"localedef", "--force", "--charmap", map, locale, NULL},
                  numbers, &output, &messages);
    free(output);
    free(messages);
    kiln_set_variable("LOCPATH", folder);
    return "comma";
}
