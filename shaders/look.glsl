// The full-screen overlay of a look: tint, vignette and flash. data/looks.json sets the uniforms.

const float VIGNETTE_FROM = 0.25;   // Squared distance from the screen centre; an edge's midpoint is at 1.
const float VIGNETTE_TO = 1.9;

uniform vec4 u_tint, u_vignette;    // Premultiplied.
uniform float u_flash;

vec4 veil(vec2 point) {
    vec2 centre_offset = point * 2.0 - 1.0;
    vec4 vignette = u_vignette * smoothstep(VIGNETTE_FROM, VIGNETTE_TO, dot(centre_offset, centre_offset));
    return mix(vignette + u_tint * (1.0 - vignette.a), vec4(1.0), u_flash);
}
