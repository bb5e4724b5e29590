int scaled(int value);

kernel void answer(global int *out)
{
    *out = scaled(7);
}
