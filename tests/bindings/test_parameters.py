import gc
import inspect
import pickle
from types import SimpleNamespace

import pytest

import drivetwin as dt


def test_drive_attributes_follow_the_declarations():
    drive = dt.Drive.load("harmonic_25")
    drive.motor.resistance = 0.5
    assert drive.get("motor.resistance") == 0.5
    assert isinstance(drive.motor.pole_pairs, int)
    assert "flux_linkage" in dir(drive.motor)
    assert drive != dt.Drive.load("harmonic_25")
    assert drive == pickle.loads(pickle.dumps(drive)) == drive.copy()
    assert drive.friction.coulomb > drive.ideal().friction.coulomb == 0


def test_mistakes_are_refused_and_change_nothing():
    drive = dt.Drive.load("harmonic_25")
    with pytest.raises(AttributeError, match="did you mean 'resistance'"):
        drive.motor.resistence = 1
    with pytest.raises(AttributeError, match="did you mean 'motor'"):
        _ = drive.moter
    with pytest.raises(dt.InputError, match="ohm"):
        drive.set({"gear.ratio": 50, "motor.resistance": 0})
    with pytest.raises(TypeError, match="whole parameter"):
        drive.gear.stiffness[0] = 1
    assert drive == dt.Drive.load("harmonic_25")


def test_arguments_by_position_name_and_section():
    assert dt.PID(1, 2, 3) == dt.PID(kp=1, ki=2, kd=3)
    assert dt.PID(cascade={"kp": 4}).cascade.kp == 4
    assert list(inspect.signature(dt.Impedance).parameters)[:2] == ["stiffness", "damping"]
    assert repr(dt.Impedance([1, 2], gravity=False)) == (
        "Impedance(stiffness=[1.0, 2.0], gravity=False)"
    )
    with pytest.raises(dt.InputError, match="did you mean 'stiffness'"):
        dt.Impedance(stifness=1)
    with pytest.raises(TypeError, match="kp"):
        dt.PID(1, kp=2)


def test_a_part_is_switched_on_by_being_given():
    observer = dt.Impedance(observer=SimpleNamespace(bandwidth=80)).observer
    assert (observer.enabled, observer.bandwidth) == (True, 80)
    assert dt.Impedance(observer=True).observer.enabled
    assert not dt.Impedance(observer=None).observer.enabled
    with pytest.raises(dt.InputError, match="bandwidth"):
        dt.Impedance(observer=80)


def test_an_assigned_controller_and_its_simulation_share_their_values(sim):
    sim.controller = law = dt.Impedance(stiffness=200)
    assert sim.controller is law
    law.stiffness = 100
    assert sim.get("controller.stiffness") == 100
    sim.schedule(0.01, {"controller.stiffness": 300})
    assert sim.run(0.02)["stiffness_demand"][-1, 0] == pytest.approx(300, rel=0.02)
    assert law.stiffness == 300
    with pytest.raises(dt.InputError):
        law.stiffness = [1, 2, 3]
    assert law.stiffness == 300


@pytest.mark.parametrize("successor", ["impedance", "pid", lambda m: 0.0])
def test_a_replaced_controller_keeps_its_values_and_stands_alone(sim, successor):
    law = sim.controller
    sim.set("controller.damping", 12)
    sim.controller = successor
    before = sim.parameters("controller.")
    law.stiffness = 5
    assert (law.stiffness, law.damping) == (5, 12)
    assert sim.parameters("controller.") == before


def test_a_controller_belongs_to_the_simulation_that_got_it_last(sim):
    other = sim.copy()
    sim.controller = other.controller = law = dt.PID(kp=100)
    law.kp = 200
    assert (sim.controller.kp, other.controller.kp) == (100, 200)


def test_a_controller_outlives_the_name_of_its_simulation():
    law = dt.load("two_link", {"controller": dt.PID(kd=7)}).controller
    gc.collect()
    assert law == dt.PID(kd=7)
