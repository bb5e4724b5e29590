#include "reference.h"

#include <math.h>

void place_bodies(float position[COORDINATES])
{
    for (int body = 0; body < BODIES; body++) {
        const double radius = sqrt((body + 0.5) / (double)BODIES), angle = 2.4 * body;
        position[3 * body + 0] = (float)(radius * cos(angle));
        position[3 * body + 1] = (float)(radius * sin(angle));
        position[3 * body + 2] = (float)(0.2 * sin(7.0 * body));
    }
}

static void step(double position[COORDINATES], double velocity[COORDINATES])
{
    for (int self = 0; self < COORDINATES; self += 3)
        for (int other = 0; other < COORDINATES; other += 3) {
            double offset[3], distance2 = SOFTENING * SOFTENING;
            for (int k = 0; k < 3; k++) {
                offset[k] = position[other + k] - position[self + k];
                distance2 += offset[k] * offset[k];
            }
            const double strength = 1 / (distance2 * sqrt(distance2) * (double)BODIES);
            for (int k = 0; k < 3; k++)
                velocity[self + k] += offset[k] * strength * TIME_STEP;
        }
    for (int i = 0; i < COORDINATES; i++)
        position[i] += velocity[i] * TIME_STEP;
}

double largest_error(const float position[COORDINATES], int steps)
{
    float start[COORDINATES];
    double expected[COORDINATES], velocity[COORDINATES] = {0};
    place_bodies(start);
    for (int i = 0; i < COORDINATES; i++)
        expected[i] = start[i];
    for (int i = 0; i < steps; i++)
        step(expected, velocity);

    double largest = 0;
    for (int i = 0; i < COORDINATES; i++) {
        const double error = fabs(position[i] - expected[i]);
        if (error > largest || isnan((float)error))
            largest = error;
    }
    return largest;
}
