#version 330 core

#include "sprite.glsl"
#include "eyesight.glsl"

out vec4 f_colour;

void main() {
    f_colour = for_the_eye(coloured(sprite_texel()));
}
