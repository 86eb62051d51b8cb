import re
from dataclasses import fields

import numpy as np
import pytest

from game.core.paths import SHADER_DIRECTORY
from game.gfx.particles import PARTICLE_DTYPE, ParticleBatch
from game.gfx.sprites import NO_SPRITES, SPRITE_DTYPE, SpriteBatch, pack_sprites
from game.view.effects.attached_particles import ATTACHMENT_DTYPE, AttachmentBatch


def get_field_names(batch_type):
    return [field.name for field in fields(batch_type)]


def test_sprite_batch_has_one_field_per_shader_attribute():
    attributes = set(re.findall(r"\bin_(\w+)", (SHADER_DIRECTORY / "sprite.vert").read_text()))
    assert set(get_field_names(SpriteBatch)) == attributes - {"corner"}


@pytest.mark.parametrize(
    ("batch_type", "column_names"),
    [
        (SpriteBatch, SPRITE_DTYPE.names),
        (ParticleBatch, PARTICLE_DTYPE.names),
        (AttachmentBatch, ATTACHMENT_DTYPE.names),
    ],
)
def test_batch_fields_match_buffer_layout(batch_type, column_names):
    assert get_field_names(batch_type) == list(column_names)


def test_sprite_batch_rejects_unknown_column():
    with pytest.raises(TypeError, match="opacity"):
        SpriteBatch(0, 0, opacity=1)
    with pytest.raises(AttributeError, match="opacity"):
        SpriteBatch(0, 0).opacity = 1


def test_select_rows_indexes_arrays_and_keeps_scalars():
    batch = SpriteBatch(np.arange(4), 7, size=np.arange(4) * 10).select_rows(np.array([3, 1]))
    assert (len(batch), batch.x.tolist(), batch.y, batch.size.tolist()) == (2, [3, 1], 7, [30, 10])


def test_pack_sprites_broadcasts_scalars():
    pair, single = SpriteBatch(np.array([1, 2]), 5, tint=0xFFFFFFFF), SpriteBatch(3, 6)
    records = pack_sprites(pair, NO_SPRITES, single)
    assert (records["x"].tolist(), records["y"].tolist()) == ([1, 2, 3], [5, 5, 6])
    assert records["tint"].tolist() == [0xFFFFFFFF, 0xFFFFFFFF, 0]
    assert pack_sprites(single, records)["y"].tolist() == [6, 5, 5, 6]


def test_scalar_and_array_batches_pack_identically():
    values = range(1, len(SPRITE_DTYPE) + 1)
    array_batch = SpriteBatch(*(np.array([value]) for value in values))
    assert (
        pack_sprites(SpriteBatch(*values)).tolist() == pack_sprites(array_batch).tolist() == [tuple(values)]
    )
