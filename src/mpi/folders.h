/* Whose files a rank gets. The root rank reads them if it sees the very folders that the rank sees,
 * or if those hold none of the program. Otherwise the rank reads its own, and sends them along. */
#ifndef KILN_MPI_FOLDERS_H
#define KILN_MPI_FOLDERS_H

#include "os/folder.h"
#include "pipeline/job.h"

/* The root rank's, which it broadcasts. A hash is all zeros where there is no such folder. */
typedef struct kiln_folders {
    kiln_hash working_directory;
    kiln_hash handle_root;
    kiln_hash request_root;
    char host[KILN_HOST_NAME_SIZE];
    bool has_root;
    bool is_override;
} kiln_folders;

/* `job` may be NULL. */
kiln_folders kiln_describe_folders(const clkiln *kiln, const kiln_job *job);

/* If the job's own folders differ and hold its source, this puts those files in its recipe. */
void kiln_read_own_folders(kiln_job *job, const kiln_folders *roots);

#endif
