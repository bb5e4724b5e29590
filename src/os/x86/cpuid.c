#include "os/x86/cpuid.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>

enum { EAX, EBX, ECX, EDX };
enum { BASIC, STRUCTURED, EXTENDED, STRUCTURED_1 };
enum { RTM_ALWAYS_ABORT = 1 << 11 };

/* An instruction set is usable if the kernel saves its registers, which XCR0 tells. */
static const struct {
    unsigned registers;
    kiln_cpuid features;
} groups[] = {
    /* SSE, and what works on general registers */
    {0,
     {{{0, 0, 0x4ed82203, 0x17888110},
       {0, 0x218c0b18, 0x1a400139, 0x14810},
       {0, 0, 0x200161, 0x8000000},
       {0x1c00, 0, 0, 0}}}},
    /* AVX */
    {0x6, {{{0, 0, 0x30001000, 0}, {0, 0x20, 0x600, 0}, {0, 0, 0x10800, 0}, {0x10, 0, 0, 0}}}},
    /* AVX-512 */
    {0xe6, {{{0, 0, 0, 0}, {0, 0xdc230000, 0x5842, 0x80010c}, {0, 0, 0, 0}, {0x20, 0, 0, 0}}}},
    /* AMX */
    {0x60000, {{{0, 0, 0, 0}, {0, 0, 0, 0x3400000}}}}};

static void ask(unsigned leaf, unsigned subleaf, unsigned *into)
{
    __get_cpuid_count(leaf, subleaf, &into[EAX], &into[EBX], &into[ECX], &into[EDX]);
}

static kiln_cpuid ask_all(void)
{
    kiln_cpuid has = {{{0}}};
    ask(1, 0, has.leaves[BASIC]);
    ask(7, 0, has.leaves[STRUCTURED]);
    ask(0x80000001, 0, has.leaves[EXTENDED]);
    ask(7, 1, has.leaves[STRUCTURED_1]);
    if (!(has.leaves[BASIC][ECX] & bit_OSXSAVE))
        has.leaves[BASIC][ECX] &= ~(unsigned)bit_XSAVE;
    if (!(has.leaves[STRUCTURED][ECX] & bit_OSPKE))
        has.leaves[STRUCTURED][ECX] &= ~(unsigned)bit_PKU;
    if (has.leaves[STRUCTURED][EDX] & RTM_ALWAYS_ABORT)
        has.leaves[STRUCTURED][EBX] &= ~(unsigned)bit_RTM;
    return has;
}

kiln_cpuid kiln_ask_cpuid(void)
{
    const kiln_cpuid has = ask_all();
    unsigned saved = 0;
    if (has.leaves[BASIC][ECX] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    kiln_cpuid usable = {{{0}}};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        for (size_t leaf = 0; leaf < KILN_CPUID_LEAVES && !(groups[i].registers & ~saved); leaf++)
            for (size_t j = 0; j < KILN_CPUID_REGISTERS; j++)
                usable.leaves[leaf][j] |= has.leaves[leaf][j] & groups[i].features.leaves[leaf][j];
    return usable;
}

kiln_cpu_text kiln_cpuid_text(kiln_cpuid usable)
{
    kiln_cpu_text features = {""};
    for (size_t i = 0; i < KILN_CPUID_LEAVES; i++) {
        const unsigned *leaf = usable.leaves[i];
        const size_t used = strlen(features.text);
        snprintf(features.text + used, sizeof features.text - used, "%x %x %x %x ", leaf[0],
                 leaf[1], leaf[2], leaf[3]);
    }
    return features;
}
