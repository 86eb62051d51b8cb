// Reads a sprite from a packed SpriteBatch.

in vec4 in_batch_motion, in_batch_shape, in_batch_pose;
in vec2 in_batch_shading;
in vec4 in_batch_tint;

void main() {
    set_sprite_inputs(in_batch_motion, in_batch_shape, in_batch_pose, in_batch_shading, in_batch_tint);
    transform_sprite();
}
