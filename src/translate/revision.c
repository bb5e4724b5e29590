#include "translate/translate.h"

const char kiln_translator_hash[] = "59426e82e3cd46d48350e7705f834875";
