"""`sim.view()` in a real Jupyter kernel."""

import jupyter_client
import pytest

from viewer.desktop import await_window, has_display, quitting, window_is_open

pytest.importorskip("drivetwin._viewer")
pytestmark = pytest.mark.skipif(not has_display(), reason="./dev test provides a display")

SETUP = """
import drivetwin as dt

def mine(m):
    return m.model.gravity(m.measured_position) - 50 * m.measured_velocity

sim = dt.load("two_link")
"""
VIEW = "sim.view(size=(800, 500), quality='plain')"


class Notebook:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def reply(self):
        return self.client.get_shell_msg(timeout=120)["content"]

    def run(self, code):
        self.client.execute(code)
        reply = self.reply()
        assert reply["status"] == "ok", reply

    def open_viewer(self):
        # A failed cell would otherwise cancel any that is sent just after it.
        self.client.execute(VIEW, stop_on_error=False)
        return await_window()


@pytest.fixture
def notebook(tmp_path):
    manager, client = jupyter_client.manager.start_new_kernel(120, cwd=tmp_path)
    yield Notebook(manager, client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("controller", ["dt.StiffnessControl('soft')", "mine"])
def test_the_kernel_outlives_closing_reopening_and_an_interrupt(notebook, controller):
    notebook.run(f"{SETUP}\nsim.controller = {controller}")
    for ending in ["close", "interrupt", "close"]:
        window = notebook.open_viewer()
        if ending == "close":
            with quitting(window):
                assert notebook.reply()["status"] == "ok"
        else:
            notebook.manager.interrupt_kernel()
            assert notebook.reply()["ename"] == "KeyboardInterrupt"
        assert not window_is_open()
        notebook.run("assert len(sim.run(0.1)) == 100")
