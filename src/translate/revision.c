#include "translate/translate.h"

const char kiln_translator_hash[] = "f1b0d5de69461fed123e510f3f7d2f2c";
