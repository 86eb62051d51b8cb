#version 330 core

uniform sampler2D u_picture;

in vec2 v_corner;

out vec4 f_colour;

void main() {
    // Clamp the coordinates so that filtering does not sample the opposite edge.
    f_colour = textureLod(u_picture, clamp(v_corner, 0.001, 0.999), 0.0);
}
