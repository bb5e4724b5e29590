#include "translate/syntax.h"

const char kiln_translator_hash[] = "3f2d2ae7e5ada86975b09b511d31d9b5";
