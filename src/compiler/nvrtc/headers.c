#include "compiler/nvrtc/headers.h"

#include "base/error.h"
#include "os/path.h"
#include "translate/syntax.h"

/* The toolkit's headers declare these too, with long long for 64 bits; ours must agree. */
const char kiln_cuda_integer_types[] =
    "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
    "typedef short int16_t; typedef unsigned short uint16_t;\n"
    "typedef int int32_t; typedef unsigned uint32_t;\n"
    "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
    "typedef int64_t intptr_t; typedef uint64_t uintptr_t;\n";

/* The toolkit's libcu++ defines the same macros without asking, and NVRTC warns of each that
 * differs in spelling. So where it can be included, it supplies them. */
#define PREFER(header)                                                                             \
    "#pragma once\n"                                                                               \
    "#if __cplusplus >= 201703L && __has_include(<" header ">)\n"                                  \
    "#include <" header ">\n"                                                                      \
    "#else\n"

/* clang-format off */
static const char limits_h[] =
    PREFER("cuda/std/climits")
    "#define CHAR_BIT 8\n"
    "#define SCHAR_MAX 127\n"
    "#define SCHAR_MIN (-SCHAR_MAX - 1)\n"
    "#define UCHAR_MAX 255\n"
    "#define CHAR_MAX ('\\xff' < 0 ? SCHAR_MAX : UCHAR_MAX)\n"
    "#define CHAR_MIN ('\\xff' < 0 ? SCHAR_MIN : 0)\n"
    "#define SHRT_MAX 32767\n"
    "#define SHRT_MIN (-SHRT_MAX - 1)\n"
    "#define USHRT_MAX 65535\n"
    "#define INT_MAX 2147483647\n"
    "#define INT_MIN (-INT_MAX - 1)\n"
    "#define UINT_MAX 4294967295U\n"
    "#define LONG_MAX 9223372036854775807L\n"
    "#define LONG_MIN (-LONG_MAX - 1)\n"
    "#define ULONG_MAX 18446744073709551615UL\n"
    "#define LLONG_MAX 9223372036854775807LL\n"
    "#define LLONG_MIN (-LLONG_MAX - 1)\n"
    "#define ULLONG_MAX 18446744073709551615ULL\n"
    "#endif\n";

#define WIDTH(bits, signed_limit, unsigned_limit, suffix, unsigned_suffix)                         \
    "typedef int" bits "_t int_least" bits "_t, int_fast" bits "_t;\n"                             \
    "typedef uint" bits "_t uint_least" bits "_t, uint_fast" bits "_t;\n"                          \
    "#define INT" bits "_MIN " signed_limit "_MIN\n"                                               \
    "#define INT" bits "_MAX " signed_limit "_MAX\n"                                               \
    "#define UINT" bits "_MAX " unsigned_limit "_MAX\n"                                            \
    "#define INT" bits "_C(value) value" suffix "\n"                                               \
    "#define UINT" bits "_C(value) value" unsigned_suffix "\n"

static const char stdint_h[] =
    PREFER("cuda/std/cstdint")
    "#include <limits.h>\n"
    WIDTH("8", "SCHAR", "UCHAR", "", "")
    WIDTH("16", "SHRT", "USHRT", "", "")
    WIDTH("32", "INT", "UINT", "", "##U")
    WIDTH("64", "LLONG", "ULLONG", "##LL", "##ULL")
    "typedef int64_t intmax_t; typedef uint64_t uintmax_t;\n"
    "#define INTPTR_MIN INT64_MIN\n"
    "#define INTPTR_MAX INT64_MAX\n"
    "#define UINTPTR_MAX UINT64_MAX\n"
    "#define PTRDIFF_MIN LONG_MIN\n"
    "#define PTRDIFF_MAX LONG_MAX\n"
    "#define SIZE_MAX ULONG_MAX\n"
    "#endif\n";

#define USING(bits)                                                                                \
    "using ::int" bits "_t; using ::int_least" bits "_t; using ::int_fast" bits "_t;\n"            \
    "using ::uint" bits "_t; using ::uint_least" bits "_t; using ::uint_fast" bits "_t;\n"

