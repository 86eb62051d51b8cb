"""Post-processing: renders the scene offscreen, optionally downscaled, then colour-grades it."""

from typing import Any, cast

import moderngl

from game.gfx.camera import Camera
from game.gfx.device import Device, InstancedQuads
from game.gfx.shaders import BLOOM_UNIT, PICTURE_UNIT

BLOOM_DOWNSCALE = 4
SHADERS = "bloom.frag", "grade.frag", "stretch.frag"


class PostProcessor:
    """Runs the post-processing passes. `end_scene` takes the uniforms of shaders/look.glsl and grade.frag."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._framebuffers: dict[str, moderngl.Framebuffer] = {}
        self._quads = {shader: InstancedQuads(device, "screen.vert", shader) for shader in SHADERS}

    def begin_scene(self, scale: float) -> None:
        self._device.set_render_target(self._get_framebuffer("scene", scale))

    def end_scene(self, shader: str, **uniforms: Any) -> None:
        self._device.profiler.begin_pass("post")
        scene = self._framebuffers["scene"]
        camera = Camera(0, 0, 1, (0, 0, *self._device.size))
        with self._device.disable_blending():
            if uniforms.get("u_glow"):
                _get_colour_texture(self._blur_highlights(scene, camera)).use(BLOOM_UNIT)
            self._run_pass(shader, camera, scene, None, **uniforms)

    def _blur_highlights(self, scene: moderngl.Framebuffer, camera: Camera) -> moderngl.Framebuffer:
        horizontal = self._get_framebuffer("horizontal", 1 / BLOOM_DOWNSCALE)
        vertical = self._get_framebuffer("vertical", 1 / BLOOM_DOWNSCALE)
        width, height = horizontal.size
        self._run_pass("bloom.frag", camera, scene, horizontal, u_way=(1 / width, 0), u_first=True)
        self._run_pass("bloom.frag", camera, horizontal, vertical, u_way=(0, 1 / height), u_first=False)
        return vertical

    def _run_pass(
        self,
        shader: str,
        camera: Camera,
        source: moderngl.Framebuffer,
        target: moderngl.Framebuffer | None,
        **uniforms: Any,
    ) -> None:
        device = self._device
        device.set_render_target(target)
        device.set_camera(camera)
        _get_colour_texture(source).use(PICTURE_UNIT)
        device.draw(self._quads[shader], 1, u_size=device.size, **uniforms)

    def _get_framebuffer(self, name: str, scale: float) -> moderngl.Framebuffer:
        width, height = self._device.size
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        self._framebuffers[name] = self._device.resize_framebuffer(self._framebuffers.get(name), size)
        return self._framebuffers[name]


def _get_colour_texture(buffer: moderngl.Framebuffer) -> moderngl.Texture:
    return cast(moderngl.Texture, buffer.color_attachments[0])
