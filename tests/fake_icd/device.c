#include "fake_icd/fake.h"

enum { MAX_COPIES = 4, COMPUTE_UNITS = 4 };

static struct _cl_device_id devices[MODEL_COUNT][MAX_COPIES];

const char *driver_version(const fake_model *model)
{
    const char *chosen = kiln_get_variable("FAKE_ICD_VERSION");
    return chosen ? chosen : model->driver;
}

static size_t copies_present(const fake_model *model)
{
    const char *list = kiln_get_variable("FAKE_ICD_DEVICES");
    if (!list)
        return 1;
    size_t copies = 0;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        copies += length == strlen(model->id) && strncmp(list, model->id, length) == 0;
    }
    return copies < MAX_COPIES ? copies : MAX_COPIES;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                          cl_device_id *found, cl_uint *count)
{
    cl_int code = found && !capacity ? CL_INVALID_VALUE : injected_failure("clGetDeviceIDs");
    if (code)
        return code;
    cl_uint total = 0;
    for (size_t i = 0; i < MODEL_COUNT; i++) {
        if (models[i].platform != platform || !(type & (models[i].type | CL_DEVICE_TYPE_DEFAULT)))
            continue;
        for (size_t copy = 0, copies = copies_present(&models[i]); copy < copies; copy++, total++)
            if (found && total < capacity)
                found[total] = &devices[i][copy];
    }
    if (count)
        *count = total;
    return total ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int answer_c_versions(const fake_model *model, reply to)
{
    const cl_name_version versions[] = {
        {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
        {CL_MAKE_VERSION(3, model->c_version / 10 % 10, 0), "OpenCL C"},
        {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
        {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}};
    return model->c_version < 300 ? CL_INVALID_VALUE : answer(to, versions, sizeof versions);
}

/* From 1 on each platform, as the fake CUDA driver numbers its GPUs. */
static cl_uint serial_number(cl_device_id device)
{
    cl_uint serial = device->copy + 1;
    for (const fake_model *earlier = models; earlier < device->model; earlier++)
        serial += earlier->platform == device->model->platform ? MAX_COPIES : 0;
    return serial;
}

static cl_int answer_vendor_query(cl_device_id device, cl_device_info name, reply to)
{
    enum { PCI_BUS_ID_NV = 0x4008 };
    const fake_model *model = device->model;
    bool amd = strstr(model->extensions, "cl_amd_device_attribute_query");
    bool nvidia = strstr(model->extensions, "cl_nv_device_attribute_query");
    if ((amd && name == CL_DEVICE_WAVEFRONT_WIDTH_AMD) ||
        (nvidia && name == CL_DEVICE_WARP_SIZE_NV))
        return ANSWER(to, cl_uint, model->multiple);
    if (nvidia && name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
        return ANSWER(to, cl_uint, model->capability / 10);
    if (nvidia && name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
        return ANSWER(to, cl_uint, model->capability % 10);
    if (name == CL_DEVICE_ID_INTEL && strstr(model->extensions, "cl_intel_device_attribute_query"))
        return ANSWER(to, cl_uint, serial_number(device));
    if (name == CL_DEVICE_SUB_GROUP_SIZES_INTEL &&
        strstr(model->extensions, "cl_intel_required_subgroup_size"))
        return answer(to, (size_t[]){8, 16, 32}, 3 * sizeof(size_t));
    if (nvidia && name == PCI_BUS_ID_NV)
        return ANSWER(to, cl_uint, serial_number(device));
    if (nvidia && name == CL_DEVICE_UUID_KHR)
        return answer(
            to, memset((char[CL_UUID_SIZE_KHR]){0}, (int)serial_number(device), CL_UUID_SIZE_KHR),
            CL_UUID_SIZE_KHR);
    return CL_INVALID_VALUE;
}

/* What is the same on every model. */
static cl_int answer_limit(cl_device_id device, cl_device_info name, reply to)
{
    switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
        return ANSWER(to, cl_bool, CL_TRUE);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(to, cl_uint, 64);
    case CL_DEVICE_PROFILE:
        return answer_text(to, "FULL_PROFILE");
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(to, cl_uint, device->base.owner ? 1 : COMPUTE_UNITS);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(to, size_t, MAX_GROUP_SIZE);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return ANSWER(to, cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        if (device->model->platform->quirks & ROCM_RULES)
            return answer(to, (size_t[]){ROCM_GROUP_SIZE, ROCM_GROUP_SIZE, ROCM_GROUP_SIZE},
                          3 * sizeof(size_t));
        return answer(to, (size_t[]){MAX_GROUP_SIZE, MAX_GROUP_SIZE, 64}, 3 * sizeof(size_t));
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(to, cl_ulong, 32 << 10);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(to, cl_ulong,
                      (kiln_get_variable("FAKE_ICD_SMALL_MEMORY") ? 2ULL : 64ULL) << 30);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(to, cl_ulong, 1 << 30);
    default:
        return answer_vendor_query(device, name, to);
    }
}

static cl_device_fp_config fp_config(const fake_model *model, const char *extension)
{
    return matches_any(model->extensions, extension) ? CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN : 0;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size)
{
    reply to = {capacity, value, size};
    const fake_model *model = device->model;
    if (name == FAKE_DEVICE_MODEL)
        return answer_text(to, model->id);
    cl_int code = injected_failure("clGetDeviceInfo");
    if (code)
        return code;
    switch (name) {
    case CL_DEVICE_NAME:
        return answer_text(to, model->name);
    case CL_DEVICE_VENDOR:
        return answer_text(to, model->vendor);
    case CL_DEVICE_VERSION:
        return answer_text(to, model->version);
    case CL_DRIVER_VERSION:
        return answer_text(to, driver_version(model));
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_text(to, model->c_version_text);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer_c_versions(model, to);
    case CL_DEVICE_EXTENSIONS:
        return answer_text(to, model->extensions);
    case CL_DEVICE_TYPE:
        return ANSWER(to, cl_device_type, model->type);
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(to, cl_uint, model->vendor_id);
    case CL_DEVICE_PLATFORM:
        return ANSWER(to, cl_platform_id, model->platform);
    case CL_DEVICE_PARENT_DEVICE:
        return ANSWER(to, cl_device_id, device->base.owner);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        if (strcmp(model->id, "intel-gpu") == 0 && kiln_get_variable("NEO_FP64_EMULATION"))
            return ANSWER(to, cl_device_fp_config, CL_FP_ROUND_TO_NEAREST | CL_FP_SOFT_FLOAT);
        return ANSWER(to, cl_device_fp_config, fp_config(model, "cl_khr_fp64"));
    case CL_DEVICE_HALF_FP_CONFIG:
        return ANSWER(to, cl_device_fp_config, fp_config(model, "cl_khr_fp16"));
    default:
        return answer_limit(device, name, to);
    }
}

/* Any partition gives one sub-device for each compute unit, or as many as there is room for. */
static cl_int create_sub_devices(cl_device_id parent, const cl_device_partition_property *how,
                                 cl_uint capacity, cl_device_id *made, cl_uint *count)
{
    cl_int code = how ? injected_failure("clCreateSubDevices") : CL_INVALID_VALUE;
    if (code)
        return code;
    cl_uint total = made && capacity < COMPUTE_UNITS ? capacity : COMPUTE_UNITS;
    for (cl_uint i = 0; made && i < total; i++) {
        made[i] = object_new(sizeof *made[i], parent, NULL);
        made[i]->model = parent->model;
        made[i]->copy = parent->copy;
    }
    if (count)
        *count = total;
    return CL_SUCCESS;
}

void add_device_calls(void)
{
    for (size_t i = 0; i < MODEL_COUNT; i++)
        for (cl_uint copy = 0; copy < MAX_COPIES; copy++)
            devices[i][copy] = (struct _cl_device_id){{.dispatch = &dispatch}, &models[i], copy};
    dispatch.clGetDeviceIDs = get_devices;
    dispatch.clGetDeviceInfo = get_device_info;
    dispatch.clCreateSubDevices = create_sub_devices;
    ADD_COUNTING(Device);
}
