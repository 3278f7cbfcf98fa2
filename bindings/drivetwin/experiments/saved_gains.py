"""Writes tuned gains into a task's own file, and leaves the rest of it as it is."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from .. import _core
from ..errors import InputError
from ..settings import PathOrName

BEGIN = "# Begin tuned gains."
END = "# End tuned gains."
BLOCK = re.compile(f"^{re.escape(BEGIN)}.*?^{re.escape(END)}", re.DOTALL | re.MULTILINE)


def save_gains(path: PathOrName, gains: Mapping[str, Mapping[str, float]], command: str) -> None:
    """Gains of other controllers that are already there stay, each with its own command."""
    text = Path(path).read_text("utf-8-sig")
    if not (found := BLOCK.search(text)):
        text = f"{text.rstrip()}\n\n{BEGIN}\n{END}\n"
        found = BLOCK.search(text)
    assert found
    tables = dict(
        re.findall(r"^\[task\.tuned\.(\w+)\](.*?)\s*(?=^\[|^# End)", found[0], re.S | re.M)
    )
    for kind, values in gains.items():
        lines = (f"\n{json.dumps(key)} = {value!r}" for key, value in values.items())
        tables[kind] = f"  # {command}{''.join(lines)}"
    block = "\n\n".join(f"[task.tuned.{kind}]{body}" for kind, body in tables.items())
    text = f"{text[: found.start()]}{BEGIN}\n{block}\n{END}{text[found.end() :]}"
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: the gains do not fit in: {error}. They are:\n{block}") from None
    _core.write_atomically(os.fspath(Path(path).resolve()), text)
