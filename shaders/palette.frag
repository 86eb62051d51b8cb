#version 330 core

// sprite.frag with a palette swap to shades of u_palette. Skin tones, whites and outlines are unchanged.

#include "sprite.glsl"
#include "eyesight.glsl"

const float BRIGHTNESS = 1.25;

uniform vec3 u_palette;

flat in float v_swap;

out vec4 f_colour;

void main() {
    vec4 texel = sprite_texel();
    float max_channel = max(texel.r, max(texel.g, texel.b)), min_channel = min(texel.r, min(texel.g, texel.b));
    float skin_mask = smoothstep(0.0, 0.06, min(texel.r - texel.g, texel.g - texel.b + 0.04));
    float swap_weight = v_swap * (1.0 - skin_mask) * smoothstep(0.08, 0.18, max_channel - min_channel);
    texel.rgb = mix(texel.rgb, min(u_palette * max_channel * BRIGHTNESS, texel.a), swap_weight);
    f_colour = for_the_eye(coloured(texel));
}
