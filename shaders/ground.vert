#version 330 core

// Per-vertex ground lighting on a grid. On a software renderer it is 3 ms faster than per-pixel lighting.

#include "look.glsl"

const float VIGNETTE_STRENGTH = 0.2;
const float TINT_STRENGTH = 0.16;  // Blend weight of the region's light colour.
const float LAMP_RADIUS = 420.0;
const vec3 LAMP_COLOUR = vec3(0.42, 0.26, 0.12);
const float OUTSIDE_DARKNESS = 0.5;

uniform mat4 u_camera;
uniform vec4 u_box;             // Left, top, width, height.
uniform int u_cells;            // Grid cell count per axis.
uniform vec2 u_arena;           // Arena width and height.
uniform vec3 u_light;           // The region's light colour.
uniform vec2 u_lamp;            // The hero's position.

in vec2 in_corner;

out vec2 v_place;
out vec3 v_light, v_veil;

void main() {
    vec2 corner = (vec2(gl_InstanceID % u_cells, gl_InstanceID / u_cells) + in_corner) / float(u_cells);
    v_place = u_box.xy + u_box.zw * corner;
    gl_Position = u_camera * vec4(v_place, 0.0, 1.0);

    vec2 lamp_offset = (v_place - u_lamp) / LAMP_RADIUS, centre_offset = corner * 2.0 - 1.0;
    float attenuation = max(1.0 - dot(lamp_offset, lamp_offset), 0.0);
    vec2 edge_offset = max(-v_place, v_place - u_arena);
    float outside_fraction = clamp((max(edge_offset.x, edge_offset.y) + 50.0) / 120.0, 0.0, 1.0);
    v_light = mix(vec3(1.0), u_light * 3.0 / (u_light.r + u_light.g + u_light.b + 0.01), TINT_STRENGTH);
    v_light *= (1.0 + LAMP_COLOUR * attenuation * attenuation) * (1.0 - VIGNETTE_STRENGTH * dot(centre_offset, centre_offset));

    // Without post-processing, the overlay of look.glsl applies only to the ground.
    vec4 overlay = veil(corner);
    v_light *= (1.0 - OUTSIDE_DARKNESS * outside_fraction) * (1.0 - overlay.a);
    v_veil = overlay.rgb;
}
