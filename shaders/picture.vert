#version 330 core

uniform mat4 u_camera;
uniform vec4 u_box;             // Left, top, width, height.

in vec2 in_corner;

out vec2 v_corner, v_place;

void main() {
    v_corner = in_corner;
    v_place = u_box.xy + u_box.zw * in_corner;
    gl_Position = u_camera * vec4(v_place, 0.0, 1.0);
}
