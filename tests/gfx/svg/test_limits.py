import struct
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from game.gfx import mod_images
from game.gfx.mod_images import load_pictures, load_sprites
from game.gfx.packing import MAX_ATLAS_HEIGHT, MAX_BUILT_ATLAS_HEIGHT, AtlasLayout, load_built_layout
from game.gfx.svg.limits import PNG_SIGNATURE, SvgError, load_svg
from game.gfx.svg.renderer import SvgRenderer

RECT_ELEMENT = '<rect width="100%" height="100%" fill="blue"/>'
FREE_ATLAS_HEIGHT_IN_0_2_1 = 5160


def build_svg(body=RECT_ELEMENT, attributes='width="64" height="64"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


def build_image(data):
    return f'<image width="64" height="64" href="data:image/png;base64,{b64encode(data).decode()}"/>'


def build_png_header(size_px):
    return PNG_SIGNATURE + b"\0\0\0\rIHDR" + struct.pack(">II", size_px, size_px)


def build_reference_chain(tag, reference, level_count, fan_out):
    levels = (
        f'<{tag} id="n{level + 1}">{reference.format(level) * fan_out}</{tag}>'
        for level in range(level_count)
    )
    return build_svg(f'<defs><{tag} id="n0"/>{"".join(levels)}</defs>{reference.format(level_count)}')


def write_files(directory, sources):
    files = [directory / f"image_{index}.svg" for index in range(len(sources))]
    for file, source in zip(files, sources, strict=True):
        file.write_text(source)
    return files


OVERSIZED_CASES = {
    "derived_height": (
        build_svg(RECT_ELEMENT, 'width="2000" viewBox="0 0 4 2000"'),
        "height must be from 1 to 2048",
    ),
    "derived_width": (
        build_svg(RECT_ELEMENT, 'height="2000" viewBox="0 0 2000 4"'),
        "width must be from 1 to 2048",
    ),
    "nesting": (build_svg("<g>" * 1000 + "</g>" * 1000), "limit of 200 levels"),
    "use_chain": (build_reference_chain("g", '<use href="#n{}"/>', 1000, 1), "limit of 200 levels"),
    "use_fan_out": (build_reference_chain("g", '<use href="#n{}"/>', 9, 10), "limit of 100,000 elements"),
    "mask_fan_out": (build_reference_chain("mask", '<g mask="url(#n{})"/>', 9, 10), "100,000 elements"),
    "elements": (build_svg("<g/>" * 100_001), "limit of 100,000 elements"),
    "entities": (f'<!DOCTYPE svg [<!ENTITY a "{"x" * 10**5}">]>' + build_svg("&a;" * 90), "amplification"),
    "embedded_png": (build_svg(build_image(build_png_header(20_000))), "the limit is 25,000,000"),
    "many_embedded_pngs": (build_svg(build_image(build_png_header(2000)) * 7), "the limit is 25,000,000"),
    "svg_labelled_as_png": (build_svg(build_image(build_svg().encode())), "does not contain a PNG"),
    "nested_svg": (build_svg('<image href="data:image/svg+xml,x"/>'), "embed pictures as PNG"),
}


@pytest.mark.parametrize("case", OVERSIZED_CASES)
def test_oversized_svg_is_rejected_before_rendering(tmp_path, case):
    source, expected = OVERSIZED_CASES[case]
    with pytest.raises(SvgError, match=rf"image_0\.svg: .*{expected}"):
        load_svg(*write_files(tmp_path, [source]))


@pytest.mark.parametrize(
    "attributes",
    [
        'width="1em" height="2pc"',
        'width="12pt" viewBox="0 0 4000 8000"',
        'width="auto" height="32" viewBox="0,0,1,2"',
        'width="50%" height="100%" viewBox="0 0 32 32"',
        'viewBox="0 0 16 32"',
    ],
)
def test_computed_size_matches_rendered_size(tmp_path, attributes):
    document = load_svg(*write_files(tmp_path, [build_svg(RECT_ELEMENT, attributes)]))
    with SvgRenderer() as renderer:
        image = renderer.render_document(document, 1).decode_image()
    assert (document.width_px, document.height_px) == image.size == (16, 32)


def test_embedded_png_and_circular_reference_render(tmp_path):
    Image.new("RGB", (8, 8), "red").save(png := BytesIO(), "PNG")
    source = build_svg(build_image(png.getvalue()) + '<g id="a"><use href="#a"/></g>')
    assert load_pictures(write_files(tmp_path, [source]))["image_0"].getpixel((40, 40)) == (255, 0, 0, 255)


def test_slow_filter_is_rejected_and_renderer_recovers(tmp_path):
    slow_filter = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="200"/></filter>'
    source = build_svg(slow_filter + '<rect width="64" height="64" filter="url(#f)"/>' * 5000)
    slow_document, simple_document = map(load_svg, write_files(tmp_path, [source, build_svg()]))
    with SvgRenderer() as renderer:
        with pytest.raises(SvgError, match=r"image_0\.svg: rendering takes longer than the limit"):
            renderer.render_document(slow_document, 1)
        assert renderer.render_document(simple_document, 1).decode_image().size == (64, 64)


def test_total_pixels_are_limited(tmp_path):
    files = write_files(tmp_path, [build_svg("", 'width="2048" height="2048"')] * 20)
    with pytest.raises(SvgError, match=r"image_19\.svg: the sprites .* limit of 80,000,000 pixels"):
        load_sprites(files, load_built_layout())
    with pytest.raises(SvgError, match=r"image_5\.svg: the pictures .* limit of 24,000,000 pixels"):
        load_pictures(files)


@pytest.mark.parametrize(
    ("limit_name", "unit"),
    [("MAX_FILE_COUNT", "files"), ("MAX_TOTAL_BYTES", "bytes"), ("MAX_TOTAL_SECONDS", "s of rendering")],
)
def test_other_totals_are_limited(tmp_path, monkeypatch, limit_name, unit):
    monkeypatch.setattr(mod_images, limit_name, -1)
    with pytest.raises(SvgError, match=f"together exceed the limit of -1 {unit}"):
        load_pictures(write_files(tmp_path, [build_svg()]))


def test_full_atlas_names_file_and_limit(tmp_path):
    files = write_files(tmp_path, [build_svg(RECT_ELEMENT, 'width="2048" height="2048"')] * 3)
    with pytest.raises(SvgError, match=r"image_2\.svg: .* limit of 4,096 by 6,144 pixels"):
        load_sprites(files, load_built_layout())


@pytest.mark.parametrize("built_height", [load_built_layout().height, MAX_BUILT_ATLAS_HEIGHT])
def test_atlas_allowance_is_independent_of_built_height(built_height):
    layout = AtlasLayout((4096, built_height))
    assert layout.allocate_sprite("tall", Image.new("RGBA", (8, FREE_ATLAS_HEIGHT_IN_0_2_1), "red"))
    assert layout.height <= MAX_ATLAS_HEIGHT <= 16_384
