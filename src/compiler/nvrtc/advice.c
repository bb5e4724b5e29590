#include "compiler/nvrtc/advice.h"

#include "base/error.h"
#include "base/files.h"
#include "os/text.h"
#include "source/supplied.h"

#include <string.h>

/* The parts of the toolkit that are installed one by one. */
typedef struct package {
    const char *headers; /* a pattern */
    const char *witness; /* a header that it always has */
    const char *title;
    const char *wheel;
    const char *wheel_12; /* before CUDA 13, without its suffix */
    const char *conda;
} package;

static const package packages[] = {
    {"@(cub|cuda|nv|thrust)/*", "cuda/std/version", "CCCL (libcu++)", "nvidia-cuda-cccl",
     "nvidia-cuda-cccl", "cuda-cccl"},
    {"crt/*", "crt/host_defines.h", "CUDA's crt", "nvidia-cuda-crt", "nvidia-cuda-nvcc",
     "cuda-crt"},
    {"curand*", "curand.h", "cuRAND", "nvidia-curand", "nvidia-curand", "libcurand-dev"},
    {"*", "cuda_runtime_api.h", "the CUDA runtime", "nvidia-cuda-runtime", "nvidia-cuda-runtime",
     "cuda-cudart-dev"}};

static bool has_header(const kiln_nvrtc *nvrtc, const char *name, kiln_arena *arena)
{
    return kiln_is_file_in(arena, &nvrtc->toolkit->include_dirs, name);
}

static const package *package_of(const char *name)
{
    const package *found = packages;
    while (!kiln_matches_pattern(found->headers, name))
        found++;
    return found;
}

/* The runtime's headers include those of CCCL and crt, so all that are missing are named at once.
 */
static const char *what_to_install(const kiln_nvrtc *nvrtc, const package *needed,
                                   kiln_arena *arena)
{
    kiln_text wheels = {.arena = arena}, conda = {.arena = arena};
    for (const package *part = packages; part < packages + KILN_COUNT(packages); part++) {
        if (has_header(nvrtc, part->witness, arena) ||
            (part != needed && part == package_of("curand.h")))
            continue;
        if (nvrtc->major >= 13)
            kiln_text_format(&wheels, " %s", part->wheel);
        else
            kiln_text_format(&wheels, " %s-cu%d", part->wheel_12, nvrtc->major);
        kiln_text_format(&conda, " %s", part->conda);
    }
    return kiln_format(arena,
                       "the headers of %s are not installed beside %s. Install the whole CUDA "
                       "%d.%d toolkit, or that version of these packages (pip:%s; conda:%s), or "
                       "name the headers' directory with -I%s",
                       needed->title, nvrtc->toolkit->library, nvrtc->major, nvrtc->minor,
                       kiln_text_bytes(&wheels).data, kiln_text_bytes(&conda).data,
                       nvrtc->major >= 13 ? "" : ", as the wheels of nvcc and cuRAND need too");
}

static const char *about_toolkit_header(const kiln_nvrtc *nvrtc, const char *name,
                                        kiln_arena *arena)
{
    const package *needed = package_of(name);
    if (!has_header(nvrtc, needed->witness, arena))
        return what_to_install(nvrtc, needed, arena);
    return kiln_format(arena, "the installed version of %s has no such header", needed->title);
}

static const char *about_host_header(const kiln_nvrtc *nvrtc, const char *name, kiln_arena *arena)
{
    if (kiln_standard_header(KILN_SUPPLIES_ALL_BUT_INTEGERS, name))
        return NULL;
    if (kiln_standard_header(KILN_SUPPLIES_ALL, name))
        return "clkiln supplies it only to CUDA C++, and not with CLKILN_NO_INTEGER_TYPES";
    const char *own = kiln_format(arena, "cuda/std/%s", name);
    return kiln_format(
        arena,
        "<%s> is a header for host code, which NVRTC does not compile; put it and "
        "its uses inside #ifndef __CUDACC_RTC__%s",
        name, has_header(nvrtc, own, arena) ? kiln_format(arena, ", or use <%s>", own) : "");
}

/* `line` has no newline. */
static const char *with_advice(const kiln_nvrtc *nvrtc, const char *line, kiln_arena *arena)
{
    const char *error = strstr(line, "catastrophic error: ");
    const char *opening = error ? strstr(error, " open source file \"") : NULL;
    const char *start = opening ? strchr(opening, '"') + 1 : NULL;
    const char *end = start ? strchr(start, '"') : NULL;
    if (!end)
        return line;
    const char *name = kiln_format(arena, "%.*s", (int)(end - start), start);
    const char *advice = kiln_is_toolkit_name(name)    ? about_toolkit_header(nvrtc, name, arena)
                         : kiln_is_standard_name(name) ? about_host_header(nvrtc, name, arena)
                                                       : NULL;
    return advice ? kiln_format(arena, "%.*s: %s", (int)(end + 1 - line), line, advice) : line;
}

/* libcu++ defines these two without asking, with the same values in another spelling. */
static bool is_harmless_redefinition(const char *line)
{
    return strstr(line, "redefinition of macro") &&
           kiln_matches_pattern("*cuda/std/*: warning*macro \"@(INFINITY|NAN)\"*cmath)", line);
}

const char *kiln_nvrtc_advise(const kiln_nvrtc *nvrtc, const char *log, kiln_arena *arena)
{
    kiln_text advised = {.arena = arena};
    bool is_dropping = false;
    while (*log) {
        const kiln_bytes bytes = kiln_take_line(&log);
        const char *line = kiln_copy_bytes(arena, bytes).data;
        /* The source's line follows a warning, and a remark on silencing them the first one. */
        is_dropping =
            is_harmless_redefinition(line) ||
            (is_dropping && (!*line || *line == ' ' || kiln_starts_with(line, "Remark: ")));
        if (!is_dropping)
            kiln_text_format(&advised, "%s%s", with_advice(nvrtc, line, arena),
                             bytes.data[bytes.size] ? "\n" : "");
    }
    return kiln_text_bytes(&advised).data;
}
