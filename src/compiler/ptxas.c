/* The log has a section for each kernel, which ends with the functions that it calls:
 *
 *     ptxas info    : Compiling entry function 'step' for 'sm_90'
 *     ptxas info    : Function properties for step
 *         0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 *     ptxas info    : Used 24 registers, 424 bytes cumulative stack size, 400 bytes smem
 *     ptxas info    : Compile time = 4.192 ms
 *     ptxas info    : Function properties for helper
 *         424 bytes stack frame, 16 bytes spill stores, 16 bytes spill loads
 *
 * In debug and relocatable code, each function is assembled apart and appears once, anywhere. */
#include "compiler/ptxas.h"

#include "base/map.h"
#include "compiler/elf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WARP_SIZE = 32, LARGEST_BLOCK = 1024 };
#define UNBOUNDED_STACK UINT32_MAX

typedef enum line_kind { ENTRY, FUNCTION, FRAME, USED, TIME, REMARK, NOT_VERBOSE } line_kind;

typedef struct stack_use {
    int64_t frame;
    int64_t spills;
} stack_use;

typedef struct kernel_use {
    int64_t capability;
    int64_t registers;
    int64_t shared;
    int64_t whole_stack;  /* 0 if it is not given */
    int64_t launch_bound; /* likewise */
    bool makes_calls;
    bool is_linked; /* so `whole_stack` is given, or is UNBOUNDED_STACK */
    stack_use own;
    stack_use called;
} kernel_use;

typedef struct reading {
    kiln_arena *arena;
    kiln_map kernels;   /* a kernel_use for each symbol */
    kernel_use *kernel; /* whose section this is, or NULL */
    bool is_in_called;  /* past the kernel's own lines */
    bool is_apart;
    stack_use all_called;
} reading;

/* Other lines that start with "ptxas info", such as advice on speed, come without -v too. */
static line_kind kind_of(const char *line)
{
    static const char *const marks[NOT_VERBOSE] = {[ENTRY] = ": Compiling entry function '",
                                                   [FUNCTION] = ": Function properties for ",
                                                   [FRAME] = " bytes stack frame, ",
                                                   [USED] = ": Used ",
                                                   [TIME] = ": Compile time = ",
                                                   [REMARK] = " bytes gmem"};
    /* Early releases give the frame's line no prefix. */
    if (isdigit((unsigned char)line[strspn(line, " ")]) && strstr(line, marks[FRAME]))
        return FRAME;
    if (!kiln_starts_with(line, "ptxas info ") && !kiln_starts_with(line, "ptxas  "))
        return NOT_VERBOSE;
    for (line_kind kind = ENTRY; kind < NOT_VERBOSE; kind++)
        if (strstr(line, marks[kind]))
            return kind;
    return strstr(line, ": Overriding ") ? REMARK : NOT_VERBOSE;
}

/* Each figure of the assembler's fits in 32 bits, so sums of them cannot overflow. */
static int64_t number_at(const char *text)
{
    return text ? (int64_t)KILN_MIN(strtoull(text, NULL, 10), UINT32_MAX) : 0;
}

/* 400 for " bytes smem" in "400 bytes smem". A line leaves out some figures that are 0. */
static int64_t number_before(const char *line, const char *unit)
{
    const char *at = strstr(line, unit);
    while (at && at > line && isdigit((unsigned char)at[-1]))
        at--;
    return number_at(at);
}

static const char *past(const char *line, const char *mark)
{
    return kiln_after(strstr(line, mark), mark);
}

static void start_kernel(reading *in, const char *line)
{
    const char *symbol = past(line, "'");
    in->is_in_called = false;
    in->kernel = kiln_new(in->arena, 1, sizeof *in->kernel);
    if (!in->kernel)
        return;
    in->kernel->capability = number_at(past(symbol, "'sm_"));
    kiln_map_set(in->arena, &in->kernels, (kiln_bytes){symbol, strcspn(symbol, "'")}, in->kernel);
}

static void add_frame(stack_use *sum, const char *line)
{
    sum->frame += number_before(line, " bytes stack frame");
    sum->spills += number_before(line, " bytes spill stores");
}