static const char cstdint[] =
    "#pragma once\n"
    "#include <stdint.h>\n"
    "namespace std {\n"
    USING("8") USING("16") USING("32") USING("64")
    "using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;\n"
    "}\n";

/* NVRTC has size_t, ptrdiff_t and NULL built in. */
static const char stddef_h[] =
    "#ifndef offsetof\n"
    "#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))\n"
    "#endif\n";

static const char cstddef[] =
    "#pragma once\n"
    "#include <stddef.h>\n"
    "namespace std {\n"
    "using ::size_t; using ::ptrdiff_t;\n"
    "#if __cplusplus >= 201103L\n"
    "typedef decltype(nullptr) nullptr_t;\n"
    "#endif\n"
    "}\n";

/* Only newer releases of libcu++ define these. */
static const char float_h[] =
    PREFER("cuda/std/cfloat")
    "#endif\n"
    "#ifndef FLT_MAX\n"
    "#define FLT_RADIX 2\n"
    "#define FLT_MANT_DIG 24\n"
    "#define FLT_DIG 6\n"
    "#define FLT_MIN_EXP (-125)\n"
    "#define FLT_MAX_EXP 128\n"
    "#define FLT_EPSILON 1.1920928955078125e-7f\n"
    "#define FLT_MIN 1.1754943508222875e-38f\n"
    "#define FLT_MAX 3.4028234663852886e38f\n"
    "#define DBL_MANT_DIG 53\n"
    "#define DBL_DIG 15\n"
    "#define DBL_MIN_EXP (-1021)\n"
    "#define DBL_MAX_EXP 1024\n"
    "#define DBL_EPSILON 2.220446049250313e-16\n"
    "#define DBL_MIN 2.2250738585072014e-308\n"
    "#define DBL_MAX 1.7976931348623157e308\n"
    "#endif\n";
/* clang-format on */

const clkiln_file kiln_cuda_headers[] = {
    {.name = "stdint.h", .text = stdint_h}, {.name = "cstdint", .text = cstdint},
    {.name = "stddef.h", .text = stddef_h}, {.name = "cstddef", .text = cstddef},
    {.name = "limits.h", .text = limits_h}, {.name = "climits", .text = "#include <limits.h>\n"},
    {.name = "float.h", .text = float_h},   {.name = "cfloat", .text = float_h},
    {.name = "stdbool.h", .text = "\n"},
};
const size_t kiln_cuda_header_count = KILN_COUNT(kiln_cuda_headers);

const char *kiln_nvrtc_text(const kiln_unit *unit, kiln_bytes text, kiln_arena *arena)
{
    return (unit->flags & KILN_UNIT_OPENCL_AS_CUDA ? kiln_opencl_to_cuda(arena, text) : text).data;
}

static void add_header(kiln_nvrtc_headers *headers, const char *name, const char *text,
                       kiln_arena *arena)
{
    kiln_strings_add(arena, &headers->names, name);
    kiln_strings_add(arena, &headers->texts, text);
}

kiln_nvrtc_headers kiln_nvrtc_gather_headers(const kiln_unit *unit, kiln_arena *arena)
{
    kiln_nvrtc_headers headers = {0};
    for (size_t i = 0; i < unit->files.count; i++) {
        const kiln_unit_file *file = &unit->files.items[i];
        const char *name = file->name;
        if (!kiln_path_is_absolute(name)) {
            name = kiln_format(arena, KILN_NOWHERE "%zu/header", i);
            add_header(&headers, file->name, kiln_format(arena, "#include \"%s\"\n", name), arena);
        }
        add_header(&headers, name, kiln_nvrtc_text(unit, file->text, arena), arena);
    }
    for (size_t i = 0; unit->flags & KILN_UNIT_INTEGER_TYPES && i < kiln_cuda_header_count; i++)
        if (!kiln_strings_have(&headers.names, kiln_cuda_headers[i].name))
            add_header(&headers, kiln_cuda_headers[i].name, kiln_cuda_headers[i].text, arena);
    return headers;
}

bool kiln_may_override_toolkit(const kiln_unit *unit)
{
    return unit->flags & (KILN_UNIT_HOLDS_TOOLKIT | KILN_UNIT_UNCACHEABLE);
}
