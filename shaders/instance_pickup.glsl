// Reads and animates a pickup from the columns of its pool.
// u_instance_table holds the sprite and the width of each kind of loot.

const float PICKUP_BOUNCE_TICKS = 18.0, PICKUP_BOUNCE_HEIGHT = 20.0;
const float PICKUP_BLINK_TICKS = 120.0;     // A pickup blinks or fades for this long before it expires.

uniform int u_pickup_tick;
uniform float u_pickup_tick_fraction;
uniform bool u_pickup_fades;                // True for reduced flashing.

// The order of PickupLayer.draw.
const int COLUMN_X = 0, COLUMN_Y = 1, COLUMN_STEP_X = 2, COLUMN_STEP_Y = 3, COLUMN_LOOT = 4, COLUMN_VALUE = 5,
    COLUMN_SPAWN_TICK = 6, COLUMN_EXPIRY_TICK = 7;

void main() {
    int row = gl_InstanceID;
    ivec4 appearance = fetch_data_texel(u_instance_table, fetch_column_int(COLUMN_LOOT, row));
    float age = float(u_pickup_tick - fetch_column_int(COLUMN_SPAWN_TICK, row)) + u_pickup_tick_fraction;
    int remaining_ticks = fetch_column_int(COLUMN_EXPIRY_TICK, row) - u_pickup_tick;
    float expiry_progress = clamp(1.0 - float(remaining_ticks) / PICKUP_BLINK_TICKS, 0.0, 1.0);
    bool is_hidden = !u_pickup_fades && expiry_progress > 0.0 && (remaining_ticks & 15) >= 11;

    float value_scale = 1.0 + 0.1 * log2(clamp(float(fetch_column_int(COLUMN_VALUE, row)), 1.0, 64.0));
    float bounce_progress = clamp(age / PICKUP_BOUNCE_TICKS, 0.0, 1.0);
    float lift = 4.0 * PICKUP_BOUNCE_HEIGHT * bounce_progress * (1.0 - bounce_progress) + 2.0 * sin(age * 0.09);
    set_sprite_inputs(
        vec4(fetch_column_float(COLUMN_X, row), fetch_column_float(COLUMN_Y, row),
             fetch_column_float(COLUMN_STEP_X, row), fetch_column_float(COLUMN_STEP_Y, row)),
        vec4(appearance.x, is_hidden ? 0.0 : float(appearance.y) * value_scale, lift, 0.0),
        vec4(0.0, u_pickup_fades ? 0.8 * expiry_progress : 0.0, 0.0, 0.0),
        vec2(0.0),
        vec4(0.0));
    transform_sprite();
}
