import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import drivetwin as dt


def test_shapes_and_types(sim):
    log = sim.run(0.05)
    assert log["time"].shape == (50,)
    assert log["link_position"].shape == log.active("current_limit").shape == (50, 2)
    assert log["tip_position"].shape == (50, 3)
    assert log["status"].dtype.kind == "i"
    assert log.peak("gear_torque").shape == (2,)
    assert "50 samples of shoulder, elbow" in repr(log)


def test_arrays_are_shared_and_outlive_log_and_simulation():
    log = dt.load("two_link").run(0.05)
    positions = log["link_position"]
    assert np.shares_memory(positions, log["link_position"])
    assert not positions.flags.writeable
    expected = positions.copy()
    del log
    gc.collect()
    dt.load("two_link", {"start_position": 1.0}).run(0.05)
    assert_array_equal(positions, expected)


def test_chosen_channels_and_no_samples(sim):
    log = sim.run(0.01, log_rate=20000, channels=["current_q"])
    assert (log.channels, len(log)) == (["time", "current_q"], 200)
    with pytest.raises(dt.InputError, match="link_position"):
        log["link_position"]
    empty = sim.run(0.1, log_rate=0)
    assert empty["link_position"].shape == (0, 2)
    assert empty.peak("gear_torque")[0] > 10
    assert empty.energy.supply > 0


def test_active_decodes_the_limit_that_binds(sim):
    sim.set("drive.elbow.limits.torque", 5)
    log = sim.run(0.05)
    assert_array_equal(log.active("torque_limit")[-1], [False, True])
    assert log.status_times["elbow", "torque_limit"] == pytest.approx(0.05, abs=2e-3)
    with pytest.raises(dt.InputError, match="did you mean 'torque_limit'"):
        log.active("torque_limt")


def test_the_table_the_file_and_a_pickle_hold_the_same_numbers(sim, tmp_path):
    log = sim.run(0.05)
    table = log.to_pandas()
    assert_array_equal(table["link_position.elbow"], log["link_position"][:, 1])
    assert_array_equal(table["tip_position.z"], log["tip_position"][:, 2])
    log.save(tmp_path / "läuft.csv")
    saved = pd.read_csv(tmp_path / "läuft.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(saved, table, check_dtype=False, check_exact=True)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(log)).to_pandas(), table)


def test_a_log_keeps_the_scenario_that_it_was_run_on(tmp_path):
    sim = dt.load("two_link", {"payload": 1})
    first = sim.run(0.01)
    sim.reset()
    sim.set("payload", 2)
    second = sim.run(0.01)
    del sim
    for log, payload in ((first, 1), (second, 2)):
        log.save(tmp_path / "run.csv")
        assert dt.load(tmp_path / "run.csv.toml").get("payload") == payload


def test_the_plot_shows_the_give_of_a_stiff_arm_and_keeps_its_labels_inside():
    sim = dt.load("two_link")
    sim.push("tip", force=[0, 0, -20], start=0.5, duration=1.0)
    log = sim.run(3.0)
    figure = log.plot()
    figure.canvas.draw()
    error = log["link_position"] - log["target_position"]
    assert_array_equal(figure.axes[0].lines[1].get_ydata(), 1e3 * error[:, 1])
    assert min(axes.yaxis.label.get_window_extent().x0 for axes in figure.axes) >= 0


def test_the_plot_shows_what_happened_with_units(sim):
    sim.push("tip", force=[0, 0, -20])
    labels = [axes.get_ylabel() for axes in sim.run(0.05).plot().axes]
    assert {"link position (rad)", "gear torque (Nm)", "push force (N)"} <= set(labels)
    assert "contact force (N)" not in labels
    assert len(sim.run(0.01, channels=["voltage_q", "tip_position"]).plot().axes) == 2


def test_a_plot_names_many_joints_once(tmp_path):
    link = '<body pos="0 0 -0.1"><joint axis="0 1 0"/><geom size="0.02"/>'
    chain = f"<mujoco><worldbody>{link * 12}{'</body>' * 12}</worldbody></mujoco>"
    (tmp_path / "chain.xml").write_text(chain)
    figure = dt.load(tmp_path / "chain.xml").run(0.01).plot(["link_velocity", "gear_twist"])
    assert [len(legend.texts) for legend in figure.legends] == [12]
    assert [axes.get_legend() for axes in figure.axes] == [None, None]
