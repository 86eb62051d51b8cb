#version 330 core

#include "eyesight.glsl"

const float TEXTURE_SIZE = 1024.0;

uniform sampler2D u_picture;

in vec2 v_place;
in vec3 v_light, v_veil;        // From ground.vert.

out vec4 f_colour;

void main() {
    // Sample only once: each sample costs milliseconds per frame on a software renderer.
    vec3 ground = textureLod(u_picture, v_place / TEXTURE_SIZE, 0.0).rgb;
#ifdef CONTRAST
    ground = vec3(0.3 * ground.g);
#endif
    ground = ground * v_light + v_veil;
    f_colour = for_the_eye(vec4(ground, 1.0));
}
