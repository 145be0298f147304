/* Packs pairs into cells, and issues the two passes. See draw.h. */
#include "gpu/draw.h"

#include <stdlib.h>

#include "core/base/cancel.h"

enum {
    /* llvmpipe records each query in every 64x64 tile of the framebuffer, in memory of a fixed
     * size. If that fills up while a query is being ended, the query's count is far too large.
     * Flushing empties the memory. On Mesa 22.3 with a 2048x2048 stencil buffer, it fills after
     * every 400 queries, so a larger buffer than ours would need more frequent flushes. */
    QUADS_PER_FLUSH = 1024,
    /* A call that waits anyway reads and reuses its queries when it has issued this many. */
    MAX_UNREAD_QUERIES = 8192,
    MIDDLE = PC_MAX_QUADS, /* the index of the test pass's first quad */
};

typedef enum { STENCIL_PASS, TEST_PASS } pass;

/* The progress of one call. */
typedef struct {
    pc_renderer *renderer;
    pc_query_list *queries; /* NULL if the test pass marks the stencil, and counts nothing */
    int64_t *areas;         /* NULL if the call must not wait */
    int waiting[2];         /* how many quads of each pass have not been drawn yet */
    pc_point next_cell;     /* Cells are packed from left to right, in rows. */
    int32_t cells_bottom;
    int unflushed_quads;
    int64_t elapsed_ns;
    bool source_is_bound;
    gl_name bound_texture; /* 0 for the atlas */
} drawing;

/* A sprite in a pair. */
typedef struct {
    const pc_gpu_source *source;
    const pc_gpu_pose *pose;
    pc_point position;
    int32_t row;
} placed_sprite;

/* The index of the channel in which the shader will find the bound texture's alpha. */
static int alpha_channel(const pc_gl *gl, int32_t channels)
{
    int swizzle = GL_ALPHA;
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, &swizzle);
    return swizzle == GL_ALPHA ? channels - 1 : 3;
}

static void bind_source(drawing *d, const pc_quad_use *use)
{
    if (d->source_is_bound && d->bound_texture == use->texture)
        return;
    const pc_renderer *r = d->renderer;
    d->source_is_bound = true;
    d->bound_texture = use->texture;
    r->gl.UseProgram(use->texture ? r->texture_program : r->mask_program);
    if (use->texture) {
        r->gl.BindTexture(GL_TEXTURE_2D, use->texture);
        r->gl.Uniform1i(r->alpha_channel_uniform, alpha_channel(&r->gl, use->channels));
    }
}

static void set_stencil_test(const pc_renderer *r, gl_enum test, gl_enum on_fail, gl_enum on_pass)
{
    r->gl.StencilFuncSeparate(GL_FRONT_AND_BACK, test, r->reference, 0xff);
    r->gl.StencilOpSeparate(GL_FRONT_AND_BACK, on_fail, GL_KEEP, on_pass);
}

/* Draws the uploaded quads from `first` up to `end`, with one call for each run of one texture. */
static void draw_runs(drawing *d, const pc_quad_use *uses, int first, int end)
{
    for (int next = first; first < end; first = next) {
        while (next < end && uses[next].texture == uses[first].texture)
            next++;
        bind_source(d, &uses[first]);
        d->renderer->gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 4 * first, 4, next - first);
    }
}

static void read_and_recycle(drawing *d)
{
    pc_queries_read(&d->renderer->gl, d->queries, d->areas);
    pc_queries_recycle(&d->renderer->gl, &d->renderer->pool, d->queries);
}

/* Draws each of the uploaded quads from `first` up to `end` inside a query of its own. */
static bool draw_in_queries(drawing *d, const pc_quad_use *uses, int first, int end)
{
    const pc_gl *gl = &d->renderer->gl;
    pc_query *query = pc_queries_take(gl, &d->renderer->pool, d->queries, (size_t)(end - first));
    if (!query)
        return false;
    for (int i = first; i < end; i++, query++) {
        query->row = uses[i].row;
        bind_source(d, &uses[i]);
        gl->BeginQuery(GL_SAMPLES_PASSED, query->name);
        gl->DrawArrays(GL_TRIANGLE_STRIP, 4 * i, 4);
        gl->EndQuery(GL_SAMPLES_PASSED);
    }
    if (d->areas && d->queries->count >= MAX_UNREAD_QUERIES)
        read_and_recycle(d);
    return true;
}

