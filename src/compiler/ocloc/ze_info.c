/* .ze_info is YAML, which the compiler writes in one layout: a key on each line, and two spaces for
 * each level. A figure that is 0 is left out. */
#include "compiler/ocloc/zebin.h"

#include <stdlib.h>
#include <string.h>

/* From this version on, execution_env has the exact sizes of spills and private memory. */
enum { EXACT_MAJOR = 1, EXACT_MINOR = 39 };

/* The lines that follow the first one of `text`, as far as they are indented by `indent`. */
static kiln_bytes block_below(const char *text, size_t indent)
{
    (void)kiln_take_line(&text);
    const char *end = text;
    while (strspn(end, " ") >= indent)
        (void)kiln_take_line(&end);
    return (kiln_bytes){text, (size_t)(end - text)};
}

/* What follows the first "key:" in the block, at any level; or NULL. */
static const char *value_in(kiln_bytes block, const char *key)
{
    for (const char *at = block.data; at < block.data + block.size; (void)kiln_take_line(&at)) {
        const char *value = kiln_after(kiln_after(at + strspn(at, " -"), key), ":");
        if (value)
            return value + strspn(value, " ");
    }
    return NULL;
}

static int64_t number_in(kiln_bytes block, const char *key)
{
    const char *value = value_in(block, key);
    const long long number = value ? strtoll(value, NULL, 10) : 0;
    return number > 0 && number <= UINT32_MAX ? number : 0;
}

static bool says(kiln_bytes block, const char *key, const char *value)
{
    return kiln_after(value_in(block, key), value) != NULL;
}

typedef KILN_LIST(kiln_bytes) blocks;

/* The items of the list under `key`, whose dashes are indented by `indent`. */
static blocks list_in(kiln_bytes block, const char *key, size_t indent, kiln_arena *arena)
{
    blocks items = {0};
    const char *start = value_in(block, key);
    const kiln_bytes list = block_below(start ? start : "", indent);
    for (const char *at = list.data; at < list.data + list.size;) {
        const kiln_bytes rest = block_below(at, indent + 1);
        const char *end = rest.data + rest.size;
        (void)KILN_PUSH(arena, &items, (kiln_bytes){at, (size_t)(end - at)});
        at = end;
    }
    return items;
}

/* A name such as 'null' is quoted. */
static const char *name_of(kiln_bytes kernel, kiln_arena *arena)
{
    const char *name = value_in(kernel, "name");
    name = name ? name + strspn(name, "'\"") : "";
    return kiln_copy_bytes(arena, (kiln_bytes){name, strcspn(name, "'\"\n")}).data;
}

static bool has_exact_sizes(kiln_bytes all)
{
    const char *version = value_in(all, "version");
    if (!version)
        return false;
    char *end = NULL;
    const long major = strtol(version + strspn(version, "'"), &end, 10);
    return major > EXACT_MAJOR ||
           (major == EXACT_MAJOR && *end == '.' && strtol(end + 1, NULL, 10) >= EXACT_MINOR);
}

/* In bytes, for a hardware thread. That runs one sub-group. */
typedef struct thread_memory {
    int64_t spills;
    int64_t private_data;
} thread_memory;

static thread_memory buffers_of(kiln_bytes kernel, int64_t simd_size, kiln_arena *arena)
{
    thread_memory memory = {0};
    const blocks buffers = list_in(kernel, "per_thread_memory_buffers", 6, arena);
    for (size_t i = 0; i < buffers.count; i++) {
        const kiln_bytes buffer = buffers.items[i];
        int64_t *sum =
            says(buffer, "usage", "private_space") ? &memory.private_data : &memory.spills;
        *sum +=
            number_in(buffer, "size") * (says(buffer, "is_simt_thread", "true") ? simd_size : 1);
    }
    return memory;
}

static void measure(kiln_bytes kernel, bool is_exact, kiln_arena *arena, int64_t *figures)
{
    enum { WIDEST_SIMD = 1024 };
    const int64_t simd_size = number_in(kernel, "simd_size");
    figures[CLKILN_LOCAL_BYTES] = number_in(kernel, "slm_size");
    if (!simd_size || simd_size > WIDEST_SIMD)
        return;
    figures[CLKILN_SUBGROUP_SIZE] = simd_size;
    if (number_in(kernel, "grf_count"))
        figures[CLKILN_REGISTERS] = number_in(kernel, "grf_count");
    thread_memory memory = buffers_of(kernel, simd_size, arena);
    if (is_exact)
        memory.spills = number_in(kernel, "spill_size");
    if (number_in(kernel, "private_size"))
        memory.private_data = number_in(kernel, "private_size");
    figures[CLKILN_PRIVATE_BYTES] = (memory.private_data + simd_size - 1) / simd_size;
    /* A kernel that makes real calls gets a large buffer of a fixed size, whatever it spills. */
    if (is_exact || !says(kernel, "has_stack_calls", "true"))
        figures[CLKILN_SPILL_BYTES] = (memory.spills + simd_size - 1) / simd_size;
}

void kiln_ze_info_read(const char *ze_info, kiln_arena *arena, kiln_artifact *artifact)
{
    const kiln_bytes all = kiln_bytes_of(ze_info);
    const blocks listed = list_in(all, "kernels", 2, arena);
    blocks kernels = {0};
    for (size_t i = 0; i < listed.count; i++) {
        const char *name = name_of(listed.items[i], arena);
        /* That one holds the functions that kernels share. */
        if (strcmp(name, "Intel_Symbol_Table_Void_Program") == 0)
            continue;
        (void)KILN_PUSH(arena, &kernels, listed.items[i]);
        kiln_strings_add(arena, &artifact->kernels, name);
        kiln_strings_add(arena, &artifact->kernels, name);
    }
    clkiln_resources *rows = kiln_artifact_start_resources(artifact, arena);
    for (size_t i = 0; !arena->failed && i < kernels.count; i++)
        measure(kernels.items[i], has_exact_sizes(all), arena, rows[i].figures);
}
