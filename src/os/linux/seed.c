#include "os/machine.h"

#include "os/clock.h"

#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

kiln_seed kiln_unique_seed(void)
{
    /* The clock and the thread stand in early in boot, when there is no randomness yet. */
    kiln_seed seed = {{(uint64_t)(kiln_now() * 1e9), (uint64_t)syscall(SYS_gettid)}};
    if (getrandom(&seed.words[2], 2 * sizeof *seed.words, GRND_NONBLOCK) <= 0)
        seed.words[2] = seed.words[3] = 0;
    return seed;
}
