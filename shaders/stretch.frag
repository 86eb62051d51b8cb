#version 330 core

// Upscales a scene rendered at reduced resolution. ground.vert has already applied the overlay.

uniform sampler2D u_picture;

in vec2 v_point;

out vec4 f_colour;

void main() {
    f_colour = vec4(textureLod(u_picture, v_point, 0.0).rgb, 1.0);
}
