uint next_random(uint state)
{
    return state * 747796405u + 1u;
}