static void read_log_line(reading *in, const char *line)
{
    const line_kind kind = kind_of(line);
    if (kind == ENTRY)
        start_kernel(in, line);
    /* Only a function that was assembled apart has a time, or comes before every kernel. */
    in->is_apart |= (kind == TIME && in->is_in_called) || (kind == FUNCTION && !in->kernel);
    in->is_in_called |= kind == FUNCTION && (!in->kernel || in->kernel->registers);
    if (kind == FRAME && in->is_in_called)
        add_frame(&in->all_called, line);
    if (kind == FRAME && in->kernel)
        add_frame(in->is_in_called ? &in->kernel->called : &in->kernel->own, line);
    if (kind == USED && in->kernel && !in->is_in_called) {
        in->kernel->registers = number_before(line, " registers");
        in->kernel->shared = number_before(line, " bytes smem");
        in->kernel->whole_stack = number_before(line, " bytes cumulative stack size");
    }
}

/* `sizes` is like "16, 4, 1". */
static int64_t block_size(const char *sizes)
{
    int64_t product = 1;
    for (; sizes; sizes = past(sizes, ","))
        product = KILN_MIN(product * number_at(sizes), LARGEST_BLOCK);
    return product;
}

/* Launch bounds are directives between a kernel's parameters and its body. */
static void read_directive(reading *in, const char *line)
{
    static const char *const bounds[] = {".maxntid ", ".reqntid ", NULL};
    const char *symbol = past(line, ".entry ");
    if (symbol)
        in->kernel = kiln_map_get(&in->kernels, (kiln_bytes){symbol, strcspn(symbol, "( ")});
    else if (strstr(line, ".func "))
        in->kernel = NULL;
    if (in->kernel && kiln_starts_with_any(line, bounds))
        in->kernel->launch_bound = block_size(past(line, " "));
    in->is_apart |= kiln_starts_with(line, ".target ") && strstr(line, "debug");
}

static void read_ptx_line(reading *in, kiln_bytes line)
{
    const char *end = line.data + line.size;
    if (*line.data == '.')
        read_directive(in, kiln_copy_bytes(in->arena, line).data);
    else if (in->kernel &&
             (kiln_find_text(line.data, end, "call.") || kiln_find_text(line.data, end, "call ")))
        in->kernel->makes_calls = true;
}

/* A warp gets its registers in units of 256, from one quarter of those that a block may have. */
static int64_t largest_block(const kernel_use *kernel)
{
    enum { UNIT = 256, QUARTERS = 4 };
    const bool is_small_tegra = kernel->capability == 53 || kernel->capability == 62;
    const int64_t units_of_quarter = (is_small_tegra ? 32768 : 65536) / QUARTERS / UNIT;
    const int64_t units_of_warp = (kernel->registers * WARP_SIZE + UNIT - 1) / UNIT;
    return KILN_MIN(units_of_quarter / units_of_warp * QUARTERS * WARP_SIZE,
                    kernel->launch_bound ? kernel->launch_bound : LARGEST_BLOCK);
}

/* The log does not say which of the functions assembled apart a kernel calls. Nor does it give the
 * whole stack of a kernel that recurses or is yet to be linked. */
static void fill_row(const reading *in, const kernel_use *kernel, int64_t *figures)
{
    const stack_use may_call = kernel->makes_calls ? in->all_called : (stack_use){0};
    const stack_use called = in->is_apart ? may_call : kernel->called;
    figures[CLKILN_REGISTERS] = kernel->registers;
    figures[CLKILN_LOCAL_BYTES] = kernel->shared;
    figures[CLKILN_SUBGROUP_SIZE] = WARP_SIZE;
    figures[CLKILN_MAX_GROUP_SIZE] = largest_block(kernel);
    if (!in->is_apart || !called.spills)
        figures[CLKILN_SPILL_BYTES] = kernel->own.spills + called.spills;
    if (kernel->is_linked ? kernel->whole_stack != UNBOUNDED_STACK
                          : kernel->whole_stack || !called.frame)
        figures[CLKILN_PRIVATE_BYTES] = KILN_MAX(kernel->whole_stack, kernel->own.frame);
}

static void read_texts(reading *in, const char *log, const char *ptx)
{
    while (*log)
        read_log_line(in, kiln_copy_bytes(in->arena, kiln_take_line(&log)).data);
    while (*ptx)
        read_ptx_line(in, kiln_take_line(&ptx));
}

