#version 330 core
#include "atlas.glsl"

const float DRAG = 6.0;         // Per second.
const float FADE_START = 0.6;   // Fraction of the lifetime at which the fade-out starts.

uniform mat4 u_camera;
uniform float u_time;

in vec2 in_corner;
in vec4 in_motion;              // Initial position and velocity.
in vec4 in_life;                // Spawn time, lifetime in seconds, initial size, final size.
in vec4 in_pose;                // Angle, angular velocity, upward speed, horizontal offset in sizes (for digits).
in vec4 in_look;                // Sprite index, opacity, 1 for additive blending, fixed length (for beams).
in vec4 in_colour;              // From 0 to 255.

out vec2 v_point;
flat out vec4 v_colour;
flat out vec4 v_wash;

void main() {
    int sprite = int(in_look.x);
    float age = max(u_time - in_life.x, 0.0);
    float life_fraction = min(age / in_life.y, 1.0);
    float eased_fraction = 1.0 - (1.0 - life_fraction) * (1.0 - life_fraction);
    float size = life_fraction < 1.0 ? mix(in_life.z, in_life.w, eased_fraction) : 0.0;
    float angle = in_pose.x + in_pose.y * age;

    vec2 centre = in_motion.xy + in_motion.zw * (1.0 - exp(-DRAG * age)) / DRAG - vec2(0.0, in_pose.z * age);
    vec2 vertex_offset = (local_point(sprite, in_corner) + vec2(in_pose.w, 0.0)) * vec2(in_look.w > 0.0 ? in_look.w : size, size);
    gl_Position = u_camera * vec4(centre + turned(vertex_offset, vec2(cos(angle), sin(angle))), 0.0, 1.0);

    v_point = atlas_point(sprite, in_corner);
    v_colour = vec4(in_colour.rgb / 255.0, 1.0 - in_look.z) * in_look.y * (1.0 - smoothstep(FADE_START, 1.0, life_fraction));
    v_wash = vec4(0.0);
}
