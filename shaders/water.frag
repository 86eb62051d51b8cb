#version 330 core

#include "eyesight.glsl"

const float SHORE_THRESHOLD = 0.42;  // Minimum wetness that is drawn as water.
const float SHORE_DISTORTION = 0.07;
const float RIPPLE_SPEED = 0.25;
const vec3 BANK_COLOUR = vec3(0.07, 0.06, 0.05);

uniform vec3 u_water;
uniform float u_time;

in vec2 v_corner, v_place;
flat in vec4 v_values;

out vec4 f_colour;

// A polynomial approximation of a sinusoid with period 1.
float approximate_sine(float x) {
    float triangle_wave = abs(fract(x) * 2.0 - 1.0);
    return triangle_wave * triangle_wave * (6.0 - 4.0 * triangle_wave) - 1.0;
}

void main() {
    vec2 edge_values = mix(v_values.xy, v_values.zw, v_corner.y);
    float wetness = mix(edge_values.x, edge_values.y, v_corner.x);
    float distortion = approximate_sine(v_place.x / 150.0 + 0.3 * approximate_sine(v_place.y / 170.0));
    wetness += SHORE_DISTORTION * distortion * approximate_sine(v_place.y / 130.0 + 0.2);

    float bank_mask = smoothstep(SHORE_THRESHOLD - 0.15, SHORE_THRESHOLD - 0.12, wetness);
    float water_mask = smoothstep(SHORE_THRESHOLD - 0.015, SHORE_THRESHOLD + 0.015, wetness);
    float foam_mask = 1.0 - smoothstep(0.05, 0.08, wetness - SHORE_THRESHOLD - 0.02 * approximate_sine(u_time * 0.3 + distortion));
    float ripple = approximate_sine(v_place.y / 34.0 + 0.16 * approximate_sine(v_place.x / 46.0 + u_time * RIPPLE_SPEED));
    float highlight_mask = smoothstep(1.72, 1.8, ripple + approximate_sine(v_place.x / 120.0 + v_place.y / 83.0 - u_time * 0.1));
    vec3 colour = u_water * (1.2 - 0.3 * smoothstep(0.68, 0.72, wetness) + 0.55 * max(foam_mask, highlight_mask));
    f_colour = for_the_eye(mix(vec4(BANK_COLOUR, 1.0) * 0.5 * bank_mask, vec4(colour, 1.0), water_mask));
}
