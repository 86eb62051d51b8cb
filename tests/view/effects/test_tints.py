from types import SimpleNamespace

import numpy as np

from game.view.effects.tints import FILTER_SIZE, SpriteTints


def test_each_body_gets_its_newest_live_tint():
    rng, tints, expected_colours = np.random.default_rng(0), SpriteTints(), {}
    # These ids collide in the filter table.
    body_ids = (np.arange(1, 21) + FILTER_SIZE * np.arange(3)[:, None]).ravel().astype(np.uint32)
    for colour in range(1, 30):
        tinted_ids, lifetime_seconds = rng.choice(body_ids, 3), rng.choice([0.5, 2])
        tints.add(tinted_ids, SimpleNamespace(squash=0.5), colour, 1, lifetime_seconds, 0)
        if lifetime_seconds > 1:
            expected_colours |= dict.fromkeys(tinted_ids.tolist(), colour | 127 << 24)
    colours, squash = tints.compute_tints(body_ids, 1)
    assert colours.tolist() == [expected_colours.get(body_id, 0) for body_id in body_ids.tolist()]
    assert squash.tolist() == [0.25 * (body_id in expected_colours) for body_id in body_ids.tolist()]
