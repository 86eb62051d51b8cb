#version 330 core

#include "box.glsl"
#include "eyesight.glsl"

uniform sampler2D u_atlas, u_text;

in vec2 v_point;

out vec4 f_colour;

vec4 shade_sprite(float desaturation) {
    vec4 texel = texture(u_atlas, v_point, -0.3);
    return vec4(mix(texel.rgb, vec3(dot(texel.rgb, vec3(0.3, 0.5, 0.2))), desaturation), texel.a) * v_fill;
}

vec4 shade_text() {
    vec2 coverage = textureLod(u_text, v_point, 0.0).rg;
#ifdef CONTRAST
    vec3 contrast_colour = clamp((v_fill.rgb - 0.3 * v_fill.a) * 2.2, 0.0, v_fill.a);
    return vec4(contrast_colour, v_fill.a) * coverage.r + v_line * coverage.g * (1.0 - coverage.r);
#endif
    return v_fill * coverage.r + v_line * coverage.g * (1.0 - coverage.r);
}

void main() {
    if (v_shape.x == 0.0) f_colour = box(v_shape.z, v_shape.w);
    else if (v_shape.x == 1.0) f_colour = shade_sprite(v_shape.z);
    else f_colour = shade_text();
    f_colour = for_the_eye(f_colour);
}
