// Reads and poses an enemy from the columns of its pool, or reads a sprite that is sorted with the enemies.
// u_instance_table holds the sprite by kind, and the tint by the status mask's bit length.
// In u_instance_columns, the packed upright sprites follow the last column.

const float ENEMY_FLASH_TICKS = 7.0;
const float ENEMY_FULL_FLASH_SIZE = 48.0;   // The flash weakens above this size, or a constantly hit enemy would stay white.
const float ENEMY_FULL_GAIT_SIZE = 60.0;
const float ENEMY_LARGE_SIZE = 90.0;        // Larger enemies are hit constantly, so their tints are weakened.
const float ENEMY_WINDUP_SQUASH = 0.16;
const float ENEMY_STAGGER_ANGLE = 0.4;
const float ENEMY_WARD_SCALE = 1.18;
const vec4 ENEMY_WINDUP_TINT = vec4(1.0, 0.2314, 0.1882, 0.451);
const vec4 ENEMY_WARD_TINT = vec4(0.6118, 0.9529, 0.9804, 1.0);

// The values of AttackState.
const int ATTACK_WAITING = 0, ATTACK_WINDING_UP = 1, ATTACK_ROARING = 4, ATTACK_STAGGERED = 5, ATTACK_LAUNCHED = 6;
// The order of EnemyLayer.update. The status mask has two words per row, and comes first.
const int COLUMN_X = 2, COLUMN_Y = 3, COLUMN_STEP_X = 4, COLUMN_STEP_Y = 5, COLUMN_KIND = 6, COLUMN_ID = 7,
    COLUMN_LAST_HIT_TICK = 8, COLUMN_SPEED_MULTIPLIER = 9, COLUMN_ATTACK_STATE = 10, COLUMN_HEADING_X = 11,
    COLUMN_SIZE = 12, COLUMN_LIFT = 13, COLUMN_PROGRESS = 14, COLUMN_TINT = 15, COLUMN_SQUASH = 16, COLUMN_COUNT = 17;
const int SPRITE_RECORD_WORDS = 15;

uniform int u_enemy_ward_sprite;
uniform float u_enemy_tick, u_enemy_hero_x, u_enemy_flash_multiplier;

// An enemy's row, its bitwise complement for that enemy's ward, or u_instance_row_count plus an upright sprite's index.
in int in_enemy_index;

int get_word_bit_length(int word) {
    // Clearing the bit below the highest keeps the conversion from rounding up to a power of two.
    return max((floatBitsToInt(float(uint(word) & ~(uint(word) >> 1))) >> 23) - 126, 0);
}

vec4 fetch_status_tint(int row) {
    int high_word = fetch_column_word(2 * row + 1);
    int bit_length = high_word != 0 ? 32 + get_word_bit_length(high_word) : get_word_bit_length(fetch_column_word(2 * row));
    return unpack_instance_colour(fetch_data_texel(u_instance_table, bit_length).y);
}

void load_enemy_sprite(int row, bool is_ward) {
    vec4 motion = vec4(fetch_column_float(COLUMN_X, row), fetch_column_float(COLUMN_Y, row),
                       fetch_column_float(COLUMN_STEP_X, row), fetch_column_float(COLUMN_STEP_Y, row));
    float size = fetch_column_float(COLUMN_SIZE, row), lift = fetch_column_float(COLUMN_LIFT, row);
    float phase = float(fetch_column_int(COLUMN_ID, row) & 63) * 0.381;
    float hit_age = u_enemy_tick - 1.0 - float(fetch_column_int(COLUMN_LAST_HIT_TICK, row));
    float flash = clamp(1.0 - hit_age / ENEMY_FLASH_TICKS, 0.0, 1.0) * min(ENEMY_FULL_FLASH_SIZE / size, 1.0);
    flash *= u_enemy_flash_multiplier * (size > ENEMY_LARGE_SIZE ? 0.5 : 1.0);
    if (is_ward) {
        set_sprite_inputs(motion, vec4(u_enemy_ward_sprite, size * ENEMY_WARD_SCALE, lift, 0.0),
                          vec4(0.0, 0.3, 0.0, phase), vec2(flash, 0.0), ENEMY_WARD_TINT);
        return;
    }

    int attack_state = fetch_column_int(COLUMN_ATTACK_STATE, row);
    bool is_facing_left = motion.x > u_enemy_hero_x;
    float squash = 0.0, rotation = 0.0;
    vec4 tint = fetch_status_tint(row);
    if (attack_state != ATTACK_WAITING) {
        float progress = fetch_column_float(COLUMN_PROGRESS, row);
        is_facing_left = fetch_column_float(COLUMN_HEADING_X, row) < 0.0;
        if (attack_state == ATTACK_WINDING_UP) {
            squash = ENEMY_WINDUP_SQUASH * progress;
            tint = ENEMY_WINDUP_TINT;
        }
        if (attack_state == ATTACK_ROARING) squash = -0.08 - 0.05 * sin(u_enemy_tick * 1.3);
        if (attack_state == ATTACK_STAGGERED) rotation = ENEMY_STAGGER_ANGLE * (1.0 - progress);
        if (attack_state == ATTACK_LAUNCHED) rotation = radians(360.0) * progress;
    }
    int effect_tint = fetch_column_int(COLUMN_TINT, row);
    if (effect_tint != 0) {
        tint = unpack_instance_colour(effect_tint);
        squash += fetch_column_float(COLUMN_SQUASH, row);
    }
    if (size > ENEMY_LARGE_SIZE) tint.a = floor(tint.a * 85.0 + 0.1) / 255.0;

    int sprite = fetch_data_texel(u_instance_table, fetch_column_int(COLUMN_KIND, row)).x;
    float facing_sign = is_facing_left ? -1.0 : 1.0;
    float gait = fetch_column_float(COLUMN_SPEED_MULTIPLIER, row) > 0.0 ? clamp(ENEMY_FULL_GAIT_SIZE / size, 0.4, 1.0) : 0.0;
    set_sprite_inputs(motion, vec4(sprite, facing_sign * size, lift, -facing_sign * rotation),
                      vec4(squash, 0.0, gait, phase), vec2(flash, 0.0), tint);
}

vec4 fetch_instance_vector(int index) {
    return intBitsToFloat(ivec4(fetch_column_word(index), fetch_column_word(index + 1),
                                fetch_column_word(index + 2), fetch_column_word(index + 3)));
}

void load_upright_sprite(int index) {
    int start = COLUMN_COUNT * u_instance_row_count + SPRITE_RECORD_WORDS * index;
    vec2 shading = intBitsToFloat(ivec2(fetch_column_word(start + 12), fetch_column_word(start + 13)));
    set_sprite_inputs(fetch_instance_vector(start), fetch_instance_vector(start + 4), fetch_instance_vector(start + 8),
                      shading, unpack_instance_colour(fetch_column_word(start + 14)));
}

void main() {
    if (in_enemy_index < u_instance_row_count) load_enemy_sprite(max(in_enemy_index, ~in_enemy_index), in_enemy_index < 0);
    else load_upright_sprite(in_enemy_index - u_instance_row_count);
    transform_sprite();
}
