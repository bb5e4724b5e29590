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

static const char *const cuda_words[] = {"__CUDACC",   "__CUDA_ARCH__", "__NVCC__",
                                         "__device__", "__global__",    NULL};
static const char *const opencl_words[] = {"__kernel", "kernel void", "get_global_id", NULL};

static bool mentions_any(const kiln_snapshot *snapshot, const char *const *words)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        for (size_t word = 0; !file->is_built_in && words[word]; word++)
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
    if ((unit_flags & KILN_UNIT_OPENCL_AS_CUDA) && mentions_any(snapshot, cuda_words))
        return "clkiln translates a .cl file for CUDA; if the project has its own header for "
               "that, " HOW_TO_SET("CLKILN_NO_OPENCL_SHIM", "--no-opencl-shim", "no_opencl_shim");
    if (!(unit_flags & KILN_UNIT_OPENCL_AS_CUDA) && snapshot->headers_in_memory &&
        mentions_any(snapshot, opencl_words) && !mentions_any(snapshot, cuda_words))
        return "this was compiled as CUDA C++; only a file whose name ends in .cl is translated "
               "from OpenCL C";
    return NULL;
}
