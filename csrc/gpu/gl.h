/* The part of OpenGL 3.3 core that pixcol uses, declared here so that the build needs no OpenGL
 * header or library. The functions are called through a table that is filled at run time. */
#ifndef PC_GL_H
#define PC_GL_H

#include "core/base/portable.h"

/* On 32-bit Windows, OpenGL's calling convention is not C's default one. */
#ifdef _WIN32
#define PC_GL_CALL __stdcall
#else
#define PC_GL_CALL
#endif

typedef uint32_t gl_enum, gl_name; /* A name is the number that identifies a GL object. */
typedef unsigned char gl_bool;

/* Each row has a function's result type, its name without "gl", and its parameter types. */
#define PC_GL_FUNCTIONS(F)                                                           \
    F(void, ActiveTexture, gl_enum)                                                  \
    F(void, BeginQuery, gl_enum, gl_name)                                            \
    F(void, BindBuffer, gl_enum, gl_name)                                            \
    F(void, BindFramebuffer, gl_enum, gl_name)                                       \
    F(void, BindRenderbuffer, gl_enum, gl_name)                                      \
    F(void, BindSampler, uint32_t, gl_name)                                          \
    F(void, BindTexture, gl_enum, gl_name)                                           \
    F(void, BindVertexArray, gl_name)                                                \
    F(void, BufferData, gl_enum, ptrdiff_t, const void *, gl_enum)                   \
    F(void, BufferSubData, gl_enum, ptrdiff_t, ptrdiff_t, const void *)              \
    F(gl_enum, CheckFramebufferStatus, gl_enum)                                      \
    F(void, ClearBufferiv, gl_enum, int, const int *)                                \
    F(void, DeleteBuffers, int, const gl_name *)                                     \
    F(void, DeleteFramebuffers, int, const gl_name *)                                \
    F(void, DeleteQueries, int, const gl_name *)                                     \
    F(void, DeleteRenderbuffers, int, const gl_name *)                               \
    F(void, DeleteSamplers, int, const gl_name *)                                    \
    F(void, DeleteTextures, int, const gl_name *)                                    \
    F(void, DeleteVertexArrays, int, const gl_name *)                                \
    F(void, Disable, gl_enum)                                                        \
    F(void, DrawArrays, gl_enum, int, int)                                           \
    F(void, DrawArraysInstanced, gl_enum, int, int, int)                             \
    F(void, DrawBuffer, gl_enum)                                                     \
    F(void, Enable, gl_enum)                                                         \
    F(void, EnableVertexAttribArray, uint32_t)                                       \
    F(void, EndQuery, gl_enum)                                                       \
    F(void, Flush, void)                                                             \
    F(void, FramebufferRenderbuffer, gl_enum, gl_enum, gl_enum, gl_name)             \
    F(void, GenBuffers, int, gl_name *)                                              \
    F(void, GenFramebuffers, int, gl_name *)                                         \
    F(void, GenQueries, int, gl_name *)                                              \
    F(void, GenRenderbuffers, int, gl_name *)                                        \
    F(void, GenSamplers, int, gl_name *)                                             \
    F(void, GenTextures, int, gl_name *)                                             \
    F(void, GenVertexArrays, int, gl_name *)                                         \
    F(void, GetFramebufferAttachmentParameteriv, gl_enum, gl_enum, gl_enum, int *)   \
    F(void, GetIntegerv, gl_enum, int *)                                             \
    F(void, GetQueryObjectuiv, gl_name, gl_enum, uint32_t *)                         \
    F(void, GetQueryiv, gl_enum, gl_enum, int *)                                     \
    F(void, GetSamplerParameterfv, gl_name, gl_enum, float *)                        \
    F(const unsigned char *, GetString, gl_enum)                                     \
    F(void, GetTexParameteriv, gl_enum, gl_enum, int *)                              \
    F(int, GetUniformLocation, gl_name, const char *)                                \
    F(gl_bool, IsEnabled, gl_enum)                                                   \
    F(gl_bool, IsFramebuffer, gl_name)                                               \
    F(gl_bool, IsProgram, gl_name)                                                   \
    F(gl_bool, IsSampler, gl_name)                                                   \
    F(void, PixelStorei, gl_enum, int)                                               \
    F(void, PolygonMode, gl_enum, gl_enum)                                           \
    F(void, ReadBuffer, gl_enum)                                                     \
    F(void, ReadPixels, int, int, int, int, gl_enum, gl_enum, void *)                \
    F(void, RenderbufferStorage, gl_enum, gl_enum, int, int)                         \
    F(void, SamplerParameterfv, gl_name, gl_enum, const float *)                     \
    F(void, SamplerParameteri, gl_name, gl_enum, int)                                \
    F(void, StencilFuncSeparate, gl_enum, gl_enum, int, uint32_t)                    \
    F(void, StencilMaskSeparate, gl_enum, uint32_t)                                  \
    F(void, StencilOpSeparate, gl_enum, gl_enum, gl_enum, gl_enum)                   \
    F(void, TexBuffer, gl_enum, gl_enum, gl_name)                                    \
    F(void, Uniform1i, int, int)                                                     \
    F(void, UseProgram, gl_name)                                                     \
    F(void, VertexAttribPointer, uint32_t, int, gl_enum, gl_bool, int, const void *) \
    F(void, Viewport, int, int, int, int)

#define PC_GL_DECLARE(result, name, ...) result(PC_GL_CALL *name)(__VA_ARGS__);

