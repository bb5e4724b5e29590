#include "translate/translate.h"

const char kiln_translator_hash[] = "3b504a9ca93bc0a31a11f169aada3ea1";
