"""The OpenGL context, with the shaders, atlas and fonts that every batch shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import mul
from time import perf_counter
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from game.core.arrays import Array
from game.core.paths import SHADER_DIRECTORY
from game.gfx.atlas import Atlas
from game.gfx.camera import Camera
from game.gfx.colour import Colour
from game.gfx.fonts.text import TextRasteriser
from game.gfx.images import load_image
from game.gfx.profiler import RenderProfiler
from game.gfx.shaders import ATLAS_UNIT, FRAMES_UNIT, TEXT_UNIT, ShaderLibrary

SOFTWARE_RENDERERS = "llvmpipe", "softpipe", "swiftshader", "basic render", "software"
MIN_BUFFER_SIZE_STEP = 4096


class InstancedQuads:
    """Draws one quad per instance. Each of `instances` is a buffer, its format and its attributes."""

    def __init__(
        self, device: Device, vertex_shader: str, fragment_shader: str, *instances: tuple[Any, ...]
    ) -> None:
        self._device, self._shader_names = device, (vertex_shader, fragment_shader)
        self._buffer_bindings = [(device.corner_buffer, "2f", "in_corner"), *instances]
        self._vertex_array = self._create_vertex_array(
            device.shaders.get_program(vertex_shader, fragment_shader)
        )

    @property
    def vertex_array(self) -> moderngl.VertexArray:
        """The vertex array, recreated whenever the shader program changes."""
        program = self._device.shaders.get_program(*self._shader_names, self._device.atlas.is_unfiltered)
        if program is not self._vertex_array.program:
            self._vertex_array = self._create_vertex_array(program)
        return self._vertex_array

    def _create_vertex_array(self, program: moderngl.Program) -> moderngl.VertexArray:
        return self._device.context.vertex_array(program, self._buffer_bindings, skip_errors=True)


class Device:
    def __init__(self, context: moderngl.Context, clock: Callable[[], float] = perf_counter) -> None:
        self.context = context
        self.clock = clock
        """Returns seconds. Work that has a time budget per frame must measure it with this clock."""
        self.profiler = RenderProfiler(context, self.is_software)
        self.atlas = Atlas(context, self.load_texture("atlas"))
        self.pictures: dict[str, Image.Image] = {}
        """Pictures by name that add to or override the built ones."""
        self.text_rasteriser = TextRasteriser(context, self.profiler)
        self.corner_buffer = context.buffer(np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32))
        self.draw_call_count, self.is_discarding = 0, False
        self.size = (1, 1)
        self._screen = self._target = context.fbo
        self._target_size = self.size
        self._camera: Camera | None = None
        self._projection_matrix = b""
        self._flush_target = self.create_framebuffer((1, 1)) if self.is_software else None
        self.shaders = ShaderLibrary(context, [SHADER_DIRECTORY])
        # Batches are dropped with the screens that own them; their buffers are freed at the next frame.
        context.gc_mode = "context_gc"

    @property
    def renderer_name(self) -> str:
        return str(self.context.info["GL_RENDERER"])

    @property
    def is_software(self) -> bool:
        return any(name in self.renderer_name.lower() for name in SOFTWARE_RENDERERS)

    def begin_frame(self, target: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        self._screen, self.size, self.draw_call_count = target, size, 0
        self.is_discarding = False
        self.profiler.begin_frame(size)
        self.context.gc()
        self.set_render_target(None)
        self.context.enable_only(moderngl.BLEND)
        self.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.text_rasteriser.begin_frame()
        self.text_rasteriser.page_texture.use(TEXT_UNIT)
        self.bind_atlas()

    def discard_frame(self) -> None:
        """Disable rasterisation until the next frame, which is nearly all of a software renderer's cost."""
        self.context.enable(moderngl.RASTERIZER_DISCARD)
        self.is_discarding = True

    def flush_commands(self) -> None:
        """Make a software renderer start on the queued draw calls while Python prepares the next.

        It would otherwise wait for the end of the frame. moderngl has no flush, but changing the render
        target causes one.
        """
        if self._flush_target and not self.is_discarding:
            self._flush_target.clear()

    def bind_atlas(self) -> None:
        self.atlas.texture.use(ATLAS_UNIT)
        self.atlas.frame_texture.use(FRAMES_UNIT)

    def set_render_target(self, target: moderngl.Framebuffer | None) -> None:
        """Render to `target`, or to the screen if it is None.

        `target` represents the whole screen, at its own resolution.
        """
        self._target = target or self._screen
        self._target_size = target.size if target else self.size
        self._target.use()

    @contextmanager
    def disable_blending(self) -> Iterator[None]:
        self.context.disable(moderngl.BLEND)
        try:
            yield
        finally:
            self.context.enable(moderngl.BLEND)

    def clear(self, colour: Colour) -> None:
        self._target.clear(*colour, viewport=(0, 0, *self._target_size))

    def set_scissor(self, box: tuple[int, ...]) -> None:
        """Restrict drawing to `box` until the next `set_camera`."""
        left, top, width, height = box
        self._target.scissor = left, self._target_size[1] - top - height, width, height

    def scissor_and_clear(self, colour: Colour, box: tuple[int, ...]) -> None:
        self.set_scissor(box)
        self._target.clear(*colour, viewport=self._target.scissor)

    def copy_framebuffer(self, source: moderngl.Framebuffer) -> None:
        self.context.copy_framebuffer(self._target, source)

    def create_framebuffer(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        texture = self.context.texture(size, 4)
        texture.repeat_x = texture.repeat_y = False
        return self.context.framebuffer([texture])

    def resize_framebuffer(
        self, buffer: moderngl.Framebuffer | None, size: tuple[int, int]
    ) -> moderngl.Framebuffer:
        """Return `buffer` if it already has `size`, otherwise a new blank framebuffer."""
        return buffer if buffer and buffer.size == size else self.create_framebuffer(size)

    def set_camera(self, camera: Camera) -> None:
        x_ratio, y_ratio = self._target_size[0] / self.size[0], self._target_size[1] / self.size[1]
        left, top, width, height = map(round, map(mul, camera.viewport, (x_ratio, y_ratio) * 2, strict=True))
        self._target.viewport = left, self._target_size[1] - top - height, width, height
        self._target.scissor = 0, 0, *self._target_size
        if camera is not self._camera:
            self._camera, self._projection_matrix = camera, camera.projection_matrix

    def draw(self, quads: InstancedQuads, count: int, **uniforms: Any) -> None:
        """Draw `count` instances of `quads`.

        Uniforms that the shader does not use are skipped, so that an edited shader may omit any.
        Their values must be immutable.
        """
        vertex_array = quads.vertex_array
        program = vertex_array.program
        if program.extra is None:
            program.extra = {}
        # A program retains its uniforms, so only the values that differ from the last are written.
        written_values = program.extra
        uniforms["u_camera"] = self._projection_matrix
        for name, value in uniforms.items():
            if written_values.get(name) != value:
                written_values[name] = value
                if isinstance(uniform := program.get(name, None), moderngl.Uniform):
                    if isinstance(value, bytes):
                        uniform.write(value)
                    else:
                        uniform.value = value
        # RASTERIZER_DISCARD alone would still run the vertex shader.
        if not self.is_discarding:
            with self.profiler.draw_call_timer:
                vertex_array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=count)
        self.draw_call_count += 1

    def upload_buffer(self, buffer: moderngl.Buffer, data: Array) -> None:
        """Replace the contents of `buffer`. Orphaning it avoids waiting for draw calls that still read it."""
        start_time = perf_counter()
        # A driver can recycle orphaned storage only for the same size, so round up by at most an eighth.
        size_step = max(1 << data.nbytes.bit_length() >> 4, MIN_BUFFER_SIZE_STEP)
        buffer.orphan(data.nbytes + -data.nbytes % size_step)
        buffer.write(data)
        self.profiler.record_upload(data.nbytes, start_time)

    def load_texture(self, name: str) -> moderngl.Texture:
        size, pixels = load_image(name)
        return self.context.texture(size, 4, pixels)

    def load_picture(self, name: str) -> moderngl.Texture:
        if picture := self.pictures.get(name):
            return self.context.texture(picture.size, 4, picture.convert("RGBa").tobytes())
        return self.load_texture(name)

    def wait_for_gpu(self) -> None:
        self.context.finish()

    def capture_screenshot(self) -> Image.Image:
        pixels = self._screen.read(viewport=(0, 0, *self.size), components=3)
        return Image.frombytes("RGB", self.size, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
