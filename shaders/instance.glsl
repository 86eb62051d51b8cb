// Shared by the instance_*.glsl files, which are appended to sprite.vert. There, the instance attributes
// of sprite.vert are global variables, and its main function is named transform_sprite.

const int DATA_TEXTURE_SHIFT = 12;  // The base 2 logarithm of DATA_TEXTURE_WIDTH in data_texture.py.

uniform isampler2D u_instance_columns;  // A pool's columns, one after another.
uniform isampler2D u_instance_table;    // A LookupTable.
uniform int u_instance_row_count;

ivec4 fetch_data_texel(isampler2D data_texture, int index) {
    return texelFetch(data_texture, ivec2(index & ((1 << DATA_TEXTURE_SHIFT) - 1), index >> DATA_TEXTURE_SHIFT), 0);
}

int fetch_column_word(int index) {
    return fetch_data_texel(u_instance_columns, index).x;
}

int fetch_column_int(int column, int row) {
    return fetch_column_word(column * u_instance_row_count + row);
}

float fetch_column_float(int column, int row) {
    return intBitsToFloat(fetch_column_int(column, row));
}

vec4 unpack_instance_colour(int packed_colour) {
    return vec4((ivec4(packed_colour) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;
}

// Sets the inputs of sprite.vert. The arguments follow the field order of SpriteBatch.
void set_sprite_inputs(vec4 motion, vec4 shape, vec4 pose, vec2 shading, vec4 tint) {
    in_x = motion.x;
    in_y = motion.y;
    in_step_x = motion.z;
    in_step_y = motion.w;
    in_sprite = int(shape.x);
    in_size = shape.y;
    in_lift = shape.z;
    in_angle = shape.w;
    in_flat = pose.x;
    in_fade = pose.y;
    in_gait = pose.z;
    in_phase = pose.w;
    in_flash = shading.x;
    in_paint = shading.y;
    in_tint = tint;
}
