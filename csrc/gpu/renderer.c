/* Creates and deletes a renderer's GL objects, and recognises its context. See renderer.h. */
#include "gpu/renderer.h"

#include <stdlib.h>
#include <string.h>

/* The signature is kept in the context as the border colour of the sampler, which no shader reads.
 * A float holds 16 bits of it exactly. */
static void signature_colour(const pc_renderer *r, float colour[4])
{
    for (int i = 0; i < 4; i++)
        colour[i] = (float)(r->signature >> 16 * i & 0xffff) / 65536;
}

/* A texture with a mipmap filter but no mipmaps is unreadable. The sampler overrides its filter. */
static void create_sampler(pc_renderer *r)
{
    float colour[4];
    signature_colour(r, colour);
    r->gl.GenSamplers(1, &r->sampler);
    r->gl.SamplerParameteri(r->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    r->gl.SamplerParameteri(r->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    r->gl.SamplerParameterfv(r->sampler, GL_TEXTURE_BORDER_COLOR, colour);
}

/* Leaves the new framebuffer bound for drawing. Returns whether the driver accepts it. */
static bool create_framebuffer(pc_renderer *r)
{
    const pc_gl *gl = &r->gl;
    int game_renderbuffer = pc_gl_get(gl, GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, &r->stencil_buffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, r->stencil_buffer);
    /* OpenGL 3.3 does not promise a format that has stencil bits alone. */
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, PC_STENCIL_SIDE, PC_STENCIL_SIDE);
    gl->BindRenderbuffer(GL_RENDERBUFFER, game_renderbuffer);

    int game_read_framebuffer = pc_gl_get(gl, GL_READ_FRAMEBUFFER_BINDING);
    gl->GenFramebuffers(1, &r->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, r->framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                r->stencil_buffer);
    gl->DrawBuffer(GL_NONE);
    gl->ReadBuffer(GL_NONE);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, game_read_framebuffer);
    return gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/* A vertex's one attribute is its own number. The shader could read that from gl_VertexID, but some
 * drivers of AMD and Apple draw nothing unless attribute 0 is enabled. */
static void create_vertex_array(pc_renderer *r)
{
    const pc_gl *gl = &r->gl;
    float numbers[4 * 2 * PC_MAX_QUADS];
    for (int i = 0; i < 4 * 2 * PC_MAX_QUADS; i++)
        numbers[i] = (float)i;
    gl->GenVertexArrays(1, &r->vertex_array);
    gl->BindVertexArray(r->vertex_array);
    gl->GenBuffers(1, &r->vertex_buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, r->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof numbers, numbers, GL_STATIC_DRAW);
    gl->VertexAttribPointer(0, 1, GL_FLOAT, false, 0, NULL);
    gl->EnableVertexAttribArray(0);
}

/* The vertex shader reads its quad from a buffer texture. */
static void create_quad_buffer(pc_renderer *r)
{
    const pc_gl *gl = &r->gl;
    gl->GenBuffers(1, &r->quad_buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, r->quad_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof(pc_quad), NULL, GL_STREAM_DRAW);
    gl->GenTextures(1, &r->quad_texture);
    gl->BindTexture(GL_TEXTURE_BUFFER, r->quad_texture);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32I, r->quad_buffer);
}

static void set_texture_units(const pc_gl *gl, gl_name program)
{
    gl->UseProgram(program);
    gl->Uniform1i(gl->GetUniformLocation(program, "sprite"), PC_SPRITE_UNIT);
    gl->Uniform1i(gl->GetUniformLocation(program, "quads"), PC_QUAD_UNIT);
}

