import pytest

from cmreport.errors import InputError
from cmreport.text.spans import Span, user
from cmreport.text.wording import Wording


def own(tmp_path, lang, toml, **options):
    (tmp_path / "own.toml").write_text(toml, "utf-8")
    return Wording(lang, str(tmp_path / "own.toml"), **options)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [(1, "מקרה בדיקה אחד"), (2, "שני מקרי בדיקה"), (3, "3 מקרי בדיקה"), (1200, "1,200 מקרי בדיקה")],
)
def test_hebrew_has_a_singular_a_dual_and_a_plural(rows, expected):
    assert str(Wording("he").say("page.cases", rows=rows)) == expected


@pytest.mark.parametrize(
    ("misses", "expected"), [(1.0, "החמצה אחת"), (0.5, "0.5 החמצות"), (1.5, "1.5 החמצות"), (0, "0 החמצות")]
)
def test_a_fraction_is_never_worded_as_one(misses, expected):
    assert f" {expected} " in str(Wording("he").say("threshold.now", misses=misses, false_alarms=7))


def test_a_plural_form_serves_its_whole_category_only_if_it_shows_the_number(tmp_path):
    russian = own(
        tmp_path,
        "ru",
        """[page]
        cases = { by = "rows", one = "{rows} случай", few = "{rows} случая", other = "{rows} случаев" }
        classes = { by = "classes", one = "единственный класс", other = "классов: {classes}" }""",
    )
    cases = [str(russian.say("page.cases", rows=rows)) for rows in (1, 3, 11, 21)]
    assert cases == ["1 случай", "3 случая", "11 случаев", "21 случай"]
    classes = [str(russian.say("page.classes", classes=classes)) for classes in (1, 21)]
    assert classes == ["единственный класс", "классов: 21"]


def test_exactly_two_can_have_its_own_form_in_a_language_without_a_dual():
    assert str(Wording().say("gates.summary.pass", gates=2)) == "Both gates passed"


def test_zero_and_weights_have_forms_of_their_own(tmp_path):
    toml = 'page.cases = { by = "rows", weighted = "weighing {rows}", none = "no cases", other = "{rows}" }'
    assert str(own(tmp_path, "en", toml).say("page.cases", rows=0)) == "no cases"
    assert str(own(tmp_path, "en", toml, weighted=True).say("page.cases", rows=0)) == "weighing 0"


def test_a_value_keeps_its_kind_and_is_never_read_as_markup(tmp_path):
    wording = own(tmp_path, "en", 'verdict.weak_groups = "**{count} in** {groups}"')
    assert wording.say("verdict.weak_groups", count=3, groups="**{count}**") == (
        Span("3", "number", strong=True),
        Span(" in", strong=True),
        Span(" "),
        Span("**{count}**", "user"),
    )


@pytest.mark.parametrize(
    ("lang", "items", "total", "expected"),
    [
        ("en", "a", 0, "a"),
        ("en", "abc", 3, "a, b and c"),
        ("en", "ab", 9, "a, b and 7 more"),
        ("he", "abc", 0, "a, b ו־c"),
        ("he", "ab", 9, "a, b ועוד 7"),
    ],
)
def test_series(lang, items, total, expected):
    assert str(Wording(lang).series([*map(user, items)], total)) == expected


def test_dates_are_in_the_cards_language():
    assert str(Wording().date("2026-03-05")) == "5 March 2026"
    assert str(Wording("he").date("2026-03-05")) == "5 במרץ 2026"


@pytest.mark.parametrize("lang", ["he", "HE", "he-IL", "he_IL", "iw"])
def test_any_code_for_hebrew_gives_hebrew(lang):
    wording = Wording(lang)
    assert wording.right_to_left
    assert str(wording.say("page.kicker")) == "כרטיס מודל"


@pytest.mark.parametrize("lang", ["hebrew", "", "../en", 'he"><b>', "he.<b>", "he@<b>", "עברית"])
def test_what_is_no_language_code_is_refused(lang):
    with pytest.raises(InputError, match="not a language code"):
        Wording(lang)


def test_a_language_without_a_catalogue_says_how_to_give_one():
    with pytest.raises(InputError, match=r"'fr'.*'en', 'he'.*--wording FILE"):
        Wording("fr")
