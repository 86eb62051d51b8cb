#version 330 core

uniform mat4 u_camera;
uniform float u_side;

in vec2 in_corner;
in vec2 in_place;               // The top left corner.
in vec4 in_values;              // At the top left, top right, bottom left and bottom right.

out vec2 v_corner, v_place;
flat out vec4 v_values;

void main() {
    v_corner = in_corner;
    v_place = in_place + in_corner * u_side;
    v_values = in_values;
    gl_Position = u_camera * vec4(v_place, 0.0, 1.0);
}
