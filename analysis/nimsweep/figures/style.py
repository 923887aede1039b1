"""One look for every figure: the width of a printed page, and colours that all readers tell apart.

Categories use Okabe and Ito's palette, with a marker each; magnitudes use viridis.
"""

import io
from itertools import cycle, product
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
MAGNITUDE = "viridis"
WIDTH = 6.4  # Inches
FORMATS = ("pdf", "png")


def new_figure(height: float = 4.0) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def title(axes: Any, what: str, subject: str) -> None:
    axes.set_title(f"{what}\n{subject}" if subject else what, fontsize=10)


def line_styles() -> Any:
    colours = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, "black")
    return (
        {"color": colour, "marker": marker, "linestyle": line, "markersize": 4, "linewidth": 1}
        for (line, colour), marker in zip(cycle(product(("-", "--"), colours)), cycle("os^Dv<>P"))
    )


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def render(figure: Figure, suffix: str) -> bytes:
    """The figure as a PDF with embedded TrueType fonts, or as a PNG. Neither records the date."""
    data = io.BytesIO()
    metadata = {"CreationDate": None} if suffix == "pdf" else {}
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(data, format=suffix, dpi=200, metadata=metadata, bbox_inches="tight")
    return data.getvalue()
