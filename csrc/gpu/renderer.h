/* A renderer owns the GL objects with which overlaps are counted. draw.h does the counting.
 *
 * Except for pc_renderer_open and pc_renderer_free, a function that takes a renderer may be called
 * only between pc_renderer_enter and pc_renderer_leave.
 */
#ifndef PC_GPU_RENDERER_H
#define PC_GPU_RENDERER_H

#include "gpu/atlas.h"
#include "gpu/quad.h"
#include "gpu/queries.h"
#include "gpu/state.h"

/* How many quads each of the two passes may have waiting to be drawn. */
enum { PC_MAX_QUADS = 1024 };

/* What a quad is drawn for, and with. */
typedef struct {
    int32_t row;
    gl_name texture; /* 0 for the atlas */
    int32_t channels;
} pc_quad_use;

typedef struct {
    /* The caller sets these before pc_renderer_open, and zeroes all the rest. */
    pc_gl gl;
    gl_name mask_program, texture_program;
    uint64_t signature; /* a random number, by which the renderer recognises its context */

    gl_name framebuffer, stencil_buffer, vertex_array, vertex_buffer, sampler;
    gl_name quad_buffer, quad_texture;
    int alpha_channel_uniform;
    pc_atlas atlas;
    pc_query_pool pool;
    int reference;                           /* No stencil value is above this. */
    int game_framebuffer, game_query_buffer; /* what pc_renderer_leave binds again */

    /* The stencil pass fills these from the middle down, and the test pass from the middle up, so
     * that the quads of both can be uploaded in one call. */
    pc_quad quads[2 * PC_MAX_QUADS];
    pc_quad_use uses[2 * PC_MAX_QUADS];
} pc_renderer;

typedef enum { PC_RENDERER_OPENED, PC_RENDERER_NO_MEMORY, PC_RENDERER_NO_STENCIL } pc_open_status;

/* Creates the GL objects in the current context, and leaves its state as it was. If this fails, it
 * deletes them again. In either case, call pc_renderer_free in the end. */
pc_open_status pc_renderer_open(pc_renderer *renderer, int32_t atlas_words);

/* Checks that the renderer's context is current, and binds the renderer's framebuffer. If it is not
 * current, this returns false, and has neither changed any state nor caused a GL error. */
bool pc_renderer_enter(pc_renderer *renderer);
void pc_renderer_leave(const pc_renderer *renderer);

/* Whether the game has an occlusion query running. Occlusion queries cannot be nested. */
bool pc_renderer_is_inside_query(const pc_renderer *renderer);

/* Saves the game's state, and sets all that drawing depends on. Undo it with pc_gl_restore. */
void pc_renderer_prepare(const pc_renderer *renderer, pc_gl_state *saved);

/* Deletes the GL objects. The programs are left to the caller. */
void pc_renderer_close(pc_renderer *renderer);

/* Frees the renderer's memory, but not the struct itself. It makes no GL call. */
void pc_renderer_free(pc_renderer *renderer);

#endif
