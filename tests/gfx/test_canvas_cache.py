import random

import pytest

from game.gfx.camera import Camera
from game.gfx.canvas import Canvas
from game.gfx.canvas_cache import CanvasCache
from game.gfx.colour import TRANSPARENT, Colour
from game.ui.toolkit import theme

BACKGROUND_COLOUR = Colour(0.1, 0.3, 0.2)
CAMERA = Camera(320, 180, 2, (0, 0, 1280, 720))


def create_random_shape(rng):
    x, y, size = rng.uniform(-20, 640), rng.uniform(-20, 360), rng.uniform(3, 120)
    colour = Colour(rng.random(), rng.random(), rng.random(), rng.choice((0.5, 1)))
    return rng.choice(
        (
            ("draw_box", (x, y, size, size / 2), colour, 6),
            ("draw_box", (x, y, size, size), TRANSPARENT, 4, colour, 2),
            ("draw_line", (x, y), (x + size, y - 40), colour, 5),
            ("draw_sprite", "coin", x, y, size, colour, rng.choice((0, 1))),
            (
                "draw_text",
                "Wedge, fry",
                x,
                y,
                theme.add_outline(theme.HEADING_FONT),
                colour,
                theme.OUTLINE_COLOUR,
            ),
        )
    )


def render_shapes(device, shapes, canvas_cache=None):
    canvas = Canvas(device)
    canvas.scale = CAMERA.scale
    for name, *arguments in shapes:
        getattr(canvas, name)(*arguments)
    device.set_camera(CAMERA)
    device.clear(Colour(1, 0, 1) if canvas_cache else BACKGROUND_COLOUR)
    if canvas_cache:
        canvas_cache.flush(canvas, CAMERA, BACKGROUND_COLOUR)
    canvas.flush()
    return device.capture_screenshot().tobytes()


@pytest.mark.parametrize("seed", range(3))
def test_cached_canvas_matches_full_redraw_after_changes(offscreen, seed):
    rng, device = random.Random(seed), offscreen.device
    shapes, canvas_cache = [create_random_shape(rng) for _ in range(40)], CanvasCache(device)
    for _ in range(12):
        index = rng.randrange(len(shapes))
        replacement = rng.choice(
            ([], [create_random_shape(rng)], [shapes[index]] * 2, [shapes[index], shapes.pop(0)])
        )
        shapes[index : index + 1] = replacement
        if replacement and rng.random() < 0.6:
            assert render_shapes(device, shapes, canvas_cache) == render_shapes(device, shapes)
            shapes[rng.randrange(len(shapes))] = create_random_shape(rng)
        assert render_shapes(device, shapes, canvas_cache) == render_shapes(device, shapes)


def test_unchanged_canvas_redraws_only_after_shader_change(offscreen):
    device, shapes = offscreen.device, [("draw_box", (5, 5, 90, 90), Colour(1, 0, 0))]
    canvas_cache = CanvasCache(device)
    before = render_shapes(device, shapes, canvas_cache)
    offscreen.begin_frame()
    assert (render_shapes(device, shapes, canvas_cache), device.draw_call_count) == (before, 0)
    device.shaders.set_defines(("PROTANOPIA",))
    assert before != render_shapes(device, shapes, canvas_cache) == render_shapes(device, shapes)
    device.shaders.set_defines(())


def test_shape_swap_redraws_only_dirty_region(offscreen):
    device = offscreen.device
    shapes = [("draw_box", (x, 5, 20, 20), Colour(x / 640, 0, 0)) for x in (5, 15, 300, 600)]
    canvas_cache, swapped_shapes = CanvasCache(device), [shapes[1], shapes[0], *shapes[2:]]
    render_shapes(device, shapes, canvas_cache)
    offscreen.begin_frame()
    pixels = render_shapes(device, swapped_shapes, canvas_cache)
    assert (device.draw_call_count, pixels) == (1, render_shapes(device, swapped_shapes))
