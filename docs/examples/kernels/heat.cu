namespace heat {

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};

__global__ void step(float *temperature, float gain)
{
    temperature[blockIdx.x * blockDim.x + threadIdx.x] *= gain;
}

template <class T, int count> __global__ void sum(const T *values, T *total)
{
    if (threadIdx.x < count)
        atomicAdd(total, values[threadIdx.x]);
}

} // namespace heat
