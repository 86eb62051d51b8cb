import random
from itertools import combinations

from game.gfx.packing import BucketedShelfPacker


def test_mixed_height_rects_pack_densely_without_overlap():
    rng, packer = random.Random(0), BucketedShelfPacker(1024)
    sizes = [(rng.randint(1, 400), rng.choice((14, 15, 20, 22, 60))) for _ in range(300)]
    boxes = [(*packer.allocate_rect(*size), *size) for size in sizes]
    assert all(x + w <= 1024 and y + h <= packer.height for x, y, w, h in boxes)
    for (x, y, w, h), (left, top, width, height) in combinations(boxes, 2):
        assert x + w <= left or left + width <= x or y + h <= top or top + height <= y
    assert sum(w * h for w, h in sizes) > 0.7 * 1024 * packer.height
