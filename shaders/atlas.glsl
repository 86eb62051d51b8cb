// Sprite lookup in the atlas.
uniform sampler2D u_frames;

// Returns the atlas texture coordinates of `corner`, whose components are 0 or 1.
vec2 atlas_point(int sprite, vec2 corner) {
    vec4 frame = texelFetch(u_frames, ivec2(0, sprite), 0);
    return mix(frame.xy, frame.zw, corner);
}

// Returns the offset of `corner` from the centre of a sprite of width 1. Quads exclude transparent margins.
vec2 local_point(int sprite, vec2 corner) {
    vec4 quad = texelFetch(u_frames, ivec2(1, sprite), 0);
    return mix(quad.xy, quad.zw, corner);
}

vec2 turned(vec2 point, vec2 heading) {
    return vec2(point.x * heading.x - point.y * heading.y, point.x * heading.y + point.y * heading.x);
}
