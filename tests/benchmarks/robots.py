"""Robots for the benchmarks, beside the bundled ones."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
BUNDLED = ROOT / "models/robots"
PUBLIC = ROOT.parent / "shared/data/robots"


def write_chains(path, chains, links):
    """Serial arms side by side, with axes that alternate as in a real one, over a floor."""
    text = '<mujoco><compiler angle="radian"/><worldbody><geom type="plane" size="9 9 1"/>'
    length = 1.1 / links
    for chain in range(chains):
        for link in range(links):
            place = f"{3 * chain} 0 0.3" if link == 0 else f"0 0 {length}"
            text += f"""<body name="b{chain}_{link}" pos="{place}" euler="0 {1.2 / links} 0">
              <joint name="j{chain}_{link}" axis="0 {link % 2} {1 - link % 2}" range="-2.9 2.9"/>
              <geom type="capsule" fromto="0 0 0 0 0 {length}" size="{0.25 * length}"
                    mass="{14 / links * (1.5 - link / links)}"/>"""
        text += f'<site name="tip{chain or ""}" pos="0 0 {length}"/>' + "</body>" * links
    path.write_text(text + "</worldbody></mujoco>")
    return path
