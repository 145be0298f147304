#include "patience.h"

bool (*pc_keep_going)(void);