/* One context's functions. Each of them needs that context to be current on the calling thread. */
typedef struct {
    PC_GL_FUNCTIONS(PC_GL_DECLARE)
    void *(*CGLGetCurrentContext)(void); /* NULL except on macOS */
    int version;                         /* such as 330 for OpenGL 3.3 */
    bool is_compatibility; /* The context has the features that the core profile removed. */
} pc_gl;

/* Returns the address of a function such as "glFlush", or 0 if there is none. */
typedef uintptr_t (*pc_gl_loader)(void *context, const char *name);

/* Fills in the functions. Returns NULL, or the name of the first one that `load` did not find. */
const char *pc_gl_load(pc_gl *gl, pc_gl_loader load, void *context);

/* Whether any context is current on this thread. It is safe to call when none is. */
bool pc_gl_has_context(const pc_gl *gl);

/* The value of a state variable that is a single integer. */
static inline int pc_gl_get(const pc_gl *gl, gl_enum variable)
{
    int value = 0;
    gl->GetIntegerv(variable, &value);
    return value;
}

enum {
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_ALPHA = 0x1906,
    GL_ALPHA_TEST = 0x0BC0,
    GL_ALWAYS = 0x0207,
    GL_ANY_SAMPLES_PASSED = 0x8C2F,
    GL_ANY_SAMPLES_PASSED_CONSERVATIVE = 0x8D6A,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_BACK = 0x0405,
    GL_CLIP_DISTANCE0 = 0x3000,
    GL_CONTEXT_CORE_PROFILE_BIT = 1,
    GL_CONTEXT_FLAGS = 0x821E,
    GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT = 1,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
    GL_CULL_FACE = 0x0B44,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_CURRENT_QUERY = 0x8865,
    GL_DEPTH24_STENCIL8 = 0x88F0,
    GL_DEPTH_STENCIL_ATTACHMENT = 0x821A,
    GL_DEPTH_TEST = 0x0B71,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_DYNAMIC_DRAW = 0x88E8,
    GL_EQUAL = 0x0202,
    GL_FILL = 0x1B02,
    GL_FLOAT = 0x1406,
    GL_FRAMEBUFFER = 0x8D40,
    GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME = 0x8CD1,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_FRONT = 0x0404,
    GL_FRONT_AND_BACK = 0x0408,
    GL_INCR = 0x1E02,
    GL_INVERT = 0x150A,
    GL_KEEP = 0x1E00,
    GL_MAX_TEXTURE_BUFFER_SIZE = 0x8C2B,
    GL_NEAREST = 0x2600,
    GL_NONE = 0,
    GL_PACK_ALIGNMENT = 0x0D05,
    GL_PACK_ROW_LENGTH = 0x0D02,
    GL_PACK_SKIP_PIXELS = 0x0D04,
    GL_PACK_SKIP_ROWS = 0x0D03,
    GL_PIXEL_PACK_BUFFER = 0x88EB,
    GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED,
    GL_POLYGON_MODE = 0x0B40,
    GL_POLYGON_SMOOTH = 0x0B41,
    GL_POLYGON_STIPPLE = 0x0B42,
    GL_QUERY_BUFFER = 0x9192,
    GL_QUERY_BUFFER_BINDING = 0x9193,
    GL_QUERY_RESULT = 0x8866,
    GL_QUERY_RESULT_AVAILABLE = 0x8867,
    GL_R32UI = 0x8236,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_RENDERBUFFER = 0x8D41,
    GL_RENDERBUFFER_BINDING = 0x8CA7,
    GL_REPLACE = 0x1E01,
    GL_RGBA32I = 0x8D82,
    GL_SAMPLER_BINDING = 0x8919,
    GL_SAMPLES_PASSED = 0x8914,
    GL_SCISSOR_TEST = 0x0C11,
    GL_STATIC_DRAW = 0x88E4,
    GL_STENCIL = 0x1802,
    GL_STENCIL_ATTACHMENT = 0x8D20,
    GL_STENCIL_BACK_FAIL = 0x8801,
    GL_STENCIL_BACK_FUNC = 0x8800,
    GL_STENCIL_BACK_PASS_DEPTH_FAIL = 0x8802,
    GL_STENCIL_BACK_PASS_DEPTH_PASS = 0x8803,
    GL_STENCIL_BACK_REF = 0x8CA3,
    GL_STENCIL_BACK_VALUE_MASK = 0x8CA4,
    GL_STENCIL_BACK_WRITEMASK = 0x8CA5,
    GL_STENCIL_FAIL = 0x0B94,
    GL_STENCIL_FUNC = 0x0B92,
    GL_STENCIL_INDEX = 0x1901,
    GL_STENCIL_PASS_DEPTH_FAIL = 0x0B95,
    GL_STENCIL_PASS_DEPTH_PASS = 0x0B96,
    GL_STENCIL_REF = 0x0B97,
    GL_STENCIL_TEST = 0x0B90,
    GL_STENCIL_VALUE_MASK = 0x0B93,
    GL_STENCIL_WRITEMASK = 0x0B98,
    GL_STREAM_DRAW = 0x88E0,
    GL_TEXTURE0 = 0x84C0,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_BUFFER = 0x8C2C,
    GL_TEXTURE_BORDER_COLOR = 0x1004,
    GL_TEXTURE_BUFFER = 0x8C2A,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_SWIZZLE_A = 0x8E45,
    GL_TRIANGLE_STRIP = 0x0005,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_VERSION = 0x1F02,
    GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_VIEWPORT = 0x0BA2,
};

#endif
