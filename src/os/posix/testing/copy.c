#include "os/testing_copy.h"

#include <stdlib.h>
#include <unistd.h>

bool kiln_start_copy(kiln_child *child, void (*run)(void), const char *argument)
{
    (void)argument;
    *child = (kiln_child){.id = fork()};
    if (child->id == 0) {
        run();
        exit(EXIT_SUCCESS);
    }
    return child->id > 0;
}
