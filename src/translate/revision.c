#include "translate/translate.h"

const char kiln_translator_hash[] = "bec15c8f0819a9d24d4cfa28da339996";
