#include "translate/translate.h"

const char kiln_translator_hash[] = "bc30f7dc5f7c3bbc5b180141b54bef6f";
