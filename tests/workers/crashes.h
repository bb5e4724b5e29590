/* Deaths of a worker and of its host. */
#ifndef TEST_WORKERS_CRASHES_H
#define TEST_WORKERS_CRASHES_H

#include "cache/fixture.h"

void check_failed(clkiln_batch *batch, size_t index, clkiln_status status, const char *cause);
/* A batch of two programs, the first of which crashes its worker. */
void build_and_crash(void);
/* `play` gets an order that hangs, submits it, and writes the file "ready" when it may be killed.
 */
void kill_host_and_wait_for_worker(test_play *play);

#endif