/* Draws the waiting quads. This may happen before the buffer is full, and even half way through a
 * cell, because a cell's stencil quads are all added before its test quads. */
static bool draw_waiting_quads(drawing *d)
{
    const pc_renderer *r = d->renderer;
    int stencil_quads = d->waiting[STENCIL_PASS], all = stencil_quads + d->waiting[TEST_PASS];
    const pc_quad_use *uses = r->uses + MIDDLE - stencil_quads;
    d->waiting[STENCIL_PASS] = d->waiting[TEST_PASS] = 0;
    if (all == 0)
        return true;
    /* BufferData gets new storage, so it need not wait for the draws that read the last quads. */
    r->gl.BindBuffer(GL_ARRAY_BUFFER, r->quad_buffer);
    r->gl.BufferData(GL_ARRAY_BUFFER, all * (ptrdiff_t)sizeof(pc_quad),
                     r->quads + MIDDLE - stencil_quads, GL_STREAM_DRAW);
    set_stencil_test(r, GL_ALWAYS, GL_KEEP, GL_REPLACE);
    draw_runs(d, uses, 0, stencil_quads);
    set_stencil_test(r, GL_EQUAL, d->queries ? GL_KEEP : GL_INVERT, d->queries ? GL_KEEP : GL_INCR);
    if (!d->queries)
        draw_runs(d, uses, stencil_quads, all);
    else if (all > stencil_quads && !draw_in_queries(d, uses, stencil_quads, all))
        return false;
    if ((d->unflushed_quads += all) >= QUADS_PER_FLUSH) {
        r->gl.Flush();
        d->unflushed_quads = 0;
    }
    return true;
}

/* Makes the whole stencil buffer free for new cells. No quad may be waiting. */
static void free_all_cells(drawing *d)
{
    pc_renderer *r = d->renderer;
    if (r->reference == UINT8_MAX) {
        r->reference = 0;
        r->gl.ClearBufferiv(GL_STENCIL, 0, &(const int){0});
    }
    r->reference++;
    d->next_cell = (pc_point){0, 0};
    d->cells_bottom = 0;
}

static bool take_cell(drawing *d, pc_point size, pc_point *corner)
{
    if (d->next_cell.x + size.x > PC_STENCIL_SIDE)
        d->next_cell = (pc_point){0, d->cells_bottom};
    if (d->next_cell.y + size.y > PC_STENCIL_SIDE) {
        if (!draw_waiting_quads(d))
            return false;
        free_all_cells(d);
    }
    *corner = d->next_cell;
    d->next_cell.x += size.x;
    d->cells_bottom = pc_max(d->cells_bottom, corner->y + size.y);
    return true;
}

/* Returns a new waiting quad for the caller to fill in, or NULL on failure. */
static pc_quad *add_quad(drawing *d, pass which, const placed_sprite *sprite, pc_rect cell)
{
    if (!pc_poll_cancel(&d->elapsed_ns, 1000 + pc_width(cell) * pc_height(cell)) ||
        (d->waiting[which] == PC_MAX_QUADS && !draw_waiting_quads(d)))
        return NULL;
    int index = which == TEST_PASS ? MIDDLE + d->waiting[which]++ : MIDDLE - ++d->waiting[which];
    d->renderer->uses[index] =
        (pc_quad_use){sprite->row, sprite->source->texture, sprite->source->channels};
    return &d->renderer->quads[index];
}

