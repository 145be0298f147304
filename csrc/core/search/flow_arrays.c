/* Copies a flow to and from plain arrays, for pickles. */
#include "core/search/flow_search.h"

void pc_flow_to_arrays(const pc_flow *flow, uint32_t *cells, bool *barred)
{
    PC_EACH_CELL(position, flow->region) {
        const ptrdiff_t index = pc_flow_index(flow, position);
        *cells++ = flow->cells[index] < PC_FLOW_UNREACHED ? flow->cells[index] : PC_FLOW_UNREACHED;
        *barred++ = flow->barred && pc_flow_bit(flow->barred, index);
    }
}

bool pc_flow_from_arrays(pc_flow *flow, pc_rect region, pc_rect inside, pc_point barred_direction,
                         const uint32_t *cells, const bool *barred)
{
    *flow = (pc_flow){.region = region,
                      .inside = inside,
                      .stride = pc_width(region) + 2,
                      .barred_direction = barred_direction};
    flow->cells = calloc(pc_flow_cell_count(flow), sizeof *cells); /* The border stays blocked. */
    flow->barred = pc_flow_new_bits(flow);
    if (!flow->cells || !flow->barred) {
        pc_flow_free(flow);
        return false;
    }
    PC_EACH_CELL(position, region) {
        const ptrdiff_t index = pc_flow_index(flow, position);
        flow->cells[index] = *cells++;
        flow->barred[index >> 6] |= (uint64_t)*barred++ << (index & 63);
    }
    return true;
}
