"""The shaders that draw a quad: a part of a sprite. csrc/gpu/quad.h describes a quad's layout.

A texel is chosen with the same integer arithmetic as on the CPU, so the choice does not depend on
the driver's floating-point rounding, or on where the quad lies in the stencil buffer.
"""

from pixcol._core import QUAD_LOW_BITS, SAMPLE_BITS, STENCIL_SIDE

_HEADER = f"""
#version 330 core
const float stencil_side = {STENCIL_SIDE}.0;
const int low_bits = {QUAD_LOW_BITS}, fraction_bits = {SAMPLE_BITS};
"""

VERTEX = (
    _HEADER
    + """
layout(location = 0) in float number;  // of the vertex; a quad has four
uniform isamplerBuffer quads;
out vec2 pixel;  // from the quad's corner
flat out ivec2 source;
flat out ivec4 start, across, down, region;

ivec2 unpack(int point) { return ivec2(point & 0xffff, point >> 16); }

void main() {
    // A draw call's first vertex selects a quad, and each further instance takes the next one.
    int vertex = int(number), first = 5 * ((vertex >> 2) + gl_InstanceID);
    ivec4 head = texelFetch(quads, first);
    source = head.zw;
    start = texelFetch(quads, first + 1);
    across = texelFetch(quads, first + 2);
    down = texelFetch(quads, first + 3);
    region = texelFetch(quads, first + 4);
    pixel = vec2(unpack(head.y) * (ivec2(vertex, vertex >> 1) & 1));
    gl_Position = vec4((vec2(unpack(head.x)) + pixel) * (2.0 / stencil_side) - 1.0, 0.0, 1.0);
}
"""
)

# A fragment shader is this, followed by a definition of is_solid.
_FRAGMENT = (
    _HEADER
    + """
in vec2 pixel;
flat in ivec2 source;
flat in ivec4 start, across, down, region;
out vec4 color;

bool is_solid(ivec2 texel);

void main() {
    ivec4 parts = start + int(pixel.x) * across + int(pixel.y) * down;
    ivec2 texel = (parts.xy + (parts.zw >> low_bits)) >> (fraction_bits - low_bits);
    if (any(lessThan(texel, region.xy)) || any(greaterThanEqual(texel, region.zw)))
        discard;
    if (!is_solid(texel))
        discard;
    color = vec4(1.0);
}
"""
)

MASK_FRAGMENT = (
    _FRAGMENT
    + """
uniform usamplerBuffer sprite;  // the atlas

bool is_solid(ivec2 texel) {
    int word = source.x + (texel.x >> 6) * source.y + texel.y;
    uint bits = texelFetch(sprite, 2 * word + ((texel.x >> 5) & 1)).r;
    return ((bits >> (texel.x & 31)) & 1u) != 0u;
}
"""
)

TEXTURE_FRAGMENT = (
    _FRAGMENT
    + """
uniform sampler2D sprite;
uniform int alpha_channel;

bool is_solid(ivec2 texel) {
    vec4 value = texelFetch(sprite, texel, 0);
    float alpha = alpha_channel == 3 ? value.a : alpha_channel == 1 ? value.g : value.r;
    return alpha > intBitsToFloat(source.x);
}
"""
)
