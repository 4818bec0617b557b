"""Shows the rows that `compare` finds, as a table or a plot."""

import io
from pathlib import Path
from typing import Any

from wordbridge.cli.output import print_json, print_table
from wordbridge.cli.saving import write_pieces
from wordbridge.extras import require

Row = dict[str, Any]


def print_comparison(rows: list[Row], style: str) -> None:
    if style == "json":
        print_json(rows)
    elif rows:
        headers = [name.replace("p_at_", "P@").replace("_", " ") for name in rows[0]]
        cells = ([_cell(name, value) for name, value in row.items()] for row in rows)
        print_table(headers, cells, "github" if style == "markdown" else "simple")


def _cell(name: str, value: Any) -> object:
    from wordbridge.evaluation.paired import SIGNIFICANT

    if name == "interval":
        return "{:.1f} to {:.1f}".format(*value)
    if name == "p_value":
        if value is None:
            return "best"
        return f"{value:.3f}, {'worse' if value < SIGNIFICANT else 'no clear gap'}"
    return f"{value:.2f}" if "p_at_" in name else value


def plot_comparison(rows: list[Row], path: Path) -> None:
    """Draws P@1 as grouped bars: the rules of a method, or the global and the local map of a neighbourhood."""
    bars: dict[str, dict[str, float]] = {}
    for row in rows:
        if "neighborhood" in row:
            bars[f"{row['method']}: {row['neighborhood']}"] = {
                kind: row[f"{kind}_p_at_1"] for kind in ("global", "local")
            }
        else:
            bars.setdefault(f"{row['method']} ({row['normalize']})", {})[row["retrieval"]] = row["p_at_1"]
    series = list(dict.fromkeys(name for group in bars.values() for name in group))
    height = 1.5 + 0.16 * len(bars) * (len(series) + 1)
    figure = require("matplotlib.figure", "plot").Figure((9, height), layout="constrained")
    axes = figure.subplots()
    for offset, name in enumerate(series):
        found = {
            place + offset / (len(series) + 1): group[name]
            for place, group in enumerate(bars.values())
            if name in group
        }
        axes.barh(list(found), list(found.values()), 1 / (len(series) + 1), label=name)
    middle = (len(series) - 1) / (len(series) + 1) / 2
    axes.set_yticks([place + middle for place in range(len(bars))], list(bars), parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel("P@1 (%)")
    figure.legend(loc="outside upper center", ncols=max(1, len(series)))
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:])
    write_pieces([picture.getvalue()], path)
