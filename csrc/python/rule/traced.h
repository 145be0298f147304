/* The names that field_queries.c uses for stand_ins.h. */
#include "python/rule/stand_ins.h"

#define is_traced_point stand_in_within
#define trace_field_call forward_field_call
