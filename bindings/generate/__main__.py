"""Rewrites the files that are made from the declarations. With --check, only names stale ones."""

import subprocess
import sys
from pathlib import Path

from reference import reference_page
from stubs import declared_stub, package_stub

ROOT = Path(__file__).resolve().parents[2]


def formatted(code: str, name: str) -> str:
    for tool in (["check", "--select", "I,RUF022", "--fix"], ["format"]):
        command = ["ruff", *tool, "--quiet", "--stdin-filename", name]
        code = subprocess.check_output(command, input=code, cwd=ROOT, encoding="utf-8")
    return code


def main() -> int:
    stubs = {
        "bindings/drivetwin/__init__.pyi": package_stub(),
        "bindings/drivetwin/declared.pyi": declared_stub(),
    }
    files = {name: formatted(code, name) for name, code in stubs.items()}
    files["docs/reference.md"] = reference_page()
    stale = [
        name
        for name, text in files.items()
        if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
    ]
    if "--check" in sys.argv[1:]:
        for name in stale:
            print(f"{name} is out of date; run ./dev generate")
        return 1 if stale else 0
    for name in stale:
        (ROOT / name).write_text(files[name], "utf-8")
        print(f"Wrote {name}")
    return 0


sys.exit(main())
