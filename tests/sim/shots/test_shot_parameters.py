"""`ShotStats`, `Shot` and `Specs` declare the same parameters."""

from typing import get_args

import numpy as np
import pytest

from game.content.records.cards import TriggerEvent
from game.content.records.shots import SHOT_STATS, ShotFeature, ShotStats
from game.core.schema import get_stored_fields
from game.sim.state.shot_specs import COPIED_FIELDS, FIELD_FEATURES, Specs
from game.wands.shots import SHOT_STAT_LIMITS, Shot
from tests.support import cast_deck_text

BASE_SHOT = cast_deck_text("dart")[0].shots[0]._replace(number=2.0)
COLUMN_NAMES = [field.name for field in get_stored_fields(Specs)]
CONSUMED_BY_CASTING = {"blood"}


def get_shot_field_name(parameter):
    return "number" if parameter == "count" else parameter


def build_specs(**overrides):
    return Specs.from_volleys([(BASE_SHOT._replace(**overrides),)])


def get_used_features(specs):
    return {feature for feature in ShotFeature if specs.has_feature(feature)}


def test_shot_fields_match_shot_numbers_in_order():
    assert tuple(ShotStats.model_fields) == SHOT_STATS
    number_fields = Shot._fields[Shot._fields.index("crit_damage") + 1 : Shot._fields.index("minion")]
    assert number_fields == tuple(map(get_shot_field_name, SHOT_STATS))


@pytest.mark.parametrize("parameter", SHOT_STATS)
def test_parameter_changes_specs_unless_consumed_by_casting(parameter):
    low, high = (
        build_specs(**{get_shot_field_name(parameter): limit}) for limit in SHOT_STAT_LIMITS[parameter]
    )
    is_changed = any(not np.array_equal(getattr(low, name), getattr(high, name)) for name in COLUMN_NAMES)
    assert is_changed == (parameter not in CONSUMED_BY_CASTING)


@pytest.mark.parametrize("parameter", [name for name in SHOT_STATS if name in COLUMN_NAMES])
def test_column_named_after_parameter_is_populated(parameter):
    maximum = SHOT_STAT_LIMITS[parameter][1]
    column = getattr(build_specs(**{parameter: maximum}), parameter)
    assert column.all()
    if parameter in COPIED_FIELDS:
        assert (column == column.dtype.type(maximum)).all()


@pytest.mark.parametrize(
    ("overrides", "expected_feature"),
    [
        *(({name: 1.0}, ShotFeature[name.upper()]) for name in FIELD_FEATURES),
        *(({"trigger": moment}, ShotFeature[f"ON_{moment.upper()}"]) for moment in get_args(TriggerEvent)),
        ({"acceleration": -1.0}, ShotFeature.ACCELERATION),
        ({"statuses": 1}, ShotFeature.STATUSES),
        ({"zone": 0}, ShotFeature.ZONE),
        ({"minion": 0}, ShotFeature.MINION),
    ],
)
def test_shot_field_enables_only_its_feature_until_clear(overrides, expected_feature):
    specs = build_specs(**overrides)
    assert get_used_features(specs) == {expected_feature}
    assert specs.has_feature(*ShotFeature)
    specs.clear()
    assert not specs.has_feature(*ShotFeature)


def test_every_feature_is_enabled_by_some_shot():
    shot = BASE_SHOT._replace(statuses=1, zone=0, minion=0, **dict.fromkeys(FIELD_FEATURES, 1.0))
    specs = Specs.from_volleys((shot._replace(trigger=moment),) for moment in get_args(TriggerEvent))
    assert get_used_features(specs) == set(ShotFeature)


def test_uses_rejects_string():
    with pytest.raises(TypeError):
        build_specs(leech=1.0).has_feature("leech")
