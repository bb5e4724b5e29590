/* Fits the suites of other folders to the generic files. */
#include "os/path.h"
#include "os/process.h"
#include "support/support.h"

kiln_start __real_kiln_process_start(kiln_process *process, const char *executable);

/* They name the usual worker. */
kiln_start __wrap_kiln_process_start(kiln_process *process, const char *executable)
{
    const bool is_worker = strcmp(kiln_path_base(executable), kiln_worker_file_name) == 0;
    return __real_kiln_process_start(process, is_worker ? GENERIC_WORKER : executable);
}

/* Its subject is GPFS, where flock() binds one node alone. */
KILN_ON_LOADING static void leave_out_clusters(void)
{
    cmocka_set_skip_filter("the_nodes_of_a_cluster_compile_once");
}
