#version 330 core

uniform mat4 u_camera;
uniform float u_pixel;          // The size of a screen pixel, in canvas units.

in vec2 in_corner;
in vec4 in_place;               // Centre and half size.
in vec4 in_shape;               // Kind (box, sprite, text), angle, corner radius or desaturation, stroke width.
in vec4 in_frame;               // Texture coordinates in the atlas or text page, or the sub-rectangle of a box.
in vec4 in_fill, in_line;

out vec2 v_local, v_point;
flat out vec2 v_half;
flat out vec4 v_shape, v_fill, v_line;

void main() {
    v_point = mix(in_frame.xy, in_frame.zw, in_corner);
    // Boxes are padded by one pixel for antialiasing.
    v_local = in_shape.x == 0.0 ? (v_point * 2.0 - 1.0) * (in_place.zw + u_pixel) : (in_corner * 2.0 - 1.0) * in_place.zw;
    float cosine = cos(in_shape.y), sine = sin(in_shape.y);
    gl_Position = u_camera * vec4(in_place.xy + mat2(cosine, sine, -sine, cosine) * v_local, 0.0, 1.0);

    v_half = in_place.zw;
    v_shape = in_shape;
    v_fill = vec4(in_fill.rgb, 1.0) * in_fill.a;
    v_line = vec4(in_line.rgb, 1.0) * in_line.a;
}
