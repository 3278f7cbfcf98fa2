"""Finished runs, kept so that an interrupted sweep can go on."""

from __future__ import annotations

import hashlib
import json
import os
import pickle
from collections.abc import Sequence
from pathlib import Path

import cloudpickle

from .. import _core
from ..errors import InputError
from ..settings import PathOrName
from .jobs import METRICS, Job, Verdict
from .running import Finished

FORMAT = 1


def fingerprint(jobs: Sequence[Job]) -> str:
    """Differs if any run could: by its keys, its model, a user's controller or the version."""
    digest = hashlib.sha256(f"{_core.__version__} {list(METRICS)}".encode())
    seen: dict[int, int] = {}
    for job in jobs:
        for part in (job.base, job.own):
            if id(part) not in seen:
                seen[id(part)] = len(seen)
                digest.update(_content(part))
        digest.update(repr((seen[id(job.base)], seen[id(job.own)], job.settings)).encode())
    return digest.hexdigest()


def _content(part: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(part))
    except (pickle.PicklingError, TypeError):
        return os.urandom(16)  # nothing can show that it is still the same


class Checkpoint:
    """A file of JSON lines: a header, then one line for each finished run."""

    def __init__(self, path: PathOrName, sweep: str) -> None:
        self._path = Path(path)
        header = json.dumps({"format": FORMAT, "sweep": sweep})
        saved = self._path.read_bytes() if self._path.exists() else b""
        if saved and not saved.startswith(header.encode()):
            raise InputError(
                f"{path} is not a checkpoint of this sweep: its scenario, grid or version differs. "
                "Delete it, or name another file"
            )
        # What follows the last line break is a line that a crash cut short.
        lines = saved.split(b"\n")[1:-1]
        try:
            self.finished = {i: Verdict(*verdict) for i, *verdict in map(json.loads, lines)}
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is damaged: {error}") from None
        _core.write_atomically(os.fspath(path), header + "\n" + _lines(list(self.finished.items())))

    def add(self, finished: Finished) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_lines(finished))


def _lines(finished: Finished) -> str:
    return "".join(json.dumps([index, *verdict[:3]]) + "\n" for index, verdict in finished)
