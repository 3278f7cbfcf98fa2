"""What every installation must be able to do."""

import sys
from pathlib import Path

import mujoco
import numpy as np

import drivetwin as dt

package = Path(dt.__file__).parent
assert package.is_relative_to(sys.prefix), package
for name in ("py.typed", "__init__.pyi", "declared.pyi", "_core.pyi"):
    assert (package / name).is_file(), name

sim = dt.load("two_link")
sim.controller = dt.Impedance(stiffness=2000.0, damping=200.0)
sim.target = [0.4, -0.8]
log = sim.run(2.0)
np.testing.assert_allclose(log["link_position"][-1], [0.4, -0.8], atol=0.02)
np.testing.assert_allclose(sim.mj_data.qpos, log["link_position"][-1], atol=1e-6)
assert dt.Simulation(sim.mj_model, dt.Drive.load("harmonic_32")).run(0.1).to_pandas().size

mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
libraries = [Path(path) for path in mapped if "libmujoco.so" in path]
assert [path.parent for path in libraries] == [Path(mujoco.__file__).parent], libraries
print(f"drivetwin {dt.__version__} works with MuJoCo {mujoco.__version__}")
