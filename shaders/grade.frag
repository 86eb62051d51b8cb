#version 330 core

#include "look.glsl"

const float CONTRAST_PIVOT = 0.35;  // The grey level that u_contrast leaves unchanged.
const float WOBBLE_FREQUENCY = 26.0;
const float WOBBLE_SPEED = 2.4;

uniform sampler2D u_picture, u_bloom;
uniform vec2 u_size;
uniform float u_time, u_glow, u_saturation, u_contrast;
uniform float u_aberration, u_wobble;   // In pixels at a screen height of 720.

in vec2 v_point;

out vec4 f_colour;

void main() {
    vec2 pixel_size = vec2(u_size.y / u_size.x, 1.0) / 720.0;
    vec2 uv = v_point + u_wobble * pixel_size * sin(v_point.yx * WOBBLE_FREQUENCY + u_time * WOBBLE_SPEED);
    vec3 colour = textureLod(u_picture, uv, 0.0).rgb;
    if (u_aberration > 0.0) {
        vec2 aberration_offset = (uv * 2.0 - 1.0) * u_aberration * pixel_size;
        colour.rb = vec2(textureLod(u_picture, uv + aberration_offset, 0.0).r,
                         textureLod(u_picture, uv - aberration_offset, 0.0).b);
    }
    if (u_glow > 0.0) colour += (1.0 - colour) * u_glow * textureLod(u_bloom, uv, 0.0).rgb;
    colour = mix(vec3(dot(colour, vec3(0.3, 0.59, 0.11))), colour, u_saturation);
    colour = (colour - CONTRAST_PIVOT) * u_contrast + CONTRAST_PIVOT;
    vec4 overlay = veil(v_point);
    f_colour = vec4(colour * (1.0 - overlay.a) + overlay.rgb, 1.0);
}
