#version 330 core

const float THRESHOLD = 0.72;       // Minimum brightness that contributes to bloom.
const float TAP_SPACING = 1.5;      // In texels of the downsampled texture.

uniform sampler2D u_picture;
uniform vec2 u_way;                 // One texel of the downsampled texture along the blur axis.
uniform bool u_first;

in vec2 v_point;

out vec4 f_colour;

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = -3; tap <= 3; tap++) {
        vec3 colour = textureLod(u_picture, v_point + u_way * TAP_SPACING * float(tap), 0.0).rgb;
        if (u_first) colour *= smoothstep(THRESHOLD, 1.0, max(colour.r, max(colour.g, colour.b)));
        sum += colour * float(4 - abs(tap)) / 16.0;
    }
    f_colour = vec4(sum, 1.0);
}
