"""Properties of every declared parameter, on seeded random values."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drivetwin as dt
from drivetwin.declared import CONTROLLERS, TRAJECTORIES

pytestmark = pytest.mark.filterwarnings("ignore::drivetwin.DriveFaultWarning")


def busy_arm(overrides=None):
    sim = dt.load("two_link", overrides)
    sim.add_surface("floor", sim.read("tip_position") - [0, 0, 0.03], [0, 0, 1])
    sim.push("tip", force=[0, 0, -20])
    return sim


def values_of(p):
    """Anything that the declaration allows, with weight on its ends and on each decade."""
    decades = [sign * 10.0**power for power in range(-10, 10) for sign in (1, -1)]
    number = st.floats(p.min, p.max) | st.sampled_from(
        [p.min, p.max, *(x for x in decades if p.min <= x <= p.max)]
    )
    return {
        "flag": st.booleans(),
        "integer": st.integers(int(p.min), int(p.max)),
        "number": number,
        "optional": st.none() | number,
        "list": st.none() | number | st.lists(number, min_size=2, max_size=3),
        "vector3": st.none() | st.lists(number, min_size=3, max_size=3),
        "table": st.lists(st.lists(number, min_size=2, max_size=2), max_size=3),
        "text": st.text(max_size=8),
        "choice": st.sampled_from(p.choices or [None]),
    }[p.type]


def changes_of(parameters, most=4):
    """A few keys at a time: among many, some pair would nearly always be refused."""
    keys = st.sampled_from([p for p in parameters if not p.key.endswith((".kind", "duration"))])
    pairs = keys.flatmap(lambda p: st.tuples(st.just(p.key), values_of(p)))
    return st.lists(pairs, min_size=1, max_size=most).map(dict)


def is_refused_or_runs_finite(sim, changes, in_mid_run):
    sim.run(0.002 if in_mid_run else 0)
    before = sim.parameters()
    try:
        sim.set(changes)
    except dt.InputError:
        assert sim.parameters() == before
        return
    try:
        log = sim.run(0.03)
    except dt.DivergenceError as error:
        log = error.log
    for channel in log:
        assert np.isfinite(log[channel]).all(), channel


@settings(max_examples=600)
@given(changes_of(busy_arm().parameters()), st.booleans())
def test_any_setting_is_refused_or_runs_finite_or_stops_with_a_divergence(changes, in_mid_run):
    is_refused_or_runs_finite(busy_arm(), changes, in_mid_run)


@pytest.mark.parametrize("cls", [*CONTROLLERS.values(), *TRAJECTORIES.values()])
@settings(max_examples=40)
@given(data=st.data())
def test_so_does_any_controller_or_trajectory(cls, data):
    part = cls(**data.draw(changes_of(cls.declarations().values(), most=6)))
    role = "controller" if isinstance(part, dt.Controller) else "target"
    is_refused_or_runs_finite(busy_arm(), {role: part}, data.draw(st.booleans()))


def test_every_number_is_refused_beyond_its_range_with_its_key():
    sim = busy_arm()
    numbers = [p for p in sim.parameters() if p.type in ("integer", "number", "optional", "list")]
    assert len(numbers) > 150
    for p in numbers:
        outside = (math.nextafter(p.min, -math.inf), math.nextafter(p.max, math.inf))
        for value in (*outside, math.nan, "text", True):
            with pytest.raises(dt.InputError, match=p.key):
                sim.set(p.key, value)


@settings(max_examples=150)
@given(changes=changes_of(dt.Drive.declarations().values()))
def test_a_drive_survives_a_write_and_a_read(tmp_path, changes):
    try:
        drive = dt.Drive.load("harmonic_25", changes)
    except dt.InputError:
        return
    drive.save(tmp_path / "drive.toml")
    assert dt.Drive.load(tmp_path / "drive.toml") == drive


@settings(max_examples=150)
@given(changes=changes_of(busy_arm().parameters()))
def test_a_scenario_survives_a_write_and_a_read(tmp_path, changes):
    sim = busy_arm()
    try:
        sim.set(changes)
    except dt.InputError:
        return
    sim.save(tmp_path / "scenario.toml")
    assert dt.load(tmp_path / "scenario.toml").parameters() == sim.parameters()
