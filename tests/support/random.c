#include "support/support.h"

/* The SplitMix64 generator, for which every seed is a good one. */
uint64_t random_next(test_random *random)
{
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

size_t random_below(test_random *random, size_t limit)
{
    return (size_t)(random_next(random) % limit);
}
