import pytest

from cmreport.errors import InputError
from cmreport.inputs.labels import positive_class, resolve_labels
from cmreport.settings import Settings


def test_values_get_codes_in_natural_order():
    found = resolve_labels(["10", 2, None, "2.0"], Settings())
    assert (found.labels, found.codes.tolist()) == (("2", "10"), [1, 0, -1, 0])


def test_listed_labels_set_the_order_and_may_add_classes():
    assert resolve_labels(["a", "b"], Settings(labels=("c", "b", "a"))).labels == ("c", "b", "a")


@pytest.mark.parametrize(("labels", "said"), [(("a",), "does not list"), (("a", "b", " a"), "twice")])
def test_listed_labels_never_drop_rows(labels, said):
    with pytest.raises(InputError, match=said):
        resolve_labels(["a", "b"], Settings(labels=labels))


@pytest.mark.parametrize(("label", "labels"), [(0, ("0", "1")), ("Yes", ("No", "Yes")), ("cat", ("cat",))])
def test_half_of_a_conventional_pair_brings_the_other(label, labels):
    assert resolve_labels([label], Settings()).labels == labels


@pytest.mark.parametrize(
    ("labels", "options", "positive"),
    [
        (("0", "1"), {}, "1"),
        (("-1", "1"), {}, "1"),
        (("False", "True"), {}, "True"),
        (("NEGATIVE", "POSITIVE"), {}, "POSITIVE"),
        (("1", "2"), {}, None),
        (("0", "1", "2"), {}, None),
        (("False", "True"), {"positive": "0"}, "False"),
        (("1", "2"), {"positive": "sick", "class_names": {"2": "sick"}}, "2"),
    ],
)
def test_the_positive_class(labels, options, positive):
    assert positive_class(labels, Settings(**options)) == positive


def test_an_unknown_positive_class_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'spam'"):
        positive_class(("ham", "spam"), Settings(positive="spma"))
