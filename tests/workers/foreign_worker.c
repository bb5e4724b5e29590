/* Stands where a worker is expected. It ends at once or, with BABBLE set, sends that text. */
#include "os/environment.h"
#include "os/process.h"
#include "os/supervisor.h"

#include <string.h>

static int babble(kiln_descriptor channel)
{
    const char *text = kiln_get_variable("BABBLE");
    return !kiln_channel_send(channel, text, strlen(text), (kiln_interrupt){0});
}

static void stay_silent(kiln_descriptor channel, const char *how, const char *output)
{
    (void)channel;
    (void)how;
    (void)output;
}

int main(void)
{
    return kiln_get_variable("BABBLE") && !(kiln_has_host() && kiln_supervise(babble, stay_silent));
}
