/* llvm-spirv turns a call of these into a specialization constant, with an id and a default. */
__attribute__((overloadable)) int __spirv_SpecConstant(int id, int value);
__attribute__((overloadable)) float __spirv_SpecConstant(int id, float value);

kernel void cool(global float *temperature)
{
    for (int step = 0; step < __spirv_SpecConstant(1, 1); step++)
        temperature[get_global_id(0)] *= __spirv_SpecConstant(2, 0.9f);
}
