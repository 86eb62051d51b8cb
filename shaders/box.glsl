// A rounded rectangle with an inner stroke.

uniform float u_pixel;

in vec2 v_local;
flat in vec2 v_half;
flat in vec4 v_shape, v_fill, v_line;

float covered(float distance_outside) {
    return clamp(0.5 - distance_outside / u_pixel, 0.0, 1.0);
}

vec4 box(float radius, float line_width) {
    vec2 edge_offset = abs(v_local) - v_half + radius;
    float signed_distance = length(max(edge_offset, 0.0)) + min(max(edge_offset.x, edge_offset.y), 0.0) - radius;
    float outer_coverage = covered(signed_distance), inner_coverage = covered(signed_distance + line_width);
    return v_fill * inner_coverage + v_line * (outer_coverage - inner_coverage);
}
