#include "os/library.h"

#include "os/windows/wide.h"

typedef struct image {
    kiln_descriptor file;
    IMAGE_NT_HEADERS headers;
    uint64_t sections; /* the offset of their table */
} image;

static bool read_headers(image *dll)
{
    IMAGE_DOS_HEADER start;
    if (!kiln_read_at(dll->file, 0, &start, sizeof start) || start.e_magic != IMAGE_DOS_SIGNATURE ||
        !kiln_read_at(dll->file, (DWORD)start.e_lfanew, &dll->headers, sizeof dll->headers))
        return false;
    dll->sections = (DWORD)start.e_lfanew + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                    dll->headers.FileHeader.SizeOfOptionalHeader;
    return dll->headers.Signature == IMAGE_NT_SIGNATURE &&
           dll->headers.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR_MAGIC;
}

/* Reads what would be at `address` in the loaded image, up to the end of its section. */
static bool read_address(const image *dll, uint64_t address, void *data, size_t size)
{
    IMAGE_SECTION_HEADER section;
    for (size_t i = 0;
         i < dll->headers.FileHeader.NumberOfSections &&
         kiln_read_at(dll->file, dll->sections + i * sizeof section, &section, sizeof section);
         i++) {
        const uint64_t offset = address - section.VirtualAddress;
        const uint64_t left = section.SizeOfRawData - offset;
        if (offset < section.SizeOfRawData)
            return kiln_read_at(dll->file, section.PointerToRawData + offset, data,
                                left < size ? (size_t)left : size);
    }
    return false;
}

/* The table has rows of `row_size` bytes, and ends with one that has no name. */
static void list_table(const image *dll, int table, size_t row_size, size_t name_offset,
                       kiln_name_fn *visit, void *user)
{
    for (uint64_t row = dll->headers.OptionalHeader.DataDirectory[table].VirtualAddress; row;
         row += row_size) {
        DWORD address = 0;
        char name[KILN_LONGEST_FILE_NAME + 1] = "";
        if (!read_address(dll, row + name_offset, &address, sizeof address) || !address ||
            !read_address(dll, address, name, sizeof name - 1))
            return;
        visit(user, name);
    }
}

void kiln_list_needed_libraries(const char *library, kiln_name_fn *visit, void *user)
{
    image dll = {.file = kiln_open_to_read(library)};
    if (dll.file && read_headers(&dll)) {
        list_table(&dll, IMAGE_DIRECTORY_ENTRY_IMPORT, sizeof(IMAGE_IMPORT_DESCRIPTOR),
                   offsetof(IMAGE_IMPORT_DESCRIPTOR, Name), visit, user);
        list_table(&dll, IMAGE_DIRECTORY_ENTRY_DELAY_IMPORT, sizeof(IMAGE_DELAYLOAD_DESCRIPTOR),
                   offsetof(IMAGE_DELAYLOAD_DESCRIPTOR, DllNameRVA), visit, user);
    }
    kiln_close(dll.file);
}
