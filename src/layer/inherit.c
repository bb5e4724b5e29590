#include "layer/inherit.h"

#include "base/text.h"
#include "os/environment.h"
#include "os/icd_loader.h"
#include "os/library.h"

#include <string.h>

static void append_layer(const char *variable, const char *list)
{
    kiln_arena arena = {0};
    const char *layer = kiln_take(&arena, kiln_own_path());
    const char *longer =
        layer ? kiln_format(&arena, "%s%s%s", list, *list ? kiln_path_list_separators : "", layer)
              : NULL;
    if (longer && !arena.failed)
        kiln_set_variable(variable, longer);
    kiln_arena_free(&arena);
}

void kiln_keep_for_children(const char *variable)
{
    const char *list = kiln_get_variable(variable);
    if (list && !strstr(list, kiln_layer_file_name))
        append_layer(variable, list);
    else if (list && !strpbrk(list, kiln_path_list_separators))
        kiln_join_cut_variable(variable);
}
