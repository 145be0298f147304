/* Search, the C half of pixcol.reach. It calls Python as it goes, so it holds the GIL. */
#ifndef PIXCOL_REACH_SEARCH_TYPE_H
#define PIXCOL_REACH_SEARCH_TYPE_H

#include "python/common/binding.h"

extern PyTypeObject Search_Type;

#endif