/* Returns the index of a piece's first word in the atlas, or -1 on failure. */
static int32_t place_in_atlas(drawing *d, const pc_gpu_source *source, pc_rect piece)
{
    pc_renderer *r = d->renderer;
    int32_t first_word = pc_atlas_place(&r->atlas, &r->gl, source, piece);
    if (first_word >= 0 || !draw_waiting_quads(d))
        return first_word;
    pc_atlas_clear(&r->atlas);
    return pc_atlas_place(&r->atlas, &r->gl, source, piece);
}

/* Adds a quad for each piece of the sprite's mask that has some of `texels`. */
static bool add_mask_quads(drawing *d, pass which, const placed_sprite *sprite, pc_rect cell,
                           const pc_sampler *sampler, pc_rect texels)
{
    const pc_mask *mask = sprite->source->mask;
    int bits = pc_atlas_piece_bits(&d->renderer->atlas, mask);
    pc_rect whole = {0, 0, pc_width(mask->box), pc_height(mask->box)};
    pc_rect pieces = {texels.x0 >> bits, texels.y0 >> bits, ((texels.x1 - 1) >> bits) + 1,
                      ((texels.y1 - 1) >> bits) + 1};
    PC_EACH_CELL(at, pieces) {
        pc_point corner = {at.x << bits, at.y << bits};
        pc_rect piece = pc_rect_clip(whole, pc_rect_at(corner, (pc_point){1 << bits, 1 << bits}));
        int32_t first_word = place_in_atlas(d, sprite->source, piece);
        pc_quad *quad = first_word >= 0 ? add_quad(d, which, sprite, cell) : NULL;
        if (!quad)
            return false;
        pc_quad_set(quad, cell, sampler, pc_rect_clip(texels, piece), corner);
        quad->source.mask.first_word = first_word;
        quad->source.mask.rows = pc_height(piece);
    }
    return true;
}

static pc_rect box_of(const placed_sprite *sprite)
{
    return pc_rect_moved(sprite->pose->box, sprite->position);
}

static pc_point size_of(pc_rect rect)
{
    return (pc_point){pc_width(rect), pc_height(rect)};
}

/* Adds the quads that draw the part of `sprite` in `window`, whose cell starts at `corner`. */
static bool add_sprite(drawing *d, pass which, const placed_sprite *sprite, pc_rect window,
                       pc_point corner)
{
    pc_rect visible = pc_rect_clip(window, box_of(sprite));
    if (pc_rect_empty(visible))
        return true;
    pc_rect cell = pc_rect_moved(visible, (pc_point){corner.x - window.x0, corner.y - window.y0});
    pc_rect area = pc_rect_moved(visible, (pc_point){-sprite->position.x, -sprite->position.y});
    pc_sampler sampler = pc_sampler_of_area(sprite->source, sprite->pose, area);
    pc_rect texels = pc_sampled_texels(&sampler, size_of(area), sprite->source->region);
    if (pc_rect_empty(texels))
        return true;
    if (sprite->source->mask)
        return add_mask_quads(d, which, sprite, cell, &sampler, texels);
    pc_quad *quad = add_quad(d, which, sprite, cell);
    if (quad) {
        pc_quad_set(quad, cell, &sampler, texels, (pc_point){0, 0});
        quad->source.alpha_cutoff = sprite->source->alpha_cutoff;
    }
    return quad != NULL;
}

static bool add_window(drawing *d, const placed_sprite pair[2], pc_rect window)
{
    pc_point corner;
    return pc_poll_cancel(&d->elapsed_ns, 100) && take_cell(d, size_of(window), &corner) &&
           add_sprite(d, STENCIL_PASS, &pair[0], window, corner) &&
           add_sprite(d, TEST_PASS, &pair[1], window, corner);
}

/* The part of `area` from (x, y) on that fits the stencil buffer. */
static pc_rect window_at(int32_t x, int32_t y, pc_rect area)
{
    return pc_rect_clip(area, (pc_rect){x, y, x + PC_STENCIL_SIDE, y + PC_STENCIL_SIDE});
}

