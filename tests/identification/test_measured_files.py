"""Files as people save them give the same numbers, or a message."""

import numpy as np
import pandas as pd
import pytest

import drivetwin as dt
from drivetwin.identification.measured import Measured

CLEAN = "time,position,torque\n0,0.5,-1.25\n0.002,0.75,2\n0.005,1.5,3e-2\n"
BODY = CLEAN.partition("\n")[2]
EXPECTED = [[0, 0.002, 0.005], [0.5, 0.75, 1.5], [-1.25, 2, 0.03]]
DEGREES = "0,28.64788976,-1250\n2,42.97183463,2000\n5,85.94366927,30\n"
SAME = {
    "crlf and bom": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "# " + CLEAN.replace(",", "   "),
    "capitals": "Time , POSITION, Torque\n" + BODY,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "title": "Bench 3, run 12, prüfstand\n\n" + CLEAN,
    "padded title": "Bench 3,,\n" + CLEAN,
    "comments": CLEAN.replace("0.005", "# paused, 1, 2\n0.005"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "text column": "".join(f'"a, b",{line}\n' for line in CLEAN.splitlines()),
    "units": "time [ms],position (deg),torque_mNm\n" + DEGREES,
    "row of units": "time,position,torque\nms,°,mNm\n" + DEGREES,
    "dates": "time,position,torque\n"
    + "".join(f"2025-03-01 10:00:0{line}\n" for line in BODY.splitlines()),
}
REFUSED = {
    "line 3, column 'position': 'n/a'": CLEAN.replace("0.75", "n/a"),
    "line 4, column 'torque': ''": CLEAN.replace(",3e-2", ""),
    "line 3, column 'time': '#DIV": CLEAN.replace("0.002", "#DIV/0!"),
    "line 4: time must rise": CLEAN.replace("0.005", "0.002"),
    "line 2: 5 cells": CLEAN.replace(".", ","),
    "comma where others have a point": CLEAN.replace(",", ";").replace("0.75", "0,75"),
    "thousands comma": 'time,position,torque\n0,1,"1,250"\n1,2,999\n',
    "unit that is not known": CLEAN.replace("position", "position (counts)"),
    "could be column 1": "time,position,position,torque\n0,1,2,3\n1,2,3,4\n",
    "say which column is time": BODY,
    "no rows": "time,position,torque\n",
    "not UTF-8": CLEAN.encode("utf-16").decode("latin-1"),
}


def read(data, **mapping):
    measured = Measured(data, **mapping)
    return [measured[name] for name in ("time", "position", "torque")]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "mesuré 1.csv"
        path.write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize("name", SAME)
def test_the_same_numbers(saved, name):
    np.testing.assert_allclose(read(saved(SAME[name])), EXPECTED, rtol=1e-8)


@pytest.mark.parametrize("cause", REFUSED)
def test_a_message_names_the_cause(saved, cause):
    with pytest.raises(dt.InputError, match=cause):
        read(saved(REFUSED[cause]))


def test_columns_by_position_and_by_name(saved):
    np.testing.assert_allclose(
        read(saved(BODY), columns={"time": 0, "position": "1", "torque": 2}), EXPECTED
    )
    odd = saved(CLEAN.replace("position", "Enc (counts)"))
    found = read(odd, columns={"position": "enc"}, scale={"position": 2, "torque": -1})
    np.testing.assert_allclose(found, np.multiply(EXPECTED, [[1], [2], [-1]]))
    with pytest.raises(dt.InputError, match="torque"):
        read(odd, columns={"torqe": 2})


def test_a_data_frame_with_dates_as_its_index():
    stamps = pd.Timestamp("2025-03-01") + pd.to_timedelta(EXPECTED[0], unit="s")
    frame = pd.DataFrame({"position": EXPECTED[1], "torque": EXPECTED[2]}, stamps.rename("time"))
    np.testing.assert_allclose(read(frame), EXPECTED)
    with pytest.raises(dt.InputError, match="row 1: torque"):
        read(frame.replace(2.0, np.nan))


@pytest.mark.parametrize(
    ("period", "fit", "cause"),
    [
        (1e3, "friction.coulomb", "Is its time in seconds"),
        (1e-3, "friction.colomb", "friction.coulomb"),
        (1e-3, "motor.pole_pairs", "cannot be fitted"),
        (1e-3, [], "fit is empty"),
    ],
)
def test_a_fit_refuses_bad_input(period, fit, cause):
    ramp = np.arange(100.0)
    with pytest.raises(dt.InputError, match=cause):
        dt.identify({"time": period * ramp, "position": ramp, "torque": ramp}, "qdd_6", fit)


def test_a_file_from_a_windows_spreadsheet(tmp_path):
    path, text = tmp_path / "a.csv", "Prüfstand\n" + SAME["row of units"]
    path.write_bytes(text.replace("°", "deg").encode("cp1252"))
    np.testing.assert_allclose(read(path), EXPECTED, rtol=1e-8)
    path.write_bytes(text.encode("cp1252"))
    with pytest.raises(dt.InputError, match="save it as 'CSV UTF-8'"):
        read(path)


@pytest.mark.parametrize(("step", "turn"), [(0.3, 2 * np.pi), (4.0, np.inf)])
def test_only_an_angle_that_stays_within_a_turn_is_unwrapped(step, turn):
    angle = step * np.arange(50)
    np.testing.assert_allclose(Measured({"position": angle % turn})["position"], angle)
