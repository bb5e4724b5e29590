#include "translate/translate.h"

const char kiln_translator_hash[] = "bf47569d6f28b461e1c6d93ce4a6c7ea";
