"""Every option, defined once for the command line, `cmreport.toml`, Python and the manual."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Priority = Literal["recall", "precision", "balanced"]
Axis = Literal["actual", "predicted"]
Topic = Literal["columns", "reading", "use", "groups", "comparison", "gates", "card", "output", "mail"]


def option(topic: Topic, placeholder: str, text: str) -> Meta:
    return Meta(description=text, extra={"topic": topic, "placeholder": placeholder})


Share = Annotated[float, Meta(gt=0, lt=1)]
Target = Annotated[float, Meta(gt=0, le=1)]
Cost = Annotated[float, Meta(gt=0, lt=1e15)]
Finite = Annotated[float, Meta(gt=-1e300, lt=1e300)]


class CustomSection(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    text: str


class About(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the model's authors say about it. Prose is Markdown."""

    description: str = ""
    test_set: str = ""
    details: dict[str, str] = {}
    intended_use: str = ""
    out_of_scope: str = ""
    training_data: str = ""
    test_data: str = ""
    factors: str = ""
    ethical_considerations: str = ""
    caveats: str = ""
    sections: tuple[CustomSection, ...] = ()


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    actual: Annotated[str | None, option("columns", "COL", "The column of true labels.")] = None
    predicted: Annotated[
        str | None,
        option("columns", "COL", "The column of predicted labels, or 'none' to let the scores decide."),
    ] = None
    score: Annotated[
        tuple[str, ...],
        option("columns", "COL", "The score column; repeat it for one probability column per class."),
    ] = ()
    count: Annotated[str | None, option("columns", "COL", "How many cases each row stands for.")] = None
    weight: Annotated[str | None, option("columns", "COL", "Each row's sampling weight.")] = None

    positive: Annotated[str | None, option("reading", "LABEL", "The class that the model looks for.")] = None
    labels: Annotated[tuple[str, ...], option("reading", "A,B,C", "The classes, in the order to show.")] = ()
    threshold: Annotated[
        Finite | None, option("reading", "X", "A case is predicted positive when its score is at least X.")
    ] = None
    rows: Annotated[
        Axis | None, option("reading", "", "The input is a confusion matrix with this on its rows.")
    ] = None
    missing: Annotated[
        Literal["refuse", "drop"], option("reading", "", "What to do with rows that lack a label.")
    ] = "refuse"
    ignore_case: Annotated[bool, option("reading", "", "Labels that differ only by case are one.")] = False
    match_case: Annotated[bool, option("reading", "", "Labels that differ by case are distinct.")] = False
    encoding: Annotated[str, option("reading", "NAME", "The encoding of text files.")] = "utf-8"
    sheet: Annotated[str | None, option("reading", "NAME", "The sheet of an Excel workbook.")] = None

    priority: Annotated[
        Priority | None,
        option("use", "", "Which mistake is worse: a miss (recall), a false alarm (precision), or neither."),
    ] = None
    cost_fn: Annotated[Cost | None, option("use", "X", "The cost of a miss.")] = None
    cost_fp: Annotated[Cost | None, option("use", "X", "The cost of a false alarm.")] = None
    target_recall: Annotated[
        Target | None, option("use", "P", "Suggest the most precise threshold with this recall.")
    ] = None
    target_precision: Annotated[
        Target | None, option("use", "P", "Suggest the threshold that finds most at this precision.")
    ] = None
    prevalence: Annotated[
        Share | None, option("use", "P", "The share of positive cases where the model will be used.")
    ] = None

    by: Annotated[
        tuple[str, ...],
        option("groups", "COL", "Report on groups: a column, a crossing 'a*b', or ranges 'age:18,40,65'."),
    ] = ()
    min_group: Annotated[
        int, Meta(ge=1), option("groups", "N", "Groups with fewer rows are pooled without their names.")
    ] = 5

    baseline: Annotated[
        str | None, option("comparison", "INPUT", "Another model's predictions, matrix or saved results.")
    ] = None
    baseline_column: Annotated[
        str | None, option("comparison", "COL", "The column that holds another model's predictions.")
    ] = None
    baseline_name: Annotated[str | None, option("comparison", "TEXT", "The other model's name.")] = None
    id: Annotated[str | None, option("comparison", "COL", "The column that pairs the two models' rows.")] = (
        None
    )

    require: Annotated[
        tuple[str, ...], option("gates", "RULE", "A rule that must hold, such as 'recall>=0.95'.")
    ] = ()
    max_drop: Annotated[
        tuple[str, ...], option("gates", "METRIC=X", "The most that a metric may worsen from the baseline.")
    ] = ()
    allow_inconclusive: Annotated[
        bool, option("gates", "", "Exit with 0 when the data cannot settle a gate.")
    ] = False

    name: Annotated[str | None, option("card", "TEXT", "The model's name.")] = None
    model_version: Annotated[str | None, option("card", "TEXT", "The model's version.")] = None
    date: Annotated[str | None, option("card", "YYYY-MM-DD", "The date to show; 'today' works too.")] = None
    lang: Annotated[str | None, option("card", "CODE", "The card's language: en (default) or he.")] = None
    link: Annotated[str | None, option("card", "URL", "Where the full card is published.")] = None
    class_names: Annotated[dict[str, str], option("card", "", "Display names for coded labels.")] = {}
    about: Annotated[About, option("card", "", "Details and prose about the model.")] = About()

    output: Annotated[
        tuple[str, ...],
        option("output", "FILE", "Where to write: .html, .md, .json, .xml (JUnit), .svg (badge) or .eml."),
    ] = ()
    huggingface: Annotated[
        str | None, option("output", "FILE", "A Hugging Face README.md to write, or to add the results to.")
    ] = None
    templates: Annotated[
        str | None, option("output", "DIR", "A folder with your own logo, colours or footer.")
    ] = None
    wording: Annotated[
        str | None, option("output", "FILE", "A catalogue that rewords sentences or adds a language.")
    ] = None
    separate_css: Annotated[
        bool, option("output", "", "Write the stylesheet beside the HTML card, as Jenkins needs.")
    ] = False

    sender: Annotated[str | None, option("mail", "ADDRESS", "Who the message is from.")] = None
    to: Annotated[tuple[str, ...], option("mail", "ADDRESS", "Who gets the message.")] = ()
    cc: Annotated[tuple[str, ...], option("mail", "ADDRESS", "Who gets a copy.")] = ()
    bcc: Annotated[tuple[str, ...], option("mail", "ADDRESS", "Who gets a hidden copy.")] = ()
    reply_to: Annotated[tuple[str, ...], option("mail", "ADDRESS", "Where replies go.")] = ()
    no_attachment: Annotated[bool, option("mail", "", "Do not attach the full card.")] = False
    only_on_failure: Annotated[bool, option("mail", "", "Send only when a gate did not pass.")] = False
    dry_run: Annotated[bool, option("mail", "", "Show what would go to whom, and send nothing.")] = False
