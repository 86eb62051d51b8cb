#version 330 core

// canvas.frag specialised for boxes. A software renderer executes every branch, taken or not.

#include "box.glsl"
#include "eyesight.glsl"

out vec4 f_colour;

void main() {
    f_colour = for_the_eye(box(v_shape.z, v_shape.w));
}
