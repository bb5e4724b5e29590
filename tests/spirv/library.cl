__attribute__((overloadable)) int __spirv_SpecConstant(int id, int value);

int scaled(int value)
{
    return value * __spirv_SpecConstant(9, 2);
}

void put(global int *out)
{
    *out = 5;
}
