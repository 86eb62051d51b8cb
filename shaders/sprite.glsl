// Samples and tints a sprite.

const float SHARPEN = -0.4;     // LOD bias. Negative selects a larger mipmap.

uniform sampler2D u_atlas;

in vec2 v_point;
flat in vec4 v_colour;          // Premultiplied. An alpha of 0 blends additively.
flat in vec4 v_wash;            // Premultiplied overlay colour. Dark outlines are excluded.

vec4 sprite_texel() {
#ifdef ROUGH
    return texture(u_atlas, v_point);   // No bias: low quality does not filter, so a larger mipmap would alias.
#else
    return texture(u_atlas, v_point, SHARPEN);
#endif
}

vec4 coloured(vec4 texel) {
    // Exclude dark outlines so that overlapping sprites stay distinct during a hit flash.
    vec4 overlay = v_wash * clamp((texel.r + texel.g + texel.b) * 2.5 - 0.7, 0.0, 1.0);
    return vec4(texel.rgb * (1.0 - overlay.a) + overlay.rgb * texel.a, texel.a) * v_colour;
}
