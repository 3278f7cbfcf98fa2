import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import drivetwin as dt


def hold(m):
    return dt.Command(m.target_position, stiffness=2000, damping=200)


def test_a_second_thread_is_turned_away_and_the_first_is_undisturbed(sim):
    inside, go_on = threading.Event(), threading.Event()

    def pause(m):
        inside.set()
        go_on.wait(30)
        return hold(m)

    alone = sim.copy()
    alone.controller, sim.controller = hold, pause
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sim.run, 0.05)
        inside.wait(30)
        for intrude in (lambda: sim.run(1), sim.reset, sim.copy, lambda: sim.set("payload", 1)):
            with pytest.raises(RuntimeError, match="another thread"):
                intrude()
        go_on.set()
    assert_array_equal(running.result()["current_q"], alone.run(0.05)["current_q"])


@pytest.mark.parametrize("controller", ["pid", hold])
def test_simulations_in_threads_agree_with_one_alone(controller):
    def run(_=None):
        sim = dt.load("two_link", {"target": [0.4, -0.7]})
        sim.controller = controller
        return sim.run(0.5)["current_q"]

    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(run, range(4)):
            assert_array_equal(result, run())


@pytest.mark.parametrize("controller", ["pid", hold])
def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_run(sim, controller):
    def interrupt():
        while sim.time < 0.2:
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    sim.controller = controller
    thread = threading.Thread(target=interrupt, daemon=True)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        sim.run(3000, log_rate=100)
    signal.signal(signal.SIGINT, previous)
    assert 0.2 <= sim.time < 3000
    assert sim.interrupted_log["time"][-1] == pytest.approx(sim.time, abs=0.01)
    assert len(sim.run(0.01)) == 10


def test_the_interpreter_can_exit_while_a_background_run_goes_on():
    script = """if True:
        import threading, time, drivetwin as dt
        sim = dt.load("two_link")
        log = sim.run(0.01)
        threading.Thread(target=sim.run, args=(1e6, 0), daemon=True).start()
        while sim.time < 1: time.sleep(0.001)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
