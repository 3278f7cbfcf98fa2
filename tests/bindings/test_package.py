import ast
import subprocess
import sys
from pathlib import Path

import drivetwin as dt
from drivetwin import _core
from drivetwin.declared import CONTROLLERS, TRAJECTORIES

BINDINGS = Path(__file__).parents[2] / "bindings"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_stubs_and_the_reference_page_are_up_to_date():
    done = python(BINDINGS / "generate", "--check")
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_public_name_exists_and_every_kind_is_public():
    public = [getattr(dt, name) for name in dt.__all__]
    assert all(cls in public for cls in (*CONTROLLERS.values(), *TRAJECTORIES.values()))


def test_the_extensions_stub_names_exactly_what_it_has():
    tree = ast.parse((BINDINGS / "drivetwin" / "_core.pyi").read_text())
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}

    def declared(node):
        named = (n for n in node.body if hasattr(n, "name") or hasattr(n, "target"))
        names = {getattr(n, "name", None) or n.target.id for n in named}
        bases = [classes[base.id] for base in getattr(node, "bases", []) if base.id in classes]
        return public(names.union(*map(declared, bases)))

    def public(names):
        return {name for name in names if not name.startswith("_")}

    type_check_only = {name for name, node in classes.items() if node.decorator_list}
    assert declared(tree) - type_check_only == public(dir(_core))
    for name, node in classes.items():
        if name not in type_check_only and not name.endswith("Error"):
            assert declared(node) == public(dir(getattr(_core, name))), name


def test_a_run_loads_no_heavy_library():
    done = python(
        "-c", "import sys, drivetwin as dt; dt.load('two_link').run(0.01); print(*sys.modules)"
    )
    loaded = set(done.stdout.split())
    assert "drivetwin.log" in loaded
    assert not loaded & {"matplotlib", "pandas", "scipy", "mujoco", "drivetwin._viewer"}
