static constant float lengths[4] = {-2.0f, -1.0f, 1.0f, 2.0f};

float step_length(uint random)
{
    return lengths[random >> 30];
}
