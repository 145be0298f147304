/* Fills the table of OpenGL functions. See gl.h. */
#include "gpu/gl.h"

const char *pc_gl_load(pc_gl *gl, pc_gl_loader load, void *context)
{
#define LOAD(result, name, ...)                                                     \
    if (!(gl->name = (result(PC_GL_CALL *)(__VA_ARGS__))load(context, "gl" #name))) \
        return "gl" #name;
    PC_GL_FUNCTIONS(LOAD)
    gl->CGLGetCurrentContext = (void *(*)(void))load(context, "CGLGetCurrentContext");
    return NULL;
}

bool pc_gl_has_context(const pc_gl *gl)
{
    /* With no context, every GL function crashes on macOS. Elsewhere this one returns NULL. */
    return gl->CGLGetCurrentContext ? gl->CGLGetCurrentContext() != NULL
                                    : gl->GetString(GL_VERSION) != NULL;
}
