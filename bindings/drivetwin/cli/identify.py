"""Fit parameters of a drive to measured CSV files, and write the drive and a plot."""

import argparse
import io
import os
from pathlib import Path

from .. import _core
from ..errors import InputError
from ._scenario import parse_setting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="FILE.csv")
    parser.add_argument("--drive", required=True, help="the preset or .toml file to start from")
    parser.add_argument(
        "--fit",
        required=True,
        action="extend",
        type=lambda text: [key.strip() for key in text.split(",")],
        metavar="KEY,KEY",
        help="such as friction.coulomb,load.inertia",
    )
    for flag, metavar, meaning in (
        ("--column", "SIGNAL=NAME", "a signal's column, by name or by position from 0"),
        ("--scale", "SIGNAL=FACTOR", "multiply a signal, such as torque=-1"),
        ("--set", "KEY=VALUE", "a known or starting value of the drive or the load"),
    ):
        parse = _parse_column if flag == "--column" else parse_setting
        parser.add_argument(
            flag, action="append", default=[], type=parse, metavar=metavar, help=meaning
        )
    parser.add_argument("--joint", help="in a log of several joints")
    parser.add_argument("--cutoff", type=float, metavar="HZ", help="compare signals below this")
    parser.add_argument("--kind", choices=["motion", "voltage", "points"])
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE.toml",
        help="the plot goes beside it, as .svg; by default NAME_fit.toml, which is not overwritten",
    )


def _parse_column(text: str) -> tuple[str, str]:
    return parse_setting(text)[0], text.partition("=")[2].strip()


def main(arguments: argparse.Namespace) -> int:
    from ..drive import Drive
    from ..identification.fit import identify

    out = _output_path(arguments)
    settings = dict(arguments.set)
    load = {key[5:]: settings.pop(key) for key in list(settings) if key.startswith("load.")}
    result = identify(
        arguments.data,
        Drive.load(arguments.drive, settings),
        arguments.fit,
        columns=dict(arguments.column),
        scale=dict(arguments.scale),
        joint=arguments.joint,
        load=load,
        cutoff=arguments.cutoff,
        kind=arguments.kind,
    )
    print(result)
    result.save(out)
    picture = io.StringIO()
    result.plot().savefig(picture, format="svg")
    _core.write_atomically(os.fspath(out.with_suffix(".svg")), picture.getvalue())
    print(f"Wrote {out} and {out.with_suffix('.svg')}")
    return 0


def _output_path(arguments: argparse.Namespace) -> Path:
    out: Path | None = arguments.out
    if out is None:
        stem = f"{Path(arguments.data[0]).stem}_fit"
        out, number = Path(f"{stem}.toml"), 1
        while out.exists() or out.with_suffix(".svg").exists():
            number += 1
            out = Path(f"{stem}{number}.toml")
    if out.suffix.lower() != ".toml" or not out.parent.is_dir():
        raise InputError(f"--out {out}: must be a .toml file in a folder that exists")
    return out
