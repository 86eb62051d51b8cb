#version 330 core

// The studio's panels.

uniform sampler2D u_picture;
uniform bool u_premultiplied;   // True for the atlas, false for the panels' font texture.

in vec2 v_point;
in vec4 v_colour;

out vec4 f_colour;

void main() {
    vec4 texel = texture(u_picture, v_point);
    f_colour = v_colour * vec4(texel.rgb * (u_premultiplied ? 1.0 : texel.a), texel.a);
}
