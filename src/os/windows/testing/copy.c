#include "os/testing_copy.h"

#include "os/environment.h"
#include "os/library.h"

#include <stdlib.h>

bool kiln_start_copy(kiln_child *child, void (*run)(void), const char *argument)
{
    (void)run;
    char *own = kiln_executable_path();
    const bool has_started = own && kiln_child_start(child, (const char *[]){own, argument, NULL},
                                                     kiln_all_variables(), (kiln_descriptor[3]){0});
    free(own);
    return has_started;
}
