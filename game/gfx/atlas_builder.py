"""Builds the atlas and the large pictures from their SVG sources. Needs no OpenGL."""

import json
from hashlib import blake2b
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from game.core.errors import UserError
from game.core.files import write_atomically
from game.gfx.packing import MAX_BUILT_ATLAS_HEIGHT, PADDING, ShelfPacker, trim_image
from game.gfx.svg.limits import load_svg
from game.gfx.svg.renderer import PICTURE_ZOOM, SPRITE_ZOOM, SvgRenderer

ATLAS_WIDTH = 4096
GLYPHS = "0123456789!KMBT"
GLYPH_FONT = "fonts/LilitaOne.ttf"
GLYPH_SIZE_PX = 80


def build_atlas(assets_directory: Path, output_directory: Path) -> int:
    """Write the atlas and pictures to `output_directory` and return the sprite count."""
    images = {f"glyph_{glyph}": _draw_glyph(assets_directory / GLYPH_FONT, glyph) for glyph in GLYPHS}
    with SvgRenderer() as renderer:
        for file in sorted(assets_directory.glob("sprites/**/*.svg")):
            if file.stem in images:
                raise UserError(f"{file}: another sprite is already called '{file.stem}'")
            images[file.stem] = renderer.render_document(load_svg(file), SPRITE_ZOOM).decode_image()
        pictures = {
            file.stem: renderer.render_document(load_svg(file), PICTURE_ZOOM).decode_image()
            for file in assets_directory.glob("pictures/*.svg")
        }
    atlas_image, index = _pack_sprites(images)

    lines = (f"  {json.dumps(name)}: {json.dumps(index[name])}" for name in sorted(index))
    # The fingerprint is written last, so an interrupted build is detected as out of date.
    outputs = {
        "atlas.png": _encode_png(atlas_image),
        "atlas.json": ("{\n" + ",\n".join(lines) + "\n}\n").encode(),
        **{f"{name}.png": _encode_png(picture.convert("RGB")) for name, picture in pictures.items()},
        "sources.txt": f"{compute_fingerprint(assets_directory)}\n".encode(),
    }
    for file_name, content in outputs.items():
        write_atomically(output_directory / file_name, content)
    return len(images)


def compute_fingerprint(assets_directory: Path) -> str:
    """Return a hash of all SVG sources, ignoring line endings, which git may convert."""
    digest = blake2b(digest_size=16)
    for name in sorted(
        file.relative_to(assets_directory).as_posix() for file in assets_directory.rglob("*.svg")
    ):
        digest.update(name.encode() + (assets_directory / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _encode_png(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def _draw_glyph(font_path: Path, glyph: str) -> Image.Image:
    image = Image.new("RGBA", (GLYPH_SIZE_PX, GLYPH_SIZE_PX), "#1E121000")
    font = ImageFont.truetype(font_path, GLYPH_SIZE_PX * 0.8)
    centre = GLYPH_SIZE_PX / 2, GLYPH_SIZE_PX / 2
    ImageDraw.Draw(image).text(centre, glyph, "white", font, "mm", stroke_width=7, stroke_fill="#1E1210")
    return image


def _pack_sprites(images: dict[str, Image.Image]) -> tuple[Image.Image, dict[str, dict[str, object]]]:
    """Return the atlas image and its index.

    Each index entry holds the sprite's `pixels` in the atlas and the `quad` that they cover, in sprite widths
    from its centre.
    """
    trimmed_images = {name: trim_image(image) for name, image in images.items()}
    packer = ShelfPacker(ATLAS_WIDTH, PADDING)
    positions = {}
    for name in sorted(trimmed_images, key=lambda name: -trimmed_images[name][0].height):
        positions[name] = packer.allocate_rect(*trimmed_images[name][0].size)
        if packer.height > MAX_BUILT_ATLAS_HEIGHT:
            raise UserError(
                f"the sprite '{name}' does not fit an atlas of {ATLAS_WIDTH} by {MAX_BUILT_ATLAS_HEIGHT}"
            )
    atlas_image = Image.new("RGBA", (ATLAS_WIDTH, packer.height + -packer.height % PADDING))
    index: dict[str, dict[str, object]] = {}
    for name, (x, y) in positions.items():
        picture, quad = trimmed_images[name]
        atlas_image.paste(picture, (x, y))
        index[name] = {"pixels": [x, y, x + picture.width, y + picture.height], "quad": quad}
    return atlas_image, index
