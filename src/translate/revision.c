#include "translate/translate.h"

const char kiln_translator_hash[] = "9af02c4df2771f1aba187ce5c0a681d9";
