"""Pictures of a plane of positions: values, P-positions, and misère against normal Nim."""

from functools import reduce
from operator import xor
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from nimsweep.errors import RefusalError
from nimsweep.figures import style
from nimsweep.figures.plane import Axis, Plane, default_template, plane
from nimsweep.table import DigitTable, NimTable

NUMBERED = 16  # Planes with sides up to this show each value in its cell
TICKS = 10
NIM_SIDE = 8


def subject(table: DigitTable | NimTable) -> str:
    return str(table.rules) if isinstance(table, DigitTable) else str(table).split(" of ", 1)[1]


def tick_step(axis: Axis) -> int:
    """The least round number that leaves at most TICKS ticks."""
    least = -(-len(axis.ticks) // TICKS)
    power = 1
    while power * axis.base < least:
        power *= axis.base
    return power * axis.base if axis.base <= TICKS and least > 1 else -(-least // power) * power


def figure_for(found: Plane) -> Figure:
    height, width = found.cells.shape
    return style.new_figure(3.2 if width > 2 * height else 5.2)


def draw(axes: Any, found: Plane, **options: Any) -> Any:
    height, width = found.cells.shape
    aspect = "equal" if max(height, width) <= 2 * min(height, width) else "auto"
    image = axes.imshow(found.cells, origin="lower", aspect=aspect, interpolation="none", **options)
    for axis, described in ((axes.xaxis, found.x), (axes.yaxis, found.y)):
        step = tick_step(described)
        axis.set_ticks(range(0, len(described.ticks), step), described.ticks[::step])
        axis.set_label_text(described.label)
    axes.tick_params(labelsize=8)
    if len(found.x.ticks[0]) > 4:
        axes.tick_params(axis="x", labelrotation=90)
    return image


def draw_values(axes: Any, found: Plane, largest: int) -> Any:
    colours = colormaps[style.MAGNITUDE].resampled(largest + 1)
    image = draw(axes, found, cmap=colours, vmin=-0.5, vmax=largest + 0.5)
    if max(found.cells.shape) <= NUMBERED:
        for (y, x), value in np.ndenumerate(found.cells):
            ink = "black" if value > largest / 2 else "white"
            axes.text(x, y, str(value), color=ink, ha="center", va="center", fontsize=8)
    return image


def value_map(table: DigitTable | NimTable, template: str | None = None) -> Figure:
    found = plane(table, "values", template)
    figure = figure_for(found)
    axes = figure.subplots()
    image = draw_values(axes, found, int(found.cells.max()))
    key = figure.colorbar(image, cax=axes.inset_axes((1.03, 0, 0.04, 1)), label="Grundy value")
    style.whole_ticks(key.ax.yaxis)
    style.title(axes, f"Values of {found.template}", subject(table))
    return figure


def p_map(table: DigitTable | NimTable, template: str | None = None) -> Figure:
    found = plane(table, "outcomes", template)
    figure = figure_for(found)
    axes = figure.subplots()
    draw(axes, found, cmap=ListedColormap(["white", style.BLUE]), vmin=0, vmax=1)
    key = [Patch(fc=style.BLUE, ec="black", label="P"), Patch(fc="white", ec="black", label="N")]
    axes.legend(handles=key, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    style.title(axes, f"P-positions among {found.template}", subject(table))
    return figure


def by_theorem(found: Plane, fixed: list[int], play: str) -> Plane:
    """The same plane under `play`, from the nim-sum."""
    y, x = np.indices(found.cells.shape)
    values = np.bitwise_xor(x, y) ^ reduce(xor, fixed, 0)
    if play == "misere":
        values ^= np.maximum(x, y).clip(min=max(fixed, default=0)) <= 1
    return Plane(found.template, values, found.x, found.y)


def corner(found: Plane) -> Plane:
    x, y = (Axis(axis.label, axis.ticks[:NIM_SIDE]) for axis in (found.x, found.y))
    return Plane(found.template, found.cells[:NIM_SIDE, :NIM_SIDE], x, y)


def nim_slices(
    table: NimTable, template: str | None = None, other: NimTable | None = None
) -> Figure:
    """Small heaps under both plays. Without `other`, the second play comes from the theorem."""
    template = default_template(table) if template is None else template
    own = corner(plane(table, "values", template))
    opposite = "normal" if table.play == "misere" else "misere"
    if other is None:
        fixed = [int(heap) for heap in template.split(",") if heap.strip().isdecimal()]
        second = by_theorem(own, fixed, opposite)
    elif (other.play, other.heaps, other.max_heap) == (opposite, table.heaps, table.max_heap):
        second = corner(plane(other, "values", template))
    else:
        raise RefusalError(f"{other.path} must hold the same heaps under {opposite} play")
    sides = {table.play: (own, "solved"), opposite: (second, "solved" if other else "theorem")}
    figure = style.new_figure(3.6)
    largest = int(max(own.cells.max(), second.cells.max()))
    for axes, play in zip(figure.subplots(1, 2), ("normal", "misere"), strict=True):
        found, source = sides[play]
        draw_values(axes, found, largest)
        style.title(axes, f"{play.replace('misere', 'misère')} play ({source})", "")
        for y, x in np.argwhere(own.cells != second.cells):
            frame = Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, ec=style.ORANGE, lw=2.5)
            axes.add_patch(frame).set(clip_on=False, zorder=3)
    figure.suptitle(f"Grundy values of Nim at {own.template}; framed cells differ", fontsize=10)
    return figure
