"""Charts drawn on the server as SVG. `partials/chart.html` shows one with its table."""

from annotation.web.charts._bars import bar_chart
from annotation.web.charts._chart import Chart, Series
from annotation.web.charts._lines import line_chart

__all__ = ["Chart", "Series", "bar_chart", "line_chart"]
