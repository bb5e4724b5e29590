#include "translate/translate.h"

const char kiln_translator_hash[] = "c2618eef191552387096ab946c6d3034";
