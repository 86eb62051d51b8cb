import numpy as np
import pytest

from game.gfx.camera import Camera
from game.gfx.canvas import Canvas
from game.gfx.colour import WHITE, Colour
from game.gfx.particles import ParticleBatch, ParticleBuffer
from game.gfx.sprites import DrawStyle, SpriteBatch, SpriteLayer
from game.ui.toolkit import theme


@pytest.fixture
def device(offscreen):
    offscreen.device.set_camera(Camera(640, 360, 1, (0, 0, 1280, 720)))
    return offscreen.device


def measure_drawn_bounds(device, draw):
    """Call `draw` on a black frame and return the left, top, right and bottom of the drawn pixels."""
    device.clear(Colour(0, 0, 0))
    draw()
    return device.capture_screenshot().convert("L").point(lambda value: 255 * (value > 60)).getbbox()


def get_centre(bounds):
    return (bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2


def test_box_covers_exact_rect(device):
    canvas = Canvas(device)
    canvas.draw_box((100, 50, 200, 80), WHITE, radius=10)
    assert measure_drawn_bounds(device, canvas.flush) == (100, 50, 300, 130)


def test_rendered_text_width_matches_measurement(device):
    canvas = Canvas(device)
    canvas.draw_text("Measure twice, cut once", 100, 300, theme.BODY_FONT, WHITE)
    left, _, right, _ = measure_drawn_bounds(device, canvas.flush)
    assert (left, right) == pytest.approx(
        (100, 100 + theme.BODY_FONT.measure_width("Measure twice, cut once")), abs=3
    )


def test_text_atlas_does_not_overflow_with_new_text(offscreen, device):
    canvas = Canvas(device)
    for frame in range(40):
        offscreen.begin_frame()
        for line in range(8):
            canvas.draw_text(f"{frame} and {line} " * 9, 0, 2000, theme.DISPLAY_FONT, WHITE)
        canvas.draw_text(f"Frame {frame}", 0, 300, theme.DISPLAY_FONT, WHITE)
        assert measure_drawn_bounds(device, canvas.flush)


@pytest.mark.parametrize("interpolation_alpha", [0, 0.25, 1])
def test_sprite_position_is_interpolated(device, interpolation_alpha):
    layer = SpriteLayer(device)
    layer.set_sprites(
        SpriteBatch(500, 300, step_x=80, step_y=-40, sprite=device.atlas.sprite_ids["fx_dot"], size=20)
    )
    drawn_centre = get_centre(
        measure_drawn_bounds(device, lambda: layer.draw(DrawStyle(), interpolation_alpha=interpolation_alpha))
    )
    assert drawn_centre == pytest.approx(
        (420 + 80 * interpolation_alpha, 340 - 40 * interpolation_alpha), abs=1
    )


def emit_particles(particles, device, count, **fields):
    appearance = {"sprite": device.atlas.sprite_ids["fx_dot"], "opacity": 1, "colour": 0xFFFFFFFF}
    particles.emit_batch(count, ParticleBatch(life=1, first_size=10, last_size=10, **appearance, **fields))


def test_particle_moves_with_age_and_expires(device):
    particles = ParticleBuffer(device, 8)
    emit_particles(particles, device, 1, x=200, y=400, rise=100, born=5)
    assert get_centre(measure_drawn_bounds(device, lambda: particles.draw(5.5))) == pytest.approx(
        (200, 350), abs=1
    )
    assert (measure_drawn_bounds(device, lambda: particles.draw(6.1)), len(particles)) == (None, 0)


def test_full_particle_buffer_drops_oldest(device):
    particles = ParticleBuffer(device, 8)
    for first_index in range(0, 15, 5):
        emit_particles(particles, device, 5, x=100 + 20 * np.arange(first_index, first_index + 5), y=100)
        left, _, right, _ = measure_drawn_bounds(device, lambda: particles.draw(0))
    assert (left, right) == pytest.approx((100 + 20 * 7 - 5, 100 + 20 * 14 + 5), abs=2)


def test_particle_pages_hold_exactly_the_newest_particles(device, monkeypatch):
    monkeypatch.setattr("game.gfx.particles.MIN_PAGE_SIZE", 4)
    particles, emitted_count = ParticleBuffer(device, 10), 0
    for count in (3, 1, 7, 13, 2, 4, 9, 1):
        emit_particles(
            particles, device, count, x=20 + 20 * np.arange(emitted_count, emitted_count + count), y=100
        )
        emitted_count += count
        measure_drawn_bounds(device, lambda: particles.draw(0))
        is_drawn = np.array(device.capture_screenshot())[100, 20::20, 0] > 60
        assert np.flatnonzero(is_drawn).tolist() == list(range(emitted_count))[-10:]


def test_uniform_is_restored_after_another_layer_changes_it(device):
    first_layer, second_layer = SpriteLayer(device), SpriteLayer(device)
    for layer in (first_layer, second_layer):
        layer.set_sprites(SpriteBatch(500, 300, sprite=device.atlas.sprite_ids["fx_dot"], size=20))
    expected_bounds = measure_drawn_bounds(device, lambda: first_layer.draw(DrawStyle()))
    assert measure_drawn_bounds(device, lambda: second_layer.draw(DrawStyle(y_offset=2))) != expected_bounds
    assert measure_drawn_bounds(device, lambda: first_layer.draw(DrawStyle())) == expected_bounds


def test_gpu_draws_canvas_in_one_call_with_same_pixels(device, monkeypatch):
    def draw_panels(is_software):
        monkeypatch.setattr(type(device), "is_software", is_software)
        canvas, device.draw_call_count = Canvas(device), 0
        device.clear(Colour(0, 0, 0))
        for x in (10, 150, 290):
            canvas.draw_box((x, 10, 200, 90), theme.PANEL_FILL, 12, theme.GOLD, 3)
            canvas.draw_text("Overlapping panels", x + 20, 50, theme.BODY_FONT, WHITE)
        canvas.flush()
        return device.draw_call_count, device.capture_screenshot().tobytes()

    split_call_count, expected_pixels = draw_panels(is_software=True)
    assert split_call_count == 6
    assert draw_panels(is_software=False) == (1, expected_pixels)
