"""What all figures share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib import colormaps
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from facesr.storage import atomic

LEGEND_LINE = 0.22  # Inches.


def panels(rows: int, columns: int, width: float = 3.4, height: float = 3, **options: Any) -> Any:
    """Return a figure and its (rows, columns) axes, each of about this size in inches."""
    figure = Figure((max(columns * width, 6), rows * height + 0.9), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def line_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    colours, dashes = colormaps["tab10"], ("-", "--", "-.")
    return {
        # Matplotlib leaves a label that starts with an underscore out of the legend.
        name: {"color": colours(i % 10), "linestyle": dashes[i // 10 % 3], "label": f" {name}"}
        for i, name in enumerate(dict.fromkeys(names))
    }


def finish_curves(figure: Figure) -> Figure:
    """Give every panel a grid, and the figure one legend."""
    lines: dict[str, Any] = {}
    for axis in figure.axes:
        axis.grid(alpha=0.3)
        lines |= dict(zip(*axis.get_legend_handles_labels()[::-1], strict=True))
    inches = 0.8 + 0.085 * max(map(len, lines))
    columns = min(len(lines), max(int(figure.get_figwidth() // inches), 1))
    figure.set_figheight(figure.get_figheight() + LEGEND_LINE * ((len(lines) - 1) // columns))
    place: Any = "outside lower center"
    figure.legend(
        [*lines.values()], [name.strip() for name in lines], loc=place, ncols=columns, frameon=False
    )
    return figure


def save_figure(figure: Figure, title: str, target: Path) -> None:
    figure.suptitle(title, wrap=True)
    # Names from users' files stay text, even between dollar signs. Tick labels are not theirs.
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
    for text in texts + [part for axis in figure.axes for part in (axis.title, axis.yaxis.label)]:
        text.set_text(text.get_text().replace("$", r"\$"))
    figure.set_dpi(110)
    with atomic(target) as path:
        FigureCanvasAgg(figure).print_png(path)  # `savefig` would draw it twice.