pc_open_status pc_renderer_open(pc_renderer *r, int32_t atlas_words)
{
    const pc_gl *gl = &r->gl;
    /* A context that was made without naming a profile may report neither. */
    r->gl.is_compatibility =
        !(pc_gl_get(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) &&
        !(pc_gl_get(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    int game_framebuffer = pc_gl_get(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    bool has_stencil = create_framebuffer(r);
    pc_gl_state saved;
    pc_gl_save_and_reset(gl, &saved);

    gl->ActiveTexture(GL_TEXTURE0 + PC_SPRITE_UNIT);
    bool has_atlas = pc_atlas_open(&r->atlas, gl, atlas_words);
    create_vertex_array(r);
    create_quad_buffer(r);
    create_sampler(r);
    set_texture_units(gl, r->mask_program);
    set_texture_units(gl, r->texture_program);
    r->alpha_channel_uniform = gl->GetUniformLocation(r->texture_program, "alpha_channel");
    r->reference = UINT8_MAX; /* A new stencil buffer may hold anything. */

    pc_gl_restore(gl, &saved);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, game_framebuffer);
    if (has_stencil && has_atlas)
        return PC_RENDERER_OPENED;
    pc_renderer_close(r);
    return has_stencil ? PC_RENDERER_NO_MEMORY : PC_RENDERER_NO_STENCIL;
}

/* Another context may use the same names for its own objects, but will not have the signature. */
static bool finds_signature(const pc_renderer *r)
{
    if (!pc_gl_has_context(&r->gl) || !r->gl.IsSampler(r->sampler))
        return false;
    float wanted[4], found[4] = {0};
    signature_colour(r, wanted);
    r->gl.GetSamplerParameterfv(r->sampler, GL_TEXTURE_BORDER_COLOR, found);
    return memcmp(wanted, found, sizeof found) == 0;
}

bool pc_renderer_enter(pc_renderer *r)
{
    const pc_gl *gl = &r->gl;
    if (!finds_signature(r) || !gl->IsFramebuffer(r->framebuffer))
        return false;

    /* A context that shares objects with ours has the signature too, but its own framebuffers. */
    int attached = 0;
    r->game_framebuffer = pc_gl_get(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, r->framebuffer);
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_STENCIL_ATTACHMENT,
                                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &attached);
    if ((gl_name)attached != r->stencil_buffer) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, r->game_framebuffer);
        return false;
    }

    /* While a query buffer is bound, results are written to it and not to our memory. */
    r->game_query_buffer = gl->version >= 440 ? pc_gl_get(gl, GL_QUERY_BUFFER_BINDING) : 0;
    if (r->game_query_buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);
    return true;
}

void pc_renderer_leave(const pc_renderer *r)
{
    r->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, r->game_framebuffer);
    if (r->game_query_buffer)
        r->gl.BindBuffer(GL_QUERY_BUFFER, r->game_query_buffer);
}

static bool is_running(const pc_gl *gl, gl_enum kind)
{
    int query = 0;
    gl->GetQueryiv(kind, GL_CURRENT_QUERY, &query);
    return query != 0;
}

bool pc_renderer_is_inside_query(const pc_renderer *r)
{
    return is_running(&r->gl, GL_SAMPLES_PASSED) || is_running(&r->gl, GL_ANY_SAMPLES_PASSED) ||
           (r->gl.version >= 430 && is_running(&r->gl, GL_ANY_SAMPLES_PASSED_CONSERVATIVE));
}

static void bind_buffer_texture(const pc_renderer *r, int unit, gl_name texture)
{
    r->gl.ActiveTexture(GL_TEXTURE0 + unit);
    r->gl.BindTexture(GL_TEXTURE_BUFFER, texture);
    r->gl.BindSampler(unit, r->sampler);
}

void pc_renderer_prepare(const pc_renderer *r, pc_gl_state *saved)
{
    pc_gl_save_and_reset(&r->gl, saved);
    r->gl.Viewport(0, 0, PC_STENCIL_SIDE, PC_STENCIL_SIDE);
    r->gl.BindVertexArray(r->vertex_array);
    bind_buffer_texture(r, PC_QUAD_UNIT, r->quad_texture);
    bind_buffer_texture(r, PC_SPRITE_UNIT, r->atlas.texture); /* This unit stays active. */
}

void pc_renderer_close(pc_renderer *r)
{
    const pc_gl *gl = &r->gl;
    pc_queries_trim(gl, &r->pool, 0);
    pc_atlas_close(&r->atlas, gl);
    gl->DeleteTextures(1, &r->quad_texture);
    gl->DeleteBuffers(1, &r->quad_buffer);
    gl->DeleteBuffers(1, &r->vertex_buffer);
    gl->DeleteSamplers(1, &r->sampler);
    gl->DeleteVertexArrays(1, &r->vertex_array);
    gl->DeleteFramebuffers(1, &r->framebuffer);
    gl->DeleteRenderbuffers(1, &r->stencil_buffer);
}

void pc_renderer_free(pc_renderer *r)
{
    pc_atlas_free(&r->atlas);
    free(r->pool.items);
}
