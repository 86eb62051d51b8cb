"""Renders slimgui draw data with moderngl."""

from ctypes import string_at
from itertools import count

import moderngl
from slimgui import imgui

from game.gfx.camera import Camera
from game.gfx.device import Device
from game.gfx.shaders import PICTURE_UNIT

ATLAS_TEXTURE_ID = 1
"""The texture id with which an ImGui image refers to the atlas."""
VERTEX_LAYOUT = "2f 2f 4f1", "in_place", "in_point", "in_colour"


class ImguiRenderer:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._vertices, self._indices = (device.context.buffer(reserve=4, dynamic=True) for _ in range(2))
        self._vertex_array: moderngl.VertexArray | None = None
        self._textures: dict[int, moderngl.Texture] = {}
        self._texture_ids = count(ATLAS_TEXTURE_ID + 1)
        imgui.get_io().backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES

    def draw(self, draw_data: imgui.DrawData) -> None:
        device, scale, vertex_array = self._device, draw_data.framebuffer_scale[0], self._get_vertex_array()
        for texture in draw_data.textures or ():
            self._sync_texture(texture)
        width, height = device.size
        camera = Camera(width / scale / 2, height / scale / 2, scale, (0, 0, width, height))
        device.set_camera(camera)
        if isinstance(matrix := vertex_array.program.get("u_camera", None), moderngl.Uniform):
            matrix.write(camera.projection_matrix)
        premultiplied = vertex_array.program.get("u_premultiplied", None)
        for draw_list in draw_data.commands_lists:
            if not draw_list.idx_buffer_size:
                continue
            _upload_buffer(
                self._vertices, draw_list.vtx_buffer_data, draw_list.vtx_buffer_size * imgui.VERTEX_SIZE
            )
            _upload_buffer(
                self._indices, draw_list.idx_buffer_data, draw_list.idx_buffer_size * imgui.INDEX_SIZE
            )
            for command in draw_list.commands:
                texture_id = command.tex_ref.get_tex_id()
                (device.atlas.texture if texture_id == ATLAS_TEXTURE_ID else self._textures[texture_id]).use(
                    PICTURE_UNIT
                )
                if isinstance(premultiplied, moderngl.Uniform):
                    premultiplied.value = texture_id == ATLAS_TEXTURE_ID
                left, top, right, bottom = (round(edge * scale) for edge in command.clip_rect)
                device.context.scissor = left, height - bottom, max(right - left, 0), max(bottom - top, 0)
                vertex_array.render(moderngl.TRIANGLES, command.elem_count, command.idx_offset)
        device.set_camera(camera)

    def _get_vertex_array(self) -> moderngl.VertexArray:
        """Return the vertex array, recreating it whenever the shader program changes."""
        program = self._device.shaders.get_program("panels.vert", "panels.frag")
        if self._vertex_array is None or self._vertex_array.program is not program:
            self._vertex_array = self._device.context.vertex_array(
                program, [(self._vertices, *VERTEX_LAYOUT)], self._indices, imgui.INDEX_SIZE, skip_errors=True
            )
        return self._vertex_array

    def _sync_texture(self, texture: imgui.TextureData) -> None:
        """Create, update or destroy `texture` as ImGui requests. It adds glyphs on first use."""
        if texture.status == imgui.TextureStatus.WANT_CREATE:
            texture.set_tex_id(next(self._texture_ids))
            self._textures[texture.get_tex_id()] = self._device.context.texture(
                (texture.width, texture.height), 4
            )
        if texture.status in (imgui.TextureStatus.WANT_CREATE, imgui.TextureStatus.WANT_UPDATES):
            self._textures[texture.get_tex_id()].write(texture.get_pixels())
            texture.set_status(imgui.TextureStatus.OK)
        elif texture.status == imgui.TextureStatus.WANT_DESTROY and texture.unused_frames:
            self._textures.pop(texture.get_tex_id(), None)
            texture.set_tex_id(0)
            texture.set_status(imgui.TextureStatus.DESTROYED)


def _upload_buffer(buffer: moderngl.Buffer, address: int, size: int) -> None:
    buffer.orphan(size)
    buffer.write(string_at(address, size))
