/* The demo's simulation in plain C and double precision, to check the device against. */
#ifndef REFERENCE_H
#define REFERENCE_H

enum { BODIES = 300, COORDINATES = 3 * BODIES };
#define TIME_STEP 0.01F
#define SOFTENING 0.1F
#define TOLERANCE 1e-5

/* A spiral of bodies at rest. */
void place_bodies(float position[COORDINATES]);

/* How far any coordinate is from where `steps` steps should have taken it; NaN if one is NaN. */
double largest_error(const float position[COORDINATES], int steps);

#endif
