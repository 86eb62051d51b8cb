#version 330 core

in vec2 in_corner;

out vec2 v_point;

void main() {
    v_point = in_corner;
    gl_Position = vec4(in_corner * 2.0 - 1.0, 0.0, 1.0);
}
