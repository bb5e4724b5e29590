#include "constants/gain.h"

#define HEATED(t) (GAIN * (t))
