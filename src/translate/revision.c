#include "translate/syntax.h"

const char kiln_translator_hash[] = "76b3363d6d91d1442eb97fce9c57122d";
