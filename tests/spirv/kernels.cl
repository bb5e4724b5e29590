/* llvm-spirv makes a specialization constant of each call, with that id and default. */
#define CONSTANT(type) __attribute__((overloadable)) type __spirv_SpecConstant(int id, type value)
CONSTANT(bool);
CONSTANT(char);
CONSTANT(short);
CONSTANT(int);
CONSTANT(long);
CONSTANT(float);

/* It has constant 4 once more, so two instructions share that id. */
__attribute__((noinline)) static int plus_constant(int value)
{
    return value + __spirv_SpecConstant(4, 4);
}

kernel void constants(global long *out)
{
    out[0] = __spirv_SpecConstant(1, (bool)true) ? 10 : 20;
    out[1] = __spirv_SpecConstant(2, (char)2);
    out[2] = __spirv_SpecConstant(3, (short)3);
    out[3] = __spirv_SpecConstant(4, 4);
    out[4] = __spirv_SpecConstant(5, 5L);
    out[5] = as_uint(__spirv_SpecConstant(6, 6.0f));
    out[6] = plus_constant(100 + (int)get_global_id(0));
}

kernel void answer(global int *out)
{
    int sum = 0;
    for (int i = 0; i < __spirv_SpecConstant(4, 4); i++)
        sum += i + (int)get_global_id(0);
    *out = sum;
}
