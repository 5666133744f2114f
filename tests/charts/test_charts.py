import re
from xml.etree import ElementTree

import altair as alt
import pytest
import vl_convert

from cmreport.charts import svg as svgs
from cmreport.charts.draw import specification
from cmreport.charts.palette import LIGHT
from cmreport.charts.svg import card_svgs
from cmreport.examples import example
from tests.awkward import HOSTILE, awkward

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def demo():
    return example()


def texts_of(svg):
    return [
        (text.text, text.get("font-size"), text.get("transform"))
        for text in ElementTree.fromstring(svg).iter(f"{SVG}text")
    ]


def test_every_chart_is_valid_vega_lite(demo):
    for report in (demo, awkward("forty classes")):
        for key in report.documents.card.figures():
            assert report.chart(key).to_dict(validate=True)["layer"]


def test_the_card_shows_the_chart_that_python_users_get(demo):
    for key, svg in card_svgs(demo.documents.card).items():
        drawn = vl_convert.vegalite_to_svg(demo.chart(key).to_dict(validate=False))
        assert [text[:2] for text in texts_of(svg)] == [text[:2] for text in texts_of(drawn)]


def test_labels_keep_their_place_when_a_chart_is_resized(demo):
    def x_of_last_tick(chart):
        ticks = [
            place
            for text, _, place in texts_of(vl_convert.vegalite_to_svg(chart.to_dict()))
            if text == "100%"
        ]
        return max(float(re.match(r"translate\(([-\d.]+)", place)[1]) for place in ticks)

    assert x_of_last_tick(demo.chart("roc").properties(width=700)) == pytest.approx(700)


def test_hostile_labels_are_drawn_as_they_are():
    drawn = [text for text, *_ in texts_of(card_svgs(awkward("hostile").documents.card)["class_recall"])]
    assert {label for label in HOSTILE if len(label) < 16} <= set(drawn)


def test_long_labels_never_look_the_same():
    figure = awkward("forty classes").documents.card.figures()["confusion_matrix"]
    labels = specification(figure.plot, awkward("forty classes").documents.card.wording.notation)["datasets"]
    slanted = [row["text"] for rows in labels.values() for row in rows if row.get("angle") == 315]
    assert len(set(slanted)) == len(figure.plot.columns)


def test_charts_use_only_colours_that_the_dark_theme_can_replace(demo):
    used = {
        colour for svg in card_svgs(demo.documents.card).values() for colour in re.findall(r'"(#\w+)"', svg)
    }
    assert used <= set(LIGHT.values())
    assert len(set(LIGHT.values())) == len(LIGHT)


def test_a_users_altair_settings_do_not_reach_the_card():
    card = example("covid").documents.card
    plain = card_svgs(card)
    with alt.theme.enable("dark"), alt.data_transformers.enable("json"):
        assert card_svgs(card) == plain


def test_the_second_process_draws_the_same_and_may_die():
    card = example("covid").documents.card
    plain = card_svgs(card)
    with svgs.started_early():
        assert card_svgs(card) == plain
        assert svgs._worker.get().poll() is None
        svgs._worker.get().kill()
        assert card_svgs(card) == plain
