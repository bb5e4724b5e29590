/* Cubins, fatbins and PTX, and the modules that the driver makes of them. */
#include "runtime/cuda/driver.h"

#include <string.h>

/* The layout and constants of 64-bit ELF, which not every system has a header for. */
typedef struct elf_header {
    unsigned char magic[4], word_class, other_identity[11];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t size, segment_size, segment_count, section_size, section_count, names_section;
} elf_header;

typedef struct elf_section {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t alignment, entry_size;
} elf_section;

enum { ELF_CLASS_64 = 2, ELF_CUDA = 190, ELF_NO_BITS = 8, ELF_FIRST_VENDOR_TYPE = 0x70000000 };

static bool holds(kiln_bytes image, uint64_t offset, uint64_t size)
{
    return offset <= image.size && size <= image.size - offset;
}

static bool read_at(kiln_bytes image, uint64_t offset, void *to, size_t size)
{
    if (!holds(image, offset, size))
        return false;
    memcpy(to, image.data + offset, size);
    return true;
}

static bool is_cubin(kiln_bytes image)
{
    uint16_t machine;
    return kiln_starts_with(image.data, "\177ELF") &&
           read_at(image, offsetof(elf_header, machine), &machine, sizeof machine) &&
           machine == ELF_CUDA && image.data[offsetof(elf_header, word_class)] == ELF_CLASS_64;
}

static bool is_whole_cubin(kiln_bytes image)
{
    elf_header header;
    if (!read_at(image, 0, &header, sizeof header) || header.section_size != sizeof(elf_section) ||
        !holds(image, header.segments_offset,
               (uint64_t)header.segment_count * header.segment_size) ||
        !holds(image, header.sections_offset, sizeof(elf_section)) ||
        (header.section_count > 0 && header.names_section >= header.section_count))
        return false;
    for (size_t i = 0; i < header.section_count; i++) {
        elf_section section;
        if (!read_at(image, header.sections_offset + i * sizeof section, &section, sizeof section))
            return false;
        /* Some of NVIDIA's own section types take no room in the file either. */
        if (section.type != ELF_NO_BITS && section.type < ELF_FIRST_VENDOR_TYPE &&
            !holds(image, section.offset, section.size))
            return false;
    }
    return true;
}

static bool is_whole_fatbin(kiln_bytes image)
{
    struct {
        uint32_t magic;
        uint16_t version;
        uint16_t header_size;
        uint64_t contents_size;
    } header;
    return read_at(image, 0, &header, sizeof header) && header.header_size >= sizeof header &&
           holds(image, header.header_size, header.contents_size);
}

/* NVRTC counts the last NUL as part of the PTX, so many programs save it too. */
static bool is_ptx(kiln_bytes image)
{
    return strlen(image.data) + 1 >= image.size && strstr(image.data, ".version") &&
           strstr(image.data, ".target");
}

bool kiln_image_check(kiln_bytes *image, const char *name, clkiln_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    static const char fatbin_magic[] = "\x50\xED\x55\xBA";
    if (is_cubin(*image) || kiln_starts_with(image->data, fatbin_magic))
        return (is_cubin(*image) ? is_whole_cubin(*image) : is_whole_fatbin(*image)) ||
               kiln_fail(error, CLKILN_ERROR_INPUT, "%s is cut short or damaged; make it again",
                         name);
    if (kiln_starts_with(image->data, byte_order_mark))
        *image = (kiln_bytes){image->data + strlen(byte_order_mark),
                              image->size - strlen(byte_order_mark)};
    return is_ptx(*image) ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "%s is not a cubin, fatbin or PTX file; make one with nvcc -cubin, -fatbin or "
                     "-ptx, or build the source with clkiln",
                     name);
}

/* Says which GPU and driver refused the code, for the errors that a mismatch causes. */
static void explain_refusal(const kiln_cuda *cuda, int result, clkiln_error *error)
{
    int version = 0;
    int device = 0;
    int capability = 0;
    if ((result != KILN_CUDA_ERROR_NO_BINARY_FOR_GPU && result != KILN_CUDA_ERROR_INVALID_IMAGE &&
         result != KILN_CUDA_ERROR_UNSUPPORTED_PTX_VERSION) ||
        !KILN_CUDA_CALL(cuda, NULL, cuDriverGetVersion, &version) ||
        !KILN_CUDA_CALL(cuda, NULL, cuCtxGetDevice, &device) ||
        !kiln_cuda_capability(cuda, device, &capability, NULL))
        return;
    kiln_error_append(
        error,
        ": this GPU is sm_%d and its driver is for CUDA %d.%d; compile for that GPU, and "
        "update the driver or set CUDA_HOME to a toolkit that is no newer",
        capability, version / 1000, version % 1000 / 10);
}

clkiln_cuda_module kiln_module_load(const kiln_cuda *cuda, clkiln_cuda_context context,
                                    kiln_bytes image, clkiln_error *error)
{
    char log[1024] = "";
    int options[] = {KILN_CU_JIT_ERROR_LOG_BUFFER, KILN_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)};
    if (!kiln_cuda_enter(cuda, context, error))
        return NULL;
    clkiln_cuda_module module = NULL;
    const int result =
        cuda->cuModuleLoadDataEx(&module, image.data, KILN_COUNT(options), options, values);
    const bool is_loaded = kiln_cuda_check(cuda, "cuModuleLoadDataEx", result, error);
    explain_refusal(cuda, result, error);
    if (!is_loaded && *log)
        kiln_error_append(error, ": %s", log);
    return kiln_cuda_leave(cuda, is_loaded) ? module : NULL;
}
