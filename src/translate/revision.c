#include "translate/translate.h"

const char kiln_translator_hash[] = "5c7b2b9bd37070df89c3622631d5e415";
