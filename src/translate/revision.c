#include "translate/translate.h"

const char kiln_translator_hash[] = "8faa3fd146ebcd29f29042d80768b20c";
