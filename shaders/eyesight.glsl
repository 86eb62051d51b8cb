// Daltonisation: shifts the colour error of a colour vision deficiency into the green and blue channels.
// The simulation matrix SEEN follows Machado, Oliveira and Fernandes (2009), at full severity.

#if defined(PROTANOPIA)
const mat3 SEEN = mat3(0.152, 0.115, -0.004, 1.053, 0.786, -0.048, -0.205, 0.099, 1.052);
#elif defined(DEUTERANOPIA)
const mat3 SEEN = mat3(0.367, 0.280, -0.012, 0.861, 0.673, 0.043, -0.228, 0.047, 0.969);
#endif

vec4 for_the_eye(vec4 colour) {
#if defined(PROTANOPIA) || defined(DEUTERANOPIA)
    vec3 colour_error = colour.rgb - SEEN * colour.rgb;
    colour.gb = max(colour.gb + colour_error.gb + 0.7 * colour_error.r, 0.0);
#endif
    return colour;
}
