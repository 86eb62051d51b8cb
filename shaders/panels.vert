#version 330 core

uniform mat4 u_camera;

in vec2 in_place, in_point;
in vec4 in_colour;

out vec2 v_point;
out vec4 v_colour;

void main() {
    gl_Position = u_camera * vec4(in_place, 0.0, 1.0);
    v_point = in_point;
    v_colour = vec4(in_colour.rgb, 1.0) * in_colour.a;
}
