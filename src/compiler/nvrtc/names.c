#include "compiler/nvrtc/names.h"

#include "os/library.h"
#include "os/vendor_files.h"
#include "translate/explain.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* <clkiln/opencl_as_cuda.h> puts the program in here. */
#define KILN_OPENCL_NAMESPACE "__kiln_opencl::__kiln_program"

/* Reads "<length><identifier>", after an "L" if the function is static. It is empty on failure. */
static kiln_bytes read_identifier(const char **cursor)
{
    const char *start = *cursor + (**cursor == 'L');
    if (!isdigit((unsigned char)*start))
        return (kiln_bytes){0};
    char *text;
    const size_t size = strtoul(start, &text, 10);
    if (kiln_length_up_to(text, size) < size)
        return (kiln_bytes){0};
    *cursor = text + size;
    return (kiln_bytes){text, size};
}

/* NVRTC invents these namespaces for what has internal linkage. */
static bool is_unnamed(kiln_bytes identifier)
{
    return kiln_starts_with(identifier.data, "_GLOBAL__N") ||
           kiln_starts_with(identifier.data, "_INTERNAL");
}

const char *kiln_kernel_name(kiln_arena *arena, const char *symbol)
{
    if (!kiln_starts_with(symbol, "_Z"))
        return kiln_cl_plain_names(arena, symbol);
    const bool is_nested = symbol[2] == 'N';
    const char *cursor = symbol + 2 + is_nested;
    kiln_text name = {.arena = arena};
    do {
        const kiln_bytes part = read_identifier(&cursor);
        if (part.size == 0)
            return symbol;
        if (is_unnamed(part))
            continue;
        kiln_text_add(&name, name.size > 0 ? "::" : "");
        kiln_text_append(&name, part.data, part.size);
    } while (is_nested && *cursor != 'E' && *cursor != 'I');
    return name.size > 0 ? kiln_text_bytes(&name).data : symbol;
}

/* The C++ library's own demangler, which not every system has. The caller frees the text. */
static char *demangle(const char *symbol)
{
    static const kiln_symbol wanted = {"__cxa_demangle", 0, false};
    char *(*call)(const char *symbol, char *buffer, size_t *size, int *status) = NULL;
    return !kiln_cpp_library_name ||
                   kiln_load_symbols(kiln_cpp_library_name, &wanted, 1, (void *)&call)
               ? NULL
               : call(symbol, NULL, NULL, &(int){0});
}

const char *kiln_source_spelling(kiln_arena *arena, const char *symbol)
{
    const char *plain = kiln_kernel_name(arena, symbol);
    const char *in_opencl = kiln_after(plain, KILN_OPENCL_NAMESPACE "::");
    if (in_opencl || !kiln_starts_with(symbol, "_Z"))
        return in_opencl ? in_opencl : symbol;
    const char *whole = kiln_take(arena, demangle(symbol));
    return whole ? whole : plain;
}

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Spaces, and a leading "&" or "::", do not count. */
static bool is_same_name(const char *a, const char *b)
{
    a += strspn(a, "&: ");
    b += strspn(b, "&: ");
    for (; *a && *a == *b; a = past_spaces(a + 1))
        b = past_spaces(b + 1);
    return *a == *b;
}

static void fail_unknown(const clkiln_kernel *kernels, size_t count, const char *name,
                         clkiln_error *error)
{
    kiln_fail(error, CLKILN_ERROR_NOT_FOUND, "no kernel is named \"%s\"%s; the module has %s", name,
              strchr(name, '<') ? " (list it in the request's instances, and pass the report)" : "",
              count > 0 ? kernels[0].name : "none");
    for (size_t i = 1; i < count; i++)
        kiln_error_append(error, ", %s", kernels[i].name);
}

const char *kiln_kernel_symbol(const clkiln_kernel *kernels, size_t count, const char *name,
                               kiln_arena *arena, clkiln_error *error)
{
    kiln_strings matches = {0};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(kernels[i].symbol, name) == 0 && kiln_starts_with(name, "_Z"))
            return kernels[i].symbol;
        /* An instance can also be found by the name of its template. */
        const bool is_named = is_same_name(kernels[i].name, name) ||
                              is_same_name(kiln_kernel_name(arena, kernels[i].symbol), name);
        if (is_named && !kiln_strings_have(&matches, kernels[i].symbol))
            kiln_strings_add(arena, &matches, kernels[i].symbol);
    }
    if (matches.count == 0)
        fail_unknown(kernels, count, name, error);
    else if (matches.count > 1)
        kiln_fail(error, CLKILN_ERROR_INPUT,
                  "%zu overloads or instances are named \"%s\"; list the one you mean in the "
                  "request's instances, or ask for it by its symbol: %s",
                  matches.count, name, kiln_strings_join(arena, &matches, ", "));
    return kiln_arena_ok(arena, error) && matches.count == 1 ? matches.items[0] : NULL;
}

const char *kiln_variable_symbol(const clkiln_report *report, const char *name)
{
    for (size_t i = 0; report && i < report->variable_count; i++)
        if (is_same_name(report->variables[i].name, name))
            return report->variables[i].symbol;
    return name + strspn(name, "&: ");
}
