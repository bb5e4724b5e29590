#include "fake_icd/fake.h"

#include "os/thread.h"

static FILE *claim;
static unsigned claims;

static bool claim_devices(const char *path)
{
    kiln_mutex_lock(kiln_process_mutex());
    if (claims == 0)
        claim = kiln_claim_file(path);
    const bool ours = claim != NULL;
    claims += ours;
    kiln_mutex_unlock(kiln_process_mutex());
    return ours;
}

static void destroy_context(void *self)
{
    cl_context context = self;
    for (cl_uint i = 0; i < context->device_count; i++)
        object_release(context->devices[i]);
    if (!context->exclusive)
        return;
    kiln_mutex_lock(kiln_process_mutex());
    if (--claims == 0)
        fclose(claim);
    kiln_mutex_unlock(kiln_process_mutex());
}

int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device)
{
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device)
            return (int)i;
    return -1;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *status)
{
    (void)properties, (void)notify, (void)user;
    cl_int code =
        count && count <= MAX_DEVICES ? injected_failure("clCreateContext") : CL_INVALID_VALUE;
    const char *exclusive = kiln_get_variable("FAKE_ICD_EXCLUSIVE");
    if (!code && exclusive && !claim_devices(exclusive))
        code = CL_DEVICE_NOT_AVAILABLE;
    if (code)
        return created(NULL, code, status);
    cl_context context = object_new(sizeof *context, NULL, destroy_context);
    context->exclusive = exclusive != NULL;
    context->device_count = count;
    for (cl_uint i = 0; i < count; i++)
        object_retain(context->devices[i] = devices[i]);
    journal("context", devices[0]->model, NULL);
    act(kiln_get_variable("FAKE_ICD_ON_CONTEXT"), ";", NULL);
    return created(context, CL_SUCCESS, status);
}

static cl_int get_context_info(cl_context context, cl_context_info name, size_t capacity,
                               void *value, size_t *size)
{
    reply to = {capacity, value, size};
    cl_int code = injected_failure("clGetContextInfo");
    if (code)
        return code;
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(to, cl_uint, context->base.references);
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(to, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return answer(to, context->devices, context->device_count * sizeof(cl_device_id));
    default:
        return CL_INVALID_VALUE;
    }
}

void add_context_calls(void)
{
    dispatch.clCreateContext = create_context;
    dispatch.clGetContextInfo = get_context_info;
    ADD_COUNTING(Context);
}
