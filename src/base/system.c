#include "base/system.h"

#include "base/files.h"
#include "base/fingerprint.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <sys/platform/x86.h>
#endif

static struct timespec to_timespec(double seconds)
{
    const time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

double kiln_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void kiln_sleep(double seconds)
{
    const struct timespec span = to_timespec(seconds);
    nanosleep(&span, NULL);
}

struct timespec kiln_deadline(double seconds)
{
    return to_timespec(kiln_now() + seconds);
}

void kiln_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool kiln_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    enum { STACK_SIZE = 8 << 20 };
    /* Faults stay open, so that the host's crash handler still sees them. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < KILN_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const int failure = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return failure == 0;
}

kiln_hash kiln_unique_hash(void)
{
    /* The clock and the process stand in early in boot, when there is no randomness yet. */
    uint64_t seed[4] = {(uint64_t)(kiln_now() * 1e9), (uint64_t)gettid()};
    const ssize_t got = getrandom(&seed[2], 2 * sizeof *seed, GRND_NONBLOCK);
    return kiln_hash_of((kiln_bytes){(const char *)seed, got > 0 ? sizeof seed : sizeof seed / 2});
}

const char *kiln_cpu_features(kiln_arena *arena)
{
#ifdef __x86_64__
    /* glibc has asked already; the CPUID instruction is slow in a virtual machine. */
    static const unsigned leaves[] = {CPUID_INDEX_1, CPUID_INDEX_7, CPUID_INDEX_80000001,
                                      CPUID_INDEX_7_ECX_1};
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < KILN_COUNT(leaves); i++) {
        const unsigned *usable = __x86_get_cpuid_feature_leaf(leaves[i])->active_array;
        kiln_text_format(&text, "%x %x %x %x ", usable[0], usable[1], usable[2], usable[3]);
    }
    return kiln_text_bytes(&text).data;
#else
    return kiln_format(arena, "%lx %lx", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#endif
}

const char *kiln_executable_path(kiln_arena *arena)
{
    return kiln_path_real(arena, "/proc/self/exe");
}

/* NULL if clkiln's code is in the executable. */
static const char *own_library_name(void)
{
    static const char anchor = 0;
    Dl_info info;
    struct link_map *object = NULL;
    const bool known = dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP);
    return known && *object->l_name ? object->l_name : NULL;
}

const char *kiln_own_path(kiln_arena *arena)
{
    const char *library = own_library_name();
    return library ? kiln_path_real(arena, library) : kiln_executable_path(arena);
}

kiln_strings kiln_loader_directories(kiln_arena *arena)
{
    return kiln_search_path_of(arena, own_library_name());
}

typedef struct library_search {
    kiln_arena *arena;
    const char *name;
    const char *path;
} library_search;

static int match_library(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    library_search *search = user;
    if (*object->dlpi_name && kiln_starts_with(kiln_path_base(object->dlpi_name), search->name))
        search->path = kiln_path_real(search->arena, object->dlpi_name);
    return search->path != NULL;
}

const char *kiln_library_path(kiln_arena *arena, const char *name)
{
    library_search search = {arena, name, NULL};
    dl_iterate_phdr(match_library, &search);
    return search.path;
}
