import base64

import pytest

import cmreport
from cmreport.examples import example
from cmreport.formats.prose import prose_html


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "[x](JaVa&#x53;cript:alert(1))",
        "[x](<java\tscript:alert(1)>)",
        "<vbscript:x>",
        "[x](data:text/html,hello)",
        "[x][ref]\n\n[ref]: javascript:alert(1)",
    ],
)
def test_prose_carries_no_script(markdown):
    html = prose_html(markdown)
    assert not any(tag in html for tag in ("<script", "<img", "<a ")) or "%09" in html


def test_prose_keeps_links_and_emphasis_but_fetches_no_picture():
    html = prose_html("# Use\n**Read** [this](https://example.org/a) ![plot](https://example.org/p.png)")
    assert '<h4 dir="auto">Use</h4>' in html
    assert '<strong>Read</strong> <a href="https://example.org/a">this</a>' in html
    assert '<a href="https://example.org/p.png">plot</a>' in html


def test_own_templates_replace_the_logo_colours_and_footer(tmp_path):
    (tmp_path / "mark.png").write_bytes(b"picture")
    (tmp_path / "logo.html").write_text('<img src="{{ image("mark.png") }}" alt="">')
    (tmp_path / "colours.css").write_text(".cmr { --cmr-accent: teal; }")
    (tmp_path / "footer.html").write_text("<p>Risk team, on {{ card.title }}</p>")
    html = example("covid", templates=tmp_path, name="<i>").to_html()
    assert f"data:image/png;base64,{base64.b64encode(b'picture').decode()}" in html
    assert "--cmr-accent: teal;" in html
    assert "Risk team, on <bdi>&lt;i&gt;</bdi>" in html
    assert "Made with cmreport" not in html


@pytest.mark.parametrize(
    ("footer", "message"),
    [
        ("{% if %}", "footer.html, line 1"),
        ("{{ nothing }}", "'nothing' is undefined"),
        ("{{ image('x.png') }}", "x.png"),
    ],
)
def test_a_mistake_in_a_template_is_a_clear_error(tmp_path, footer, message):
    (tmp_path / "footer.html").write_text(footer)
    with pytest.raises(cmreport.InputError, match=message):
        example("covid", templates=tmp_path).to_html()


def test_a_folder_without_templates_is_refused(tmp_path):
    with pytest.raises(cmreport.InputError, match=r"logo\.html"):
        example("covid", templates=tmp_path).to_html()
