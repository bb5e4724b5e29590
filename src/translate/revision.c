#include "translate/translate.h"

const char kiln_translator_hash[] = "9195d322e6cfdf4e4cd16d43b235a943";
