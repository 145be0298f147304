/* Saves and restores the game's OpenGL state. See state.h. */
#include "gpu/state.h"

/* Drawing needs the first of these enabled, and the others disabled. The last two exist only in a
 * compatibility profile. */
static const gl_enum capabilities[] = {
    GL_STENCIL_TEST,       GL_SCISSOR_TEST,       GL_DEPTH_TEST,         GL_CULL_FACE,
    GL_POLYGON_SMOOTH,     GL_RASTERIZER_DISCARD, GL_CLIP_DISTANCE0,     GL_CLIP_DISTANCE0 + 1,
    GL_CLIP_DISTANCE0 + 2, GL_CLIP_DISTANCE0 + 3, GL_CLIP_DISTANCE0 + 4, GL_CLIP_DISTANCE0 + 5,
    GL_CLIP_DISTANCE0 + 6, GL_CLIP_DISTANCE0 + 7, GL_ALPHA_TEST,         GL_POLYGON_STIPPLE};
enum { CAPABILITIES = sizeof capabilities / sizeof *capabilities, ENABLED_FOR_DRAWING = 1 };

enum { FUNCTION, REFERENCE, VALUE_MASK, FAIL, DEPTH_FAIL, DEPTH_PASS, WRITE_MASK, STENCIL_VALUES };
static const gl_enum faces[2] = {GL_FRONT, GL_BACK};
static const gl_enum stencil_variables[2][STENCIL_VALUES] = {
    {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_FAIL,
     GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_WRITEMASK},
    {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_FAIL,
     GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_BACK_WRITEMASK}};

/* `from` and `to` have a bit for each capability that is enabled. */
static void switch_capabilities(const pc_gl *gl, uint32_t from, uint32_t to)
{
    PC_EACH_BIT(i, from ^ to)
        (to >> i & 1 ? gl->Enable : gl->Disable)(capabilities[i]);
}

void pc_gl_save_and_reset(const pc_gl *gl, pc_gl_state *saved)
{
    *saved = (pc_gl_state){.program = pc_gl_get(gl, GL_CURRENT_PROGRAM),
                           .vertex_array = pc_gl_get(gl, GL_VERTEX_ARRAY_BINDING),
                           .array_buffer = pc_gl_get(gl, GL_ARRAY_BUFFER_BINDING),
                           .active_texture = pc_gl_get(gl, GL_ACTIVE_TEXTURE)};
    gl->GetIntegerv(GL_VIEWPORT, saved->viewport);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_modes);
    for (int i = 0; i < (gl->is_compatibility ? CAPABILITIES : CAPABILITIES - 2); i++)
        saved->enabled |= (uint32_t)(gl->IsEnabled(capabilities[i]) != 0) << i;
    for (int face = 0; face < 2; face++)
        for (int i = 0; i < STENCIL_VALUES; i++)
            saved->stencil[face][i] = pc_gl_get(gl, stencil_variables[face][i]);
    for (int unit = 0; unit < PC_TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        saved->units[unit].texture_2d = pc_gl_get(gl, GL_TEXTURE_BINDING_2D);
        saved->units[unit].buffer_texture = pc_gl_get(gl, GL_TEXTURE_BINDING_BUFFER);
        saved->units[unit].sampler = pc_gl_get(gl, GL_SAMPLER_BINDING);
    }

    switch_capabilities(gl, saved->enabled, ENABLED_FOR_DRAWING);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->StencilMaskSeparate(GL_FRONT_AND_BACK, 0xff);
}

static void restore_program(const pc_gl *gl, gl_name program)
{
    /* A program that the game deleted while it was in use is destroyed when its use ends. */
    gl->UseProgram(0);
    if (gl->IsProgram(program))
        gl->UseProgram(program);
}

static void restore_polygon_modes(const pc_gl *gl, int front, int back)
{
    /* A core profile has one mode for both faces, and may report only that one. */
    if (back == 0 || back == front) {
        gl->PolygonMode(GL_FRONT_AND_BACK, front);
    } else {
        gl->PolygonMode(GL_FRONT, front);
        gl->PolygonMode(GL_BACK, back);
    }
}

void pc_gl_restore(const pc_gl *gl, const pc_gl_state *saved)
{
    restore_program(gl, saved->program);
    gl->BindVertexArray(saved->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, saved->array_buffer);
    gl->Viewport(saved->viewport[0], saved->viewport[1], saved->viewport[2], saved->viewport[3]);
    restore_polygon_modes(gl, saved->polygon_modes[0], saved->polygon_modes[1]);
    switch_capabilities(gl, ENABLED_FOR_DRAWING, saved->enabled);
    for (int face = 0; face < 2; face++) {
        const int *values = saved->stencil[face];
        gl->StencilFuncSeparate(faces[face], values[FUNCTION], values[REFERENCE],
                                values[VALUE_MASK]);
        gl->StencilOpSeparate(faces[face], values[FAIL], values[DEPTH_FAIL], values[DEPTH_PASS]);
        gl->StencilMaskSeparate(faces[face], values[WRITE_MASK]);
    }
    for (int unit = 0; unit < PC_TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, saved->units[unit].texture_2d);
        gl->BindTexture(GL_TEXTURE_BUFFER, saved->units[unit].buffer_texture);
        gl->BindSampler(unit, saved->units[unit].sampler);
    }
    gl->ActiveTexture(saved->active_texture);
}

void pc_gl_read_stencil(const pc_gl *gl, gl_name framebuffer, int width, int height, int stride,
                        uint8_t *out)
{
    const gl_enum options[4] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                                GL_PACK_ALIGNMENT};
    int wanted[4] = {stride, 0, 0, 1}, saved[4];
    int saved_framebuffer = pc_gl_get(gl, GL_READ_FRAMEBUFFER_BINDING);
    int saved_buffer = pc_gl_get(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    for (int i = 0; i < 4; i++) {
        saved[i] = pc_gl_get(gl, options[i]);
        gl->PixelStorei(options[i], wanted[i]);
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    gl->ReadPixels(0, 0, width, height, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, out);

    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, saved_buffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, saved_framebuffer);
    for (int i = 0; i < 4; i++)
        gl->PixelStorei(options[i], saved[i]);
}
