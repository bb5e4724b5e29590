/* The input is taken as a module's image, a symbol, PTX, its assembler's log, and OpenCL C to be
 * compiled as CUDA. */
#include "fuzz/fuzz.h"

#include "base/resources.h"
#include "compiler/nvrtc/link_faults.h"
#include "compiler/nvrtc/names.h"
#include "compiler/ptxas.h"
#include "runtime/cuda/driver.h"
#include "translate/explain.h"
#include "translate/translate.h"

#include <string.h>

void fuzz_cuda(kiln_arena *arena, kiln_bytes input)
{
    clkiln_error error = {0};
    kiln_bytes image = input;
    if (kiln_image_check(&image, "image", &error))
        REQUIRE(lies_within(image, input));
    else
        REQUIRE(error.status == CLKILN_ERROR_INPUT && strstr(error.message, "image"));

    REQUIRE(strlen(kiln_kernel_name(arena, input.data)) <= 2 * input.size);
    const kiln_ptx_symbols symbols = kiln_ptx_read_symbols(arena, input.data);
    for (size_t i = 0; i < symbols.count; i++)
        REQUIRE(strstr(input.data, symbols.items[i].name));
    /* A mangled name would test the C++ library's demangler. */
    if (!strstr(input.data, "_Z"))
        kiln_cuda_add_linker_log(&(kiln_text){.arena = arena}, input.data);

    const kiln_strings kernels = {.items = (const char *[]){"k", "k"}, .count = 2};
    clkiln_resources *row = kiln_untold_resources(arena, 1);
    kiln_ptxas_read_resources(input.data, input.data, &kernels, row, arena);
    kiln_ptxas_read_linked_resources(input.data, input.data, input, &kernels, row, arena);
    REQUIRE(row->figures[CLKILN_MAX_GROUP_SIZE] <= 1024);
    REQUIRE(kiln_ptxas_quiet_log(input.data, arena).size <= input.size);

    const kiln_bytes source = decoded(arena, input);
    if (!source.data)
        return;
    const kiln_strings texts = {.items = (const char *[]){source.data}, .count = 1};
    kiln_cl_lessons lessons = {.needs = input.size % 2 ? ~0U : 0};
    (void)kiln_cl_learn(arena, &lessons, source.data);
    const char *rewritten = kiln_opencl_to_cuda(arena, &texts, &lessons).items[0];
    REQUIRE(count_newlines(kiln_bytes_of(rewritten)) == count_newlines(source));
    REQUIRE(kiln_cl_explain(arena, source.data, (kiln_cl_warnings)(input.size % 3)).text);
}
