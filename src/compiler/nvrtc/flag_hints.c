#include "compiler/nvrtc/flag_hints.h"

#include "source/rendering.h"

#include <string.h>

#define HOW_TO_SET(flag, option, word)                                                             \
    "set the request flag " flag " (the option " option ", or \"flags\": [\"" word                 \
    "\"] in a manifest)"

static bool has(kiln_bytes line, const char *part)
{
    return kiln_find_text(line.data, line.data + line.size, part) != NULL;
}

/* As in: error: invalid redeclaration of type name "int64_t" (declared at line 4 of <clkiln>) */
static bool clashes_with_integer_types(const char *log)
{
    while (*log) {
        const kiln_bytes line = kiln_take_line(&log);
        if (has(line, "error") && has(line, "_t\"") && has(line, " of " KILN_OWN_NAME ")"))
            return true;
    }
    return false;
}

static bool is_written_for_cuda_too(const kiln_snapshot *snapshot)
{
    static const char *const words[] = {"__CUDACC", "__CUDA_ARCH__", "__NVCC__", "__device__",
                                        "__global__"};
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        for (size_t word = 0; !file->is_built_in && word < KILN_COUNT(words); word++)
            if (has(file->content->text, words[word]))
                return true;
    }
    return false;
}

const char *kiln_cuda_flag_hint(unsigned unit_flags, const kiln_snapshot *snapshot, const char *log)
{
    if ((unit_flags & KILN_UNIT_INTEGER_TYPES) && clashes_with_integer_types(log))
        return "clkiln defines int64_t and the like; if the project has its own, " HOW_TO_SET(
            "CLKILN_NO_INTEGER_TYPES", "--no-integer-types", "no_integer_types");
    if ((unit_flags & KILN_UNIT_OPENCL_AS_CUDA) && is_written_for_cuda_too(snapshot))
        return "clkiln translates a .cl file for CUDA; if the project has its own header for "
               "that, " HOW_TO_SET("CLKILN_NO_OPENCL_SHIM", "--no-opencl-shim", "no_opencl_shim");
    return NULL;
}
