#include "translate/translate.h"

const char kiln_translator_hash[] = "49f7b89921b734cfb07e6360660ab80a";
