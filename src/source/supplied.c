#include "source/supplied.h"

#include "base/error.h"
#include "os/text.h"

#include <string.h>

const clkiln_file *kiln_standard_header(kiln_supply supply, const char *name)
{
    for (size_t i = 0; supply != KILN_SUPPLIES_NOTHING && i < kiln_standard_file_count; i++)
        if (strcmp(kiln_standard_files[i].name, name) == 0)
            return supply == KILN_SUPPLIES_ALL ||
                           !kiln_has_word("stdint.h cstdint inttypes.h cinttypes", name)
                       ? &kiln_standard_files[i]
                       : NULL;
    return NULL;
}

bool kiln_is_new_standard_header(kiln_supply supply, const char *name)
{
    static const char first[] =
        "stdint.h cstdint stddef.h cstddef limits.h climits float.h cfloat stdbool.h";
    return kiln_standard_header(supply, name) &&
           !(supply == KILN_SUPPLIES_ALL && kiln_has_word(first, name));
}

bool kiln_is_standard_name(const char *name)
{
    static const char names[] =
        "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h "
        "math.h memory.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h "
        "stdint.h stdio.h stdlib.h string.h tgmath.h threads.h time.h uchar.h wchar.h wctype.h "
        "cassert ccomplex cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale cmath "
        "csetjmp csignal cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime "
        "cuchar cwchar cwctype "
        "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex "
        "concepts condition_variable coroutine deque exception execution expected filesystem "
        "format forward_list fstream functional future initializer_list iomanip ios iosfwd "
        "iostream istream iterator latch limits list locale map mdspan memory memory_resource "
        "mutex new numbers numeric optional ostream print queue random ranges ratio regex "
        "scoped_allocator semaphore set shared_mutex source_location span sstream stack stdexcept "
        "stop_token streambuf string string_view system_error thread tuple type_traits typeindex "
        "typeinfo unordered_map unordered_set utility valarray variant vector version";
    return !strchr(name, ' ') && kiln_has_word(names, name);
}

/* The parts of the toolkit whose versions are in the device's identity. */
bool kiln_is_toolkit_name(const char *name)
{
    static const char *const patterns[] = {
        "@(cooperative_groups|crt|cub|cuda|nv|thrust)/*",
        "@(cooperative_groups|cuComplex|cuda|mma).h",
        "cuda_@(bf16|fp[0-9]?([0-9])?([0-9])|tf32|tile|stdint).h?(pp)",
        "cuda_@(runtime|?(device_)runtime_api).h?(pp)",
        "cuda_@(awbarrier|pipeline)?(_helpers|_primitives).h",
        "curand?(_kernel|_globals|_precalc|_uniform|_poisson).h",
        "curand_@(discrete|normal|lognormal|mrg|mtgp|philox)*.h",
        "@(builtin|device|driver|library|vector|?(cuda_)@(surface|texture))_types.h",
        "@(common|driver|math|vector|device?(_atomic|_double))_functions.h?(pp)",
        "@(surface|texture)_?(fetch_|indirect_)functions.h",
        "@(channel_descriptor|device_launch_parameters|host_config|host_defines|math_constants).h",
        "sm_[0-9]?([0-9])?([0-9])_@(atomic_functions|intrinsics).h?(pp)"};
    for (size_t i = 0; i < KILN_COUNT(patterns); i++)
        if (kiln_matches_pattern(patterns[i], name))
            return true;
    return false;
}

bool kiln_is_supplied(kiln_supply supply, const char *name)
{
    return supply != KILN_SUPPLIES_NOTHING &&
           (kiln_standard_header(supply, name) || kiln_is_toolkit_name(name));
}
