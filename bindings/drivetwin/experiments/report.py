"""Verdicts and comparisons for people: as text, and as one HTML page."""

from __future__ import annotations

import base64
import io
import math
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from .. import _core
from ..text_table import aligned
from .jobs import METRICS, Verdict
from .results import display_unit, label_of

if TYPE_CHECKING:
    import pandas as pd

    from .comparing import Comparison
    from .tasks import Criterion

ALWAYS_SHOWN = ("energy", "heat", "saturated_time")


def _number(value: float, metric: str) -> str:
    """Three digits, without an exponent."""
    value *= display_unit(metric)[1]
    if not math.isfinite(value):
        return "-" if math.isnan(value) else "never"
    return f"{float(f'{value:.3g}'):.9f}".rstrip("0").rstrip(".")


def _heading(metric: str) -> str:
    unit = display_unit(metric)[0]
    return f"{metric} ({unit})" if unit else metric


def _overview(comparison: Comparison) -> dict[str, list[dict[str, Any]]]:
    """For each task, a cell for each controller. The best passes most, then has the least."""
    overview = {}
    for task, rows in comparison.summary.groupby("task", sort=False):
        best = rows.sort_values(["passed", "median"], ascending=[False, True]).index[0]
        overview[str(task)] = [
            {
                "controller": row.controller,
                "passed": f"{row.passed}/{row.runs}",
                "metric": _heading(row.metric),
                "median": _number(row["median"], row.metric),
                "range": " to ".join(
                    dict.fromkeys(_number(row[end], row.metric) for end in ("min", "max"))
                ),
                "broke": row.broke,
                "grade": "all" if row.passed == row.runs else "some" if row.passed else "none",
                "best": index == best and row.passed > 0,
            }
            for index, row in rows.iterrows()
        ]
    return overview


def summary_text(comparison: Comparison) -> str:
    lines = []
    for task, cells in _overview(comparison).items():
        lines += [[f"{task}: {cells[0]['metric']}", "passed", "median", "range", "broke"]]
        for cell in cells:
            name = f"{'*' if cell['best'] else ' '} {cell['controller']}"
            lines += [[name, cell["passed"], cell["median"], cell["range"], cell["broke"]]]
        lines += [[""] * 5]
    table = comparison.table
    raised = table[table.outcome.isin(["error", "refused"])].drop_duplicates("controller")
    return "\n".join(
        [
            aligned(lines),
            "* passes most often and, of those, has the lowest median",
            *(f"{run.controller}, {run.outcome}: {run.reason}" for run in raised.itertuples()),
        ]
    )


def verdict_text(verdict: Verdict, criterion: Criterion) -> str:
    lines = [["Task", "value", "limit"]]
    for metric in dict.fromkeys([criterion.metric, *criterion.limits, *ALWAYS_SHOWN]):
        limit = _number(criterion.limits[metric], metric) if metric in criterion.limits else ""
        lines.append([_heading(metric), _number(verdict.metrics[metric], metric), limit])
    return f"{aligned(lines)}\n{verdict.headline}"


def _render(template: str, **values: Any) -> str:
    import jinja2

    pages = jinja2.FunctionLoader(lambda name: (files(__package__) / name).read_text("utf-8"))
    environment = jinja2.Environment(
        loader=pages, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template(template).render(values)


def render_overview(comparison: Comparison) -> str:
    return _render("overview.html", overview=_overview(comparison))


def render_report(comparison: Comparison) -> str:
    return _render(
        "report.html",
        overview=_overview(comparison),
        tasks=[_section(comparison, name) for name in comparison.tasks],
        runs=len(comparison),
        seeds=comparison.table.seed.nunique(),
        metrics=METRICS.values(),
        version=_core.__version__,
    )


def _section(comparison: Comparison, name: str) -> dict[str, Any]:
    record = comparison.tasks[name]
    runs = comparison.table[comparison.table.task == name]
    limited = [metric for criterion in record.criteria.values() for metric in criterion.limits]
    metrics = list(dict.fromkeys([record.metric, *limited, *ALWAYS_SHOWN]))
    stopped = runs[~runs.outcome.isin(["passed", "failed"])]
    return {
        "name": name,
        "description": record.description,
        "figure": _figure(comparison, name),
        "headings": [_heading(metric) for metric in metrics],
        "cases": {
            case: _case_rows(runs[runs.case == case], metrics, criterion.limits)
            for case, criterion in record.criteria.items()
        },
        "stopped": stopped.drop_duplicates(["case", "controller", "outcome"]).to_dict("records"),
        "gains": {
            who: (entry.origin, [f"{k} = {label_of(v)}" for k, v in entry.settings.items()])
            for who, entry in record.entries.items()
        },
    }


def _case_rows(runs: pd.DataFrame, metrics: list[str], limits: dict[str, float]) -> dict[str, Any]:
    def cell(values: pd.Series[float], metric: str) -> dict[str, Any]:
        values = values.dropna()
        return {
            "median": _number(values.median(), metric),
            "worst": _number(values.max(), metric),
            "over": values.max() > limits.get(metric, math.inf),
        }

    return {
        "limits": [_number(limits[m], m) if m in limits else "" for m in metrics],
        "rows": [
            (who, f"{own.passed.sum()}/{len(own)}", [cell(own[m], m) for m in metrics])
            for who, own in runs.groupby("controller", sort=False)
        ],
    }


def _figure(comparison: Comparison, task: str) -> str:
    import matplotlib.pyplot as plt

    with plt.ioff():
        figure = comparison.plot(task)
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    plt.close(figure)
    return base64.b64encode(image.getvalue()).decode()
