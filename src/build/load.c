/* Makes a job's program from a stored product. */
#include "build/job.h"

#include "base/system.h"

/* A load that the driver's own cache serves takes a few milliseconds. */
static const double slow_load_seconds = 0.05;

static bool load_here(kiln_job *job, const kiln_product *product, clkiln_error *error)
{
    const kiln_device *device = &job->known->device;
    return device->backend->load(device, job->context, &job->recipe.dialect.options, product,
                                 &job->program, error);
}

/* On a new node NVIDIA's driver has to assemble PTX again, one program at a time. So once a load
 * is slow, a batch's workers do that in parallel, and leave the results in the driver's cache. */
bool kiln_job_load(kiln_job *job, const kiln_product *product, clkiln_error *error)
{
    kiln_known_device *known = job->known;
    if (!job->batch_worker || product->fast_binary.size || !kiln_job_driver(job)->has_fast_binary)
        return load_here(job, product, error);
    pthread_mutex_lock(&known->trial_lock);
    const bool is_trial = !known->has_lost_own_cache;
    const double start = kiln_now();
    const bool is_loaded = is_trial && load_here(job, product, error);
    known->has_lost_own_cache |= kiln_now() - start > slow_load_seconds;
    pthread_mutex_unlock(&known->trial_lock);
    if (is_trial)
        return is_loaded;
    if (kiln_start_worker(job->kiln, known, job->batch_worker, &job->scratch))
        kiln_worker_preload(job->batch_worker, &job->recipe.dialect.options, product,
                            job->recipe.timeout, &job->scratch);
    return load_here(job, product, error);
}