static void place_pair(const pc_gpu_pairs *pairs, int32_t row, placed_sprite pair[2])
{
    const pc_gpu_pair *given = &pairs->rows[row];
    const pc_gpu_sprite *a = &pairs->sprites[given->a], *b = &pairs->sprites[given->b];
    pair[0] = (placed_sprite){&a->source, &a->pose, {0, 0}, row};
    pair[1] = (placed_sprite){&b->source, pairs->poses_of_b ? &pairs->poses_of_b[row] : &b->pose,
                              given->offset, row};
}

static bool draw_pairs(drawing *d, const pc_gpu_pairs *pairs)
{
    free_all_cells(d);
    for (int32_t row = 0; row < pairs->count; row++) {
        placed_sprite pair[2];
        place_pair(pairs, row, pair);
        pc_rect common = pc_rect_clip(box_of(&pair[0]), box_of(&pair[1]));
        for (int32_t y = common.y0; y < common.y1; y += PC_STENCIL_SIDE)
            for (int32_t x = common.x0; x < common.x1; x += PC_STENCIL_SIDE)
                if (!add_window(d, pair, window_at(x, y, common)))
                    return false;
    }
    return draw_waiting_quads(d);
}

static bool issue_queries(drawing *d, const pc_gpu_pairs *pairs)
{
    pc_renderer *r = d->renderer;
    pc_gl_state saved;
    pc_renderer_prepare(r, &saved);
    bool done = draw_pairs(d, pairs);
    if (!d->areas) /* Reading a result starts the GPU too. */
        r->gl.Flush();
    pc_gl_restore(&r->gl, &saved);
    if (!done)
        pc_queries_delete(&r->gl, d->queries);
    /* Keep enough for a game that submits as much again in every frame. */
    pc_queries_trim(&r->gl, &r->pool, MAX_UNREAD_QUERIES + PC_MAX_QUADS + d->queries->count);
    return done;
}

bool pc_gpu_submit(pc_renderer *renderer, const pc_gpu_pairs *pairs, pc_query_list *queries)
{
    return issue_queries(&(drawing){.renderer = renderer, .queries = queries}, pairs);
}

bool pc_gpu_count(pc_renderer *renderer, const pc_gpu_pairs *pairs, int64_t *areas)
{
    pc_query_list queries = {0};
    drawing d = {.renderer = renderer, .queries = &queries, .areas = areas};
    bool done = issue_queries(&d, pairs);
    read_and_recycle(&d);
    free(queries.items);
    return done;
}

pc_rect pc_gpu_first_pair_box(const pc_gpu_pairs *pairs)
{
    placed_sprite pair[2];
    place_pair(pairs, 0, pair);
    return pc_rect_join(box_of(&pair[0]), box_of(&pair[1]));
}

bool pc_gpu_read_passes(pc_renderer *r, const pc_gpu_pairs *pairs, uint8_t *pixels)
{
    drawing d = {.renderer = r};
    placed_sprite pair[2];
    place_pair(pairs, 0, pair);
    pc_rect box = pc_gpu_first_pair_box(pairs);
    pc_gl_state saved;
    pc_renderer_prepare(r, &saved);
    bool done = true;
    for (int32_t y = box.y0; y < box.y1; y += PC_STENCIL_SIDE)
        for (int32_t x = box.x0; done && x < box.x1; x += PC_STENCIL_SIDE) {
            const pc_rect part = window_at(x, y, box);
            r->reference = UINT8_MAX; /* Have the buffer cleared, so that the reference is 1. */
            free_all_cells(&d);
            done = add_window(&d, pair, part) && draw_waiting_quads(&d);
            r->reference = UINT8_MAX; /* The test pass has written this value. */
            size_t first = (size_t)(y - box.y0) * (size_t)pc_width(box) + (x - box.x0);
            pc_gl_read_stencil(&r->gl, r->framebuffer, pc_width(part), pc_height(part),
                               pc_width(box), pixels + first);
        }
    pc_gl_restore(&r->gl, &saved);
    return done;
}
