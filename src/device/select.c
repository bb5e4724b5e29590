#include "device/select.h"

#include "os/text.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const kiln_candidate *candidate, const char *choice, bool by_other_name)
{
    for (clkiln_device_type type = CLKILN_DEVICE_CPU; type <= CLKILN_DEVICE_ACCELERATOR; type++)
        if (kiln_equal_ignoring_case(choice, clkiln_device_type_name(type)))
            return candidate->type == type;
    const char *name = by_other_name ? candidate->also_named : candidate->name;
    return name && kiln_find_ignoring_case(name, choice);
}

static size_t find(const kiln_candidate *candidates, size_t count, const char *choice)
{
    /* A small number is an index. A larger one is part of a name, such as 4090. */
    enum { INDEX_DIGITS = 2 };
    const size_t digits = strspn(choice, "0123456789");
    if (!choice[digits] && (digits <= INDEX_DIGITS || strtoul(choice, NULL, 10) < count))
        return strtoul(choice, NULL, 10);
    for (int by_other_name = 0; by_other_name < 2; by_other_name++)
        for (size_t i = 0; i < count; i++)
            if (matches(&candidates[i], choice, by_other_name))
                return i;
    return count;
}

bool kiln_select(const kiln_candidate *candidates, size_t count, kiln_setting choice,
                 const char *noun, size_t *chosen, clkiln_error *error)
{
    const bool is_named = choice.value && *choice.value;
    *chosen = find(candidates, count, is_named ? choice.value : "gpu");
    if (!is_named && *chosen >= count)
        *chosen = 0;
    if (*chosen < count)
        return true;
    kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "no %s matches %s%s\"%s\"; there %s:", noun,
              choice.variable ? choice.variable : "", choice.variable ? "=" : "", choice.value,
              count == 1 ? "is" : "are");
    for (size_t i = 0; i < count; i++)
        kiln_error_append(error, "\n  %zu: %s", i, candidates[i].name);
    return false;
}
