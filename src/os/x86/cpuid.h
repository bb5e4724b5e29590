/* The instruction sets that an x86 CPU has and the kernel lets a program use. */
#ifndef KILN_OS_X86_CPUID_H
#define KILN_OS_X86_CPUID_H

#include "os/machine.h"

enum { KILN_CPUID_LEAVES = 4, KILN_CPUID_REGISTERS = 4 };

/* EAX to EDX, of the leaves 1, 7, 0x80000001, and 7 with ECX 1. */
typedef struct kiln_cpuid {
    unsigned leaves[KILN_CPUID_LEAVES][KILN_CPUID_REGISTERS];
} kiln_cpuid;

/* Keeps the bits that glibc 2.36 calls active, so that systems with older ones share its keys. */
kiln_cpuid kiln_ask_cpuid(void);

kiln_cpu_text kiln_cpuid_text(kiln_cpuid usable);

#endif
