"""docs/reference.md: every key, channel, status and energy term."""

import json
from collections.abc import Iterable, Mapping, Sequence

import drivetwin as dt
from drivetwin import _core
from drivetwin.declared import CONTROLLERS, TRAJECTORIES
from drivetwin.parameters import Parameter, Registered

INTRODUCTION = """\
<!-- Written by ./dev generate from the declarations. Do not edit. -->
# Reference

A key is the same in a scenario file, in `--set key=value`, in the overrides of `dt.load`, and in
`sim.set`. Units are SI, with radians and degrees Celsius. "auto" (`None` in Python) leaves a value
to be derived. Where a list is allowed for joints, one number stands for all. Ranges include both
ends.

[Scenario](#scenario) · [Surfaces](#surfaces) · [Pushes](#pushes) · [Drives](#drives) ·
[Controllers](#controllers) · [Trajectories](#trajectories) · [Log channels](#log-channels) ·
[Limits and faults](#limits-and-faults) · [Energy](#energy)
"""

# Keys that choose or do something, and so have no declaration.
ACTIONS = [
    ("`model`", "An MJCF or URDF file. Only at the start"),
    ("`drives`", 'A preset or drive file for all joints, or "auto". Only at the start'),
    ("`drive.JOINT.preset`", "A preset or drive file. JOINT may be `*`, here and below"),
    ("`drive.JOINT.ideal`", "true takes away that drive's imperfections"),
    ("`controller`, `controller.kind`", "A new [controller](#controllers) with its defaults"),
    ("`target`", "Joint positions to hold"),
    ("`target.kind`", "A [trajectory](#trajectories), which starts when this is set"),
    ("`push.NAME.trajectory.kind`", "A trajectory for that push"),
    ("`actuator.NAME`", "The control of one of the model's own actuators"),
    ("`body.NAME.position`, `.velocity`", "Moves a free body, in the world frame"),
    ("`emergency_stop`, `clear_faults`", "true acts once"),
    ("`calibrate`", "Finds the encoder's zero on the named joint, or with true on all"),
]

NUMBER_FORMS = {"integer": "whole, ", "list": "list, ", "vector3": "three, ", "table": "rows, "}
SHAPES = {"scalar": "1", "joints": "joints", "vector": "x, y, z", "coordinates": "MuJoCo's"}


def reference_page() -> str:
    sections = [INTRODUCTION, *_scenario(), *_drives()]
    sections += _kinds("Controllers", "controller", CONTROLLERS)
    sections += _kinds("Trajectories", "target", TRAJECTORIES)
    return "\n".join([*sections, *_log()])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |\n" for line in lines)


def _default(parameter: Parameter) -> str:
    value = parameter.value
    if isinstance(value, float):
        return f"{value:g}"
    return "auto" if value is None else json.dumps(value)


def _allowed(parameter: Parameter) -> str:
    if parameter.type in ("flag", "text", "choice"):
        return ", ".join(parameter.choices) or parameter.type
    return f"{NUMBER_FORMS.get(parameter.type, '')}{parameter.min:g} to {parameter.max:g}"


def _keys(parameters: Iterable[Parameter]) -> str:
    rows = ((f"`{p.key}`", _default(p), p.unit, _allowed(p), p.description) for p in parameters)
    return _table(("Key", "Default", "Unit", "Allowed", "Meaning"), rows)


def _scenario() -> list[str]:
    return [
        "## Scenario\n",
        _keys(_core.scenario_declarations()),
        _table(("Key", "Meaning"), ACTIONS),
        "## Surfaces\n\nUnder `surface.NAME.`; a surface is made when its name is first used.\n",
        _keys(_core.surface_declarations()),
        "## Pushes\n\nUnder `push.NAME.`; a push is made when its name is first used.\n",
        _keys(_core.push_declarations()),
    ]


def _drives() -> list[str]:
    declared = dt.Drive.declarations()
    parts = [
        "## Drives\n\nUnder `drive.JOINT.`, or bare in a drive file. The defaults stand where a "
        "preset says nothing.\n"
    ]
    for section in dict.fromkeys(key.partition(".")[0] for key in declared):
        inside = (p for key, p in declared.items() if key.partition(".")[0] == section)
        parts += [f"### {section}\n", _keys(inside)]
    return parts


def _kinds(title: str, role: str, classes: Mapping[str, type[Registered]]) -> list[str]:
    """Keys that every kind declares alike are listed once."""
    tables = [list(cls.declarations().values()) for cls in classes.values()]
    common = [p for p in tables[0] if all(p in table for table in tables)]
    parts = [f"## {title}\n\nUnder `{role}.`, or as arguments and attributes in Python.\n"]
    for (kind, cls), table in zip(classes.items(), tables, strict=True):
        parts.append(f"### {kind}\n\n`dt.{cls.__name__}({', '.join(cls._positional)})`\n")
        parts.append(_keys(p for p in table if p not in common))
    return parts + ([f"### All {title.lower()}\n", _keys(common)] if common else [])


def _log() -> list[str]:
    channels = (
        (f"`{c.name}`", c.unit, SHAPES[c.shape], "yes" if c.by_default else "", c.description)
        for c in dt.CHANNELS.values()
    )
    statuses = (
        (str(bit), f"`{name}`", "fault" if is_fault else "limit")
        for bit, (name, is_fault) in enumerate(_core.STATUS_IS_FAULT.items())
    )
    terms = ((f"`{name}`", kind, meaning) for name, kind, meaning in _core.ENERGY_TERMS)
    return [
        "## Log channels\n",
        _table(("Channel", "Unit", "Columns", "By default", "Meaning"), channels),
        "## Limits and faults\n\nThe bits of `status`; `log.active(name)` decodes them. A limit "
        "comes and goes. A fault holds until it is cleared.\n",
        _table(("Bit", "Name", "Kind"), statuses),
        "## Energy\n\nAttributes of `log.energy`, in J over that run. `supply` = `stored` + "
        "`work` + `losses` + `residual`.\n",
        _table(("Term", "Kind", "Meaning"), terms),
    ]
