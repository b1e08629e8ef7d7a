from datetime import date
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from annotation.web.charts import Series, bar_chart, line_chart

AXES = {"x_label": "Across", "y_label": "Up"}


def marks(chart, name):
    return ElementTree.fromstring(chart.svg).findall(f".//{{*}}{name}")


def test_bars_are_as_long_as_their_values_and_differ_without_colour():
    series = [Series("C", ["a", "b"], [10, 40]), Series("N", ["a", "b"], [20, None])]
    chart = bar_chart("Bars", series, **AXES)
    bars = marks(chart, "rect")[-3:]
    widths = [float(bar.get("width")) for bar in bars]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 2, 4], abs=0.01)
    assert [bar.get("fill-opacity") for bar in bars] == ["1", "0", "1"]
    assert chart.rows == [["a", "10", "20"], ["b", "40", "undefined"]]
    assert {"Across", "Up", "C", "N", "undefined"} <= {text.text for text in marks(chart, "text")}


def test_a_line_breaks_at_an_undefined_value_and_its_table_gives_intervals():
    days = [date(2026, 3, day) for day in (1, 2, 3, 4)]
    series = Series(
        "K", days, [0.5, 0.625, None, 1], [0.4, 0.5, None, None], [0.6, 0.7, None, None]
    )
    chart = line_chart("Line", [series], **AXES)
    assert [len(line.get("points").split()) for line in marks(chart, "polyline")] == [2, 1]
    assert len(marks(chart, "polygon")) == 1
    assert chart.rows[0] == ["1 Mar 2026", "0.50 (0.40 to 0.60)"]
    assert chart.csv.splitlines()[::2] == [
        "Across,K,K low,K high",
        "2026-03-02,0.625,0.5,0.7",
        "2026-03-04,1,,",
    ]


@pytest.mark.parametrize("draw", [bar_chart, line_chart])
@pytest.mark.parametrize("values", [[], [0], [None], [-0.3, -0.3], [1e-9, 10**9]])
def test_odd_data_and_names_still_make_a_plain_svg_file(draw, values):
    name = '<script>"&\x0b#'
    chart = draw(name, [Series(name, range(len(values)), values)] * 2, **AXES)
    assert marks(chart, "title")[0].text == '<script>"& #'
    assert not marks(chart, "script")
    assert "style" not in chart.svg
    assert unquote(chart.svg_url.partition(",")[2]) == chart.svg
