#version 330 core
#include "atlas.glsl"

const float STRIDES_PER_SECOND = 2.2;
const float PIVOT_Y = 0.42;     // Pivot of squash and shear, in sizes below the centre.
const float SHEAR = 0.045;      // Per pixel of horizontal displacement in a tick.
const float SQUASH_AMPLITUDE = 0.06, BOB_AMPLITUDE = 0.05;  // At an in_gait of 1.
const float HIT_SQUASH = 0.22;
const float TAU = 6.2831853;

uniform mat4 u_camera;
uniform float u_time, u_blend, u_drop;
uniform bool u_turn, u_additive;
uniform int u_stand_in;
uniform vec2 u_stretch;
uniform vec4 u_colour;

in vec2 in_corner;
in float in_x, in_y;            // Position at the latest tick.
in float in_step_x, in_step_y;
in int in_sprite;
in float in_size;               // Width. Negative mirrors horizontally.
in float in_lift;               // Height above the ground.
in float in_angle;              // Clockwise, in radians.
in float in_flat;               // Fraction by which the height shrinks. Negative stretches.
in float in_fade;               // Transparency: 1 is invisible.
in float in_gait;               // Amplitude of the walk animation: squash, bob and shear.
in float in_phase;              // Phase offset of the walk animation, in cycles.
in float in_flash;              // Hit flash intensity, from 0 to 1.
in float in_paint;              // 1 enables the palette swap in palette.frag. 2 multiplies by in_tint.
in vec4 in_tint;                // Overlay colour; alpha is its blend weight.

out vec2 v_point;
flat out vec4 v_colour;
flat out vec4 v_wash;
flat out float v_swap;

void main() {
    bool is_sprite_overridden = u_stand_in >= 0;
    int sprite = is_sprite_overridden ? u_stand_in : in_sprite;
    vec2 last_step = vec2(in_step_x, in_step_y);
    float size = abs(in_size);

    vec2 vertex_offset = local_point(sprite, in_corner) * u_stretch;
    vertex_offset *= vec2(sign(in_size), is_sprite_overridden ? 1.0 : 1.0 - in_flat);
    float gait = is_sprite_overridden ? 0.0 : in_gait, angle = is_sprite_overridden ? 0.0 : in_angle;
    float stride = sin((u_time * STRIDES_PER_SECOND + in_phase) * TAU);
    if (gait > 0.0) {
        float squash = SQUASH_AMPLITUDE * gait * stride + HIT_SQUASH * in_flash;
        vertex_offset.y -= PIVOT_Y;
        vertex_offset *= vec2(1.0 + squash, 1.0 - squash);
        vertex_offset.x -= vertex_offset.y * clamp(last_step.x * SHEAR, -0.25, 0.25);
        vertex_offset.y += PIVOT_Y;
    }
    vertex_offset = turned(vertex_offset, vec2(cos(angle), sin(angle)));
    if (u_turn) vertex_offset = turned(vertex_offset, normalize(last_step + vec2(1e-6, 0.0)));
    vertex_offset.y += u_drop - BOB_AMPLITUDE * gait * (0.5 - 0.5 * stride);

    vec2 centre = vec2(in_x, in_y - (is_sprite_overridden ? 0.0 : in_lift)) - last_step * (1.0 - u_blend);
    gl_Position = u_camera * vec4(centre + vertex_offset * size, 0.0, 1.0);

    bool is_tint_multiplied = is_sprite_overridden || in_paint == 2.0;
    v_swap = float(in_paint == 1.0);
    v_point = atlas_point(sprite, in_corner);
    v_colour = vec4(u_colour.rgb * (is_tint_multiplied ? in_tint.rgb : vec3(1.0)), u_additive ? 0.0 : 1.0);
    v_colour *= u_colour.a * (1.0 - in_fade);
    float flash = in_flash * 0.85;
    v_wash = is_tint_multiplied ? vec4(0.0) : mix(vec4(in_tint.rgb, 1.0) * in_tint.a, vec4(1.0), flash);
}
