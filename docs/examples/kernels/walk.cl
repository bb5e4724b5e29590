uint next_random(uint state);
float step_length(uint random);

kernel void walk(global uint *states, global float *places)
{
    const size_t i = get_global_id(0);
    states[i] = next_random(states[i]);
    places[i] += step_length(states[i]);
}
