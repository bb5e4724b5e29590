#include "os/linux/dynamic_section.h"

#include "os/file.h"
#include "os/library.h"

#include <link.h>
#include <string.h>

static bool read_section(kiln_descriptor file, const ElfW(Ehdr) * header, size_t index,
                         ElfW(Shdr) * section)
{
    return kiln_read_at(file, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

static void list_strings(kiln_descriptor file, const ElfW(Shdr) * dynamic, const ElfW(Shdr) * names,
                         int tag, kiln_name_fn *visit, void *user)
{
    ElfW(Dyn) entry;
    for (size_t at = 0; at < dynamic->sh_size; at += sizeof entry) {
        if (!kiln_read_at(file, dynamic->sh_offset + at, &entry, sizeof entry))
            return;
        if (entry.d_tag != tag)
            continue;
        char text[KILN_LONGEST_PATH + 1];
        const size_t left = names->sh_size - entry.d_un.d_val;
        const size_t size = left < KILN_LONGEST_PATH ? left : KILN_LONGEST_PATH;
        text[size] = '\0';
        if (kiln_read_at(file, names->sh_offset + entry.d_un.d_val, text, size))
            visit(user, text);
    }
}

void kiln_list_dynamic_strings(const char *library, int tag, kiln_name_fn *visit, void *user)
{
    const kiln_descriptor file = kiln_open_to_read(library);
    ElfW(Ehdr) header;
    ElfW(Shdr) section;
    ElfW(Shdr) names;
    const bool is_elf = file && kiln_read_at(file, 0, &header, sizeof header) &&
                        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    for (size_t i = 0; is_elf && i < header.e_shnum && read_section(file, &header, i, &section);
         i++)
        if (section.sh_type == SHT_DYNAMIC && read_section(file, &header, section.sh_link, &names))
            list_strings(file, &section, &names, tag, visit, user);
    kiln_close(file);
}

void kiln_list_needed_libraries(const char *library, kiln_name_fn *visit, void *user)
{
    kiln_list_dynamic_strings(library, DT_NEEDED, visit, user);
}
