"""Joins shaders/sprite.vert, or a mod's replacement, to a file that supplies its instance attributes."""

import re

SPRITE_SHADER, SHARED_INSTANCE_SOURCE = "sprite.vert", "instance.glsl"
BATCH_SOURCE, ENEMY_SOURCE, PICKUP_SOURCE, SHOT_SOURCE = INSTANCE_SOURCES = (
    "instance_batch.glsl",
    "instance_enemy.glsl",
    "instance_pickup.glsl",
    "instance_shot.glsl",
)
"""Each of these names stands for a vertex shader: `SPRITE_SHADER`, `SHARED_INSTANCE_SOURCE`, then itself."""

SPRITE_INPUT_TYPES = {
    **dict.fromkeys(("in_x", "in_y", "in_step_x", "in_step_y"), "float"),
    "in_sprite": "int",
    **dict.fromkeys(("in_size", "in_lift", "in_angle", "in_flat", "in_fade"), "float"),
    **dict.fromkeys(("in_gait", "in_phase", "in_flash", "in_paint"), "float"),
    "in_tint": "vec4",
}
COMMENT_PATTERN = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
INPUT_QUALIFIER_PATTERN = re.compile(
    r"(?:\blayout\s*\([^()]*\)\s*)?\bin\b(?!\s+(?:\w+\s+)?vec2\s+in_corner\b)"
)
"""Also matches the qualifier of a function parameter, which is the default."""


def convert_to_function(source: str) -> str:
    """Return the sprite shader `source` with `main` renamed and its instance attributes as global variables.

    Line numbers are preserved. Inputs that `source` omits are declared at the end.
    """
    for pattern in (COMMENT_PATTERN, INPUT_QUALIFIER_PATTERN):
        source = pattern.sub(lambda match: " " + "\n" * match[0].count("\n"), source)
    identifiers = set(re.findall(r"\w+", source))
    declarations = (
        f"{glsl_type} {name};" for name, glsl_type in SPRITE_INPUT_TYPES.items() if name not in identifiers
    )
    return re.sub(r"\bmain\b", "transform_sprite", source) + "\n" + " ".join(declarations)
