/* A struct that starts with its `size` must not end in padding. A member added later would take the
 * padding's place without changing the size, and the library would read an older program's garbage.
 * When you add a member, name it here. */
#include <clkiln/cache.h>
#include <clkiln/request.h>

#define ENDS_WITH(type, last)                                                                      \
    _Static_assert(offsetof(type, last) + sizeof(((type *)0)->last) == sizeof(type),               \
                   #type " must end with " #last ", and have no padding after it")

ENDS_WITH(clkiln_cache_stats, damaged);
ENDS_WITH(clkiln_options, ignored_variables);
ENDS_WITH(clkiln_overrides, reserved);
ENDS_WITH(clkiln_request, spec_count);