static void fill_rows(const reading *in, const kiln_strings *kernels, clkiln_resources *rows)
{
    for (size_t i = 0; i < kernels->count / 2; i++) {
        const kernel_use *kernel =
            kiln_map_get(&in->kernels, kiln_bytes_of(kernels->items[2 * i + 1]));
        if (kernel && kernel->registers)
            fill_row(in, kernel, rows[i].figures);
    }
}

void kiln_ptxas_read_resources(const char *log, const char *ptx, const kiln_strings *kernels,
                               clkiln_resources *rows, kiln_arena *scratch)
{
    reading in = {.arena = scratch};
    read_texts(&in, log, ptx);
    fill_rows(&in, kernels, rows);
}

/* From sm_90 on, the section starts with memory that the system keeps for itself. */
static int64_t linked_shared_size(const reading *in, kiln_bytes cubin, const char *symbol,
                                  int64_t capability)
{
    enum { RESERVED = 1024, FIRST_WITH_RESERVE = 90 };
    const char *name = kiln_format(in->arena, ".nv.shared.%s", symbol);
    const int64_t size = (int64_t)KILN_MIN(kiln_elf_section_size(cubin, name), UINT32_MAX);
    return capability >= FIRST_WITH_RESERVE && size >= RESERVED ? size - RESERVED : size;
}

/* `record` has a symbol's index and a value. */
static void read_attribute(reading *in, kiln_bytes cubin, const kiln_elf_symbols *symbols,
                           uint64_t attribute, kiln_bytes record)
{
    enum { MIN_STACK_SIZE = 0x12, REGCOUNT = 0x2f };
    const uint64_t index = kiln_elf_number(record, 0, 4);
    const int64_t value = (int64_t)kiln_elf_number(record, 4, 4);
    const char *symbol = index < symbols->count ? symbols->items[index].name : "";
    kernel_use *kernel = kiln_map_get(&in->kernels, kiln_bytes_of(symbol));
    if (kernel && attribute == REGCOUNT) {
        kernel->registers = value;
        kernel->shared = linked_shared_size(in, cubin, symbol, kernel->capability);
    } else if (kernel && attribute == MIN_STACK_SIZE) {
        kernel->whole_stack = value;
        kernel->is_linked = true;
    }
}

/* CUDA 12's linker tells its figures only on the standard output, so they are read where the driver
 * finds them. Each record of .nv.info starts with a format, an attribute and a 16-bit value, which
 * in one format is the size of what follows. */
static void read_cubin(reading *in, kiln_bytes cubin)
{
    enum { HEAD = 4, SIZED_FORMAT = 4 };
    const kiln_bytes info = kiln_elf_section(cubin, ".nv.info");
    const kiln_elf_symbols symbols = kiln_elf_list_symbols(cubin, in->arena);
    for (size_t at = 0, size; at + HEAD <= info.size; at += HEAD + size) {
        size = info.data[at] == SIZED_FORMAT ? (size_t)kiln_elf_number(info, at + 2, 2) : 0;
        if (size && size <= info.size - at - HEAD)
            read_attribute(in, cubin, &symbols, kiln_elf_number(info, at + 1, 1),
                           (kiln_bytes){info.data + at + HEAD, size});
    }
}

void kiln_ptxas_read_linked_resources(const char *log, const char *ptx, kiln_bytes cubin,
                                      const kiln_strings *kernels, clkiln_resources *rows,
                                      kiln_arena *scratch)
{
    reading in = {.arena = scratch, .is_apart = true};
    read_texts(&in, log, ptx);
    if (kiln_elf_type(cubin) == KILN_ELF_EXECUTABLE)
        read_cubin(&in, cubin);
    fill_rows(&in, kernels, rows);
}

kiln_bytes kiln_ptxas_quiet_log(const char *log, kiln_arena *arena)
{
    kiln_text kept = {.arena = arena};
    for (const char *start = log; *start; start = log)
        if (kind_of(kiln_copy_bytes(arena, kiln_take_line(&log)).data) == NOT_VERBOSE)
            kiln_text_append(&kept, start, (size_t)(log - start));
    return kiln_text_bytes(&kept);
}
