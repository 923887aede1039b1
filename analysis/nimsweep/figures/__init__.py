"""Figures for a paper. Each function returns a Matplotlib figure; `render` gives its PDF or PNG."""

from nimsweep.figures.curves import class_growth, distribution, max_value, p_density
from nimsweep.figures.maps import nim_slices, p_map, value_map
from nimsweep.figures.style import FORMATS, render

__all__ = [
    "FORMATS",
    "class_growth",
    "distribution",
    "max_value",
    "nim_slices",
    "p_density",
    "p_map",
    "render",
    "value_map",
]
