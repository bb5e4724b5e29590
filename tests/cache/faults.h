/* The faults of os/testing_faults.h, and the library's clock. */
#ifndef TEST_CACHE_FAULTS_H
#define TEST_CACHE_FAULTS_H

#include "os/testing_faults.h"
#include "os/testing_rights.h"

/* Moves the library's clock forward. Thread-safe. */
void skip_seconds(unsigned seconds);

/* It ends kiln_obey_access() too. */
void reset_faults(void);

#endif
