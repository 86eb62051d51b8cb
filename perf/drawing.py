"""Times the CPU and GPU work of drawing a stress scene, beside a bare upload and a bare instanced draw."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

import click
import moderngl
import numpy as np

from game.app.platform import gc_control
from game.app.platform.controls import Controls
from game.app.platform.offscreen import OffscreenTarget
from game.app.scenes.stress_scene import StressScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import AppContext, create_app_context
from game.content.loading.loader import load_catalog
from game.core.clock import TICK_SECONDS
from game.core.frame_profile import FrameProfile, FrameStatistics
from game.gfx.camera import Camera
from game.gfx.device import Device
from game.gfx.profiler import MAX_FRAMES_IN_FLIGHT, ProfileDetail
from game.lab.profiling.load import Load
from game.lab.stress import STRESS_CONTENT
from game.lab.timing import Measurement
from game.sim.state.battle import Battle
from game.view.battle_view import BattleView
from game.view.sprites.enemy_layer import compute_enemy_poses
from game.view.sprites.shots import SHOT_SIZE_EXTRA, SHOT_SIZE_PER_RADIUS

BARE_COLUMN_COUNT, WARM_UP_COUNT, HORDE_WARM_UP_TICKS = 6, 5, 60
BARE_VERTEX_SHADER = """#version 330 core
uniform mat4 u_camera;
in vec2 in_corner;
in vec3 in_quad;
void main() { gl_Position = u_camera * vec4(in_quad.xy + (in_corner - 0.5) * in_quad.z, 0.0, 1.0); }
"""
BARE_FRAGMENT_SHADER = """#version 330 core
out vec4 f_colour;
void main() { f_colour = vec4(0.5); }
"""


def measure_cpu_ms(offscreen: OffscreenTarget, run_frame: Callable[[], object], frame_count: int) -> float:
    """Return the median duration of `run_frame` with its draw calls discarded."""
    durations = []
    for _ in range(WARM_UP_COUNT + frame_count):
        start_time = perf_counter()
        offscreen.begin_frame()
        offscreen.device.discard_frame()
        run_frame()
        durations.append(perf_counter() - start_time)
        offscreen.device.wait_for_gpu()
    return 1e3 * median(durations[WARM_UP_COUNT:])


def measure_gpu_ms(offscreen: OffscreenTarget, draw: Callable[[], object], frame_count: int) -> float:
    """Return the median GPU time of `draw`. It includes any time that the GPU waits for its commands."""
    query, durations = offscreen.device.context.query(time=True), []
    for _ in range(1 + frame_count):
        offscreen.begin_frame()
        with query:
            draw()
        offscreen.device.wait_for_gpu()
        durations.append(query.elapsed)
    return 1e-6 * median(durations[1:])


def measure_draw_calls(
    offscreen: OffscreenTarget, draw: Callable[[], object], frame_count: int
) -> dict[str, float]:
    """Return the mean GPU time of each render pass of `draw`."""
    profiler, frames = offscreen.device.profiler, list[FrameProfile]()
    while len(frames) < WARM_UP_COUNT + frame_count:
        profiler.request_detail(ProfileDetail.PASSES)
        offscreen.begin_frame()
        frames += profiler.completed_frames
        draw()
        offscreen.end_frame()
    # Complete the frames in flight, so that no later measurement overlaps with them.
    for _ in range(MAX_FRAMES_IN_FLIGHT + 1):
        offscreen.begin_frame()
    statistics = FrameStatistics()
    for frame in frames[WARM_UP_COUNT:]:
        statistics.add_frame(frame)
    return statistics.breakdown.compute_pass_means_ms()


def create_bare_upload(device: Device, row_count: int) -> Callable[[], None]:
    columns = np.random.default_rng(0).random((BARE_COLUMN_COUNT, row_count), np.float32)
    buffers = [device.context.buffer(reserve=column.nbytes, dynamic=True) for column in columns]

    def upload_columns() -> None:
        for buffer, column in zip(buffers, columns, strict=True):
            buffer.orphan()
            buffer.write(column)

    return upload_columns


def create_bare_draw(app_context: AppContext, battle: Battle, camera: Camera) -> Callable[[], None]:
    """Return a function that draws one untextured quad with the position and size of each entity."""
    device, shots, enemies = app_context.device, battle.shots, battle.enemies
    enemy_size = compute_enemy_poses(battle, app_context.resources.sprite_tables, battle.tick + 1).size
    shot_size = shots.radius * SHOT_SIZE_PER_RADIUS + SHOT_SIZE_EXTRA
    quads = np.hstack(((enemies.x, enemies.y, enemy_size), (shots.x, shots.y, shot_size))).T.copy()
    program = device.context.program(BARE_VERTEX_SHADER, BARE_FRAGMENT_SHADER)
    program["u_camera"].write(camera.projection_matrix)  # type: ignore[union-attr]
    bindings = [(device.corner_buffer, "2f", "in_corner"), (device.context.buffer(quads), "3f/i", "in_quad")]
    vertex_array = device.context.vertex_array(program, bindings)

    def draw_quads() -> None:
        device.set_camera(camera)
        vertex_array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(quads))

    return draw_quads


@click.command(help=__doc__)
@click.option("--scene", "scene_name", type=click.Choice(["sprites", "horde"]), default="sprites")
@click.option("--bullets", "bullet_count", default=1_000_000)
@click.option("--enemies", "enemy_count", default=100_000)
@click.option("--size", type=(int, int), default=(1920, 1080), metavar="WIDTH HEIGHT")
@click.option("--frames", "frame_count", default=30)
@click.option("--gpu/--no-gpu", "is_gpu_timed", default=True, help="Takes seconds a frame on llvmpipe.")
def main(
    scene_name: str,
    bullet_count: int,
    enemy_count: int,
    size: tuple[int, int],
    frame_count: int,
    is_gpu_timed: bool,
) -> None:
    catalog, offscreen = load_catalog([STRESS_CONTENT]), OffscreenTarget(size)
    app_context = create_app_context(offscreen.device, catalog, Controls())
    load = Load(bullet_count, enemy_count)
    scene = StressScene(app_context, Measurement(), "medium", scene_name, load, 10**9)
    for _ in range(HORDE_WARM_UP_TICKS):
        scene.simulation.run_tick()
    battle = scene.simulation.battle
    view = BattleView(app_context.resources, build_battle_theme(catalog))
    camera = Camera(battle.width / 2, battle.height / 2, min(size) / battle.height, (0, 0, *size))
    gc_control.freeze_loaded_objects()

    def draw_view() -> None:
        view.draw(battle, camera, 1)

    upload_ms = measure_cpu_ms(
        offscreen, create_bare_upload(offscreen.device, bullet_count + enemy_count), frame_count
    )
    click.echo(f"{scene_name} {bullet_count:,} / {enemy_count:,} on {offscreen.device.renderer_name}")
    click.echo(
        f"CPU  bare upload of six columns {upload_ms:7.2f} ms   (3x + 2 ms is {3 * upload_ms + 2:.2f})"
    )
    frame_ms = measure_cpu_ms(offscreen, lambda: scene.run_frame(TICK_SECONDS), frame_count)
    click.echo(f"CPU  whole frame                {frame_ms:7.2f} ms")
    click.echo(f"CPU  view and uploads           {measure_cpu_ms(offscreen, draw_view, frame_count):7.2f} ms")
    if is_gpu_timed:
        bare_ms = measure_gpu_ms(offscreen, create_bare_draw(app_context, battle, camera), frame_count)
        pass_ms = measure_draw_calls(offscreen, draw_view, frame_count)
        total_ms = sum(pass_ms.values())
        click.echo(f"GPU  bare instanced draw        {bare_ms:7.2f} ms")
        click.echo(f"GPU  the scene's draw calls     {total_ms:7.2f} ms   ({total_ms / bare_ms:.2f}x)")
        click.echo(
            "     " + ", ".join(f"{name} {milliseconds:.2f}" for name, milliseconds in pass_ms.items())
        )
        click.echo(
            f"GPU  with uploads and idle time {measure_gpu_ms(offscreen, draw_view, frame_count):7.2f} ms"
        )


if __name__ == "__main__":
    main()
