kernel void square(global int *value)
{
    *value *= *value;
}
