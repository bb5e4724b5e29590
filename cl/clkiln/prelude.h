/* Tools for kernels, made from the defines that clkiln chooses for the device. */
#ifndef CLKILN_PRELUDE_H
#define CLKILN_PRELUDE_H

#endif
