#include "os/loaded.h"

#include "os/path.h"
#include "os/posix/system.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

typedef ElfW(Phdr) segment;

/* The loaded file that holds an address. It has no segments if there is none. */
typedef struct holder {
    uintptr_t address;
    const char *name;
    uintptr_t base;
    const segment *segments;
    size_t segment_count;
} holder;

static const segment *segment_at(const holder *file, ElfW(Word) type)
{
    for (const segment *each = file->segments; each < file->segments + file->segment_count; each++)
        if (each->p_type == type && file->address - (file->base + each->p_vaddr) < each->p_memsz)
            return each;
    return NULL;
}

static int match_address(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    holder *found = user;
    const holder file = {found->address, object->dlpi_name, object->dlpi_addr, object->dlpi_phdr,
                         object->dlpi_phnum};
    if (segment_at(&file, PT_LOAD))
        *found = file;
    return found->segment_count != 0;
}

/* Not dladdr(), which goes through all the symbols of the file. */
static holder holder_of(uintptr_t address)
{
    holder found = {.address = address, .name = ""};
    dl_iterate_phdr(match_address, &found);
    return found;
}

const char *kiln_loaded_name(kiln_function code)
{
    const holder file = holder_of((uintptr_t)code);
    /* musl names the executable too. */
    return *file.name && (uintptr_t)file.segments != getauxval(AT_PHDR) ? file.name : NULL;
}

static int lengthen_name(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    const char **name = user;
    const bool is_it = strcmp(kiln_path_base(object->dlpi_name), *name) == 0;
    if (is_it)
        *name = object->dlpi_name;
    return is_it;
}

/* musl knows a library that was loaded by its path under no shorter name. */
void *kiln_open_loaded(const char *library)
{
    dl_iterate_phdr(lengthen_name, (void *)&library);
    return dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
}

void kiln_keep_loaded(const char *library)
{
    if (library)
        dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
}

bool kiln_code_mentions(kiln_function code, const char *text)
{
    const holder file = holder_of((uintptr_t)code);
    for (size_t i = 0; i < file.segment_count; i++) {
        const segment *each = &file.segments[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers */
        const void *start = (const void *)(file.base + each->p_vaddr);
        if (each->p_type == PT_LOAD && (each->p_flags & (PF_R | PF_W)) == PF_R &&
            memmem(start, each->p_filesz, text, strlen(text) + 1))
            return true;
    }
    return false;
}

/* After relocation the dynamic linker protects the whole pages of the RELRO segment. */
static bool is_protected(const holder *file, uintptr_t page_end)
{
    const segment *relro = segment_at(file, PT_GNU_RELRO);
    return relro && page_end <= file->base + relro->p_vaddr + relro->p_memsz;
}

bool kiln_replace_function(const void *entry, kiln_function replacement)
{
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)entry - (uintptr_t)entry % page_size;
    const holder file = holder_of((uintptr_t)entry);
    const segment *loaded = segment_at(&file, PT_LOAD);
    if (loaded && !(loaded->p_flags & PF_W))
        return false;
    const bool is_read_only = loaded && is_protected(&file, (uintptr_t)page + page_size);
    if (is_read_only && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n((kiln_function *)entry, replacement, __ATOMIC_RELEASE);
    if (is_read_only)
        mprotect(page, page_size, PROT_READ);
    return true;
}
