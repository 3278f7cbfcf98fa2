"""Prints the figures of "The coupling to MuJoCo" in docs/validation.md.

cd tests && ../dev run python -m engine.print_figures
"""

from itertools import product

import numpy as np

from . import test_closed_forms as forms
from . import test_coupling as coupling
from . import test_energy as energy
from .rigs import PRESETS

STEPPINGS, BOTH = energy.STEPPINGS, (False, True)

print(f"current step: {forms.current_step_error():.1e} A")
resonances = [forms.resonance_error(*case) for case in product(STEPPINGS, (2.0, 0.01))]
print(f"resonance: {max(resonances):.3%}")
impacts = product(STEPPINGS, BOTH, ("surface", "geom"))
print(f"energy account: {max(energy.closure_through_impact(*case) for case in impacts):.4%}")
print("lossless drift:", *(f"{way} {energy.lossless_drift(way):.4%}" for way in STEPPINGS))
gaps = np.max([coupling.differences(*coupling.both_steppings(c)) for c in coupling.CASES], axis=0)
print(f"auto against lockstep: {gaps[0]:.1e} rad, torque {gaps[1]:.3%}, peak force {gaps[2]:.3%}")
light = np.max([coupling.light_link_errors(*c) for c in product(PRESETS, BOTH, STEPPINGS)], axis=0)
print(f"light link: {light[0]:.1e} rad, force {light[1]:.3%}")
