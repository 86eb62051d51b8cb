// Reads a sprite from the columns of a pool of shots.
// u_instance_table holds the sprite, the packed colour and the sampling threshold of each kind.

uniform vec2 u_shot_size;               // The width per unit of radius, and a constant to add to it.

in float in_shot_x, in_shot_y, in_shot_vx, in_shot_vy;
in int in_shot_kind;
in float in_shot_radius;                // Unbound for hostile shots.
in uint in_shot_id;                     // Unbound unless some threshold is strictly between 0 and 65536.

void main() {
    ivec4 appearance = fetch_data_texel(u_instance_table, in_shot_kind);
    // hash_to_fraction of core/arrays.py, in 16-bit fixed point.
    if (int((in_shot_id * 0x9E3779EAu) >> 16) >= appearance.z) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    set_sprite_inputs(
        vec4(in_shot_x, in_shot_y, in_shot_vx, in_shot_vy),
        vec4(appearance.x, in_shot_radius * u_shot_size.x + u_shot_size.y, 0.0, 0.0),
        vec4(0.0),
        vec2(0.0),
        vec4(unpack_instance_colour(appearance.y).rgb, 0.0));
    transform_sprite();
}
