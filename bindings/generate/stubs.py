"""Type stubs for what the package makes at run time."""

from collections.abc import Iterator, Mapping
from textwrap import indent

import drivetwin
from drivetwin.declared import CONTROLLERS, TRAJECTORIES
from drivetwin.parameters import Parameter, Registered, names_under

HEADER = "# Written by ./dev generate from the declarations. Do not edit.\n"

DECLARED_IMPORTS = """
from typing import Any, Literal

from .parameters import Controller, Declared, Registered, Section, Trajectory

CONTROLLERS: dict[str, type[Registered]]
TRAJECTORIES: dict[str, type[Registered]]
"""

# A list reads as one number, a list or None, which callers know and a checker cannot.
TYPES = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "optional": "float | None",
    "list": "Any",
    "vector3": "Any",
    "table": "Any",
    "text": "str",
}


def package_stub() -> str:
    public = vars(drivetwin)["_PUBLIC"]
    imports = (f"from .{module} import {name}" for name, module in public.items())
    return "\n".join([HEADER, *imports, f"__all__ = {drivetwin.__all__}", "__version__: str"])


def declared_stub() -> str:
    parts = [HEADER, DECLARED_IMPORTS]
    parts += _classes("DriveParameters", "Declared", drivetwin.Drive.declarations(), "", "")
    for cls in (*CONTROLLERS.values(), *TRAJECTORIES.values()):
        base = cls.__bases__[0].__name__
        parts += _classes(cls.__name__, base, cls.declarations(), "", _constructor(cls))
    return "\n".join(parts)


def _type_of(parameter: Parameter) -> str:
    return TYPES.get(parameter.type) or f"Literal{list(parameter.choices)}"


def _classes(
    name: str, base: str, declared: Mapping[str, Parameter], prefix: str, constructor: str
) -> Iterator[str]:
    """The class for the keys under `prefix`, after those for its sections."""
    lines = []
    for attribute in names_under(declared, prefix):
        if parameter := declared.get(prefix + attribute):
            unit = f" [{parameter.unit}]" if parameter.unit else ""
            lines.append(f"{attribute}: {_type_of(parameter)}")
            lines.append(f'"""{parameter.description}{unit} """')
            continue
        section = f"_{name.lstrip('_')}{attribute.title().replace('_', '')}"
        yield from _classes(section, "Section", declared, f"{prefix}{attribute}.", "")
        lines.append(f"@property\ndef {attribute}(self) -> {section}: ...")
        lines.append(f"@{attribute}.setter\ndef {attribute}(self, value: object) -> None: ...")
    yield f"class {name}({base}):\n" + indent("\n".join([*lines, constructor]), "    ")


def _constructor(cls: type[Registered]) -> str:
    declared = cls.declarations()

    def argument(name: str) -> str:
        return f"{name}: {_type_of(declared[name]) if name in declared else 'object'} = ..."

    others = [name for name in names_under(declared, "") if name not in cls._positional]
    arguments = ["self", *map(argument, cls._positional)]
    arguments += ["*", *map(argument, others)] if others else []
    return f"def __init__({', '.join(arguments)}) -> None: ..."
