"""An evaluation, and everything that can be made from it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from cmreport.api.outputs import Documents, check_outputs, output_paths
from cmreport.config import checked, options
from cmreport.core.results import Comparison, Estimate, Evaluation, Gate
from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.publish.files import write_all
from cmreport.settings import Settings

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd

    from cmreport.api.sending import Delivery


class Report:
    """A classifier's evaluation. It saves as a card, and displays as one in a notebook."""

    def __init__(self, results: Evaluation, settings: Settings, inputs: Sequence[Path] = ()) -> None:
        self.results = results
        """Every number and verdict, as in the results JSON."""
        self.documents = Documents(results, settings)
        self.was_loaded = False
        """Whether it comes from saved results, which have no rows."""
        self._inputs = [path.absolute() for path in inputs]

    @property
    def metrics(self) -> dict[str, Estimate]:
        """Each metric's `value`, `low` and `high`; or a `value` of None and the `reason`."""
        return self.results.metrics

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in the order shown."""
        return self.results.labels

    @property
    def comparison(self) -> Comparison | None:
        """The change from the baseline, if there is one."""
        return self.results.comparison

    @property
    def gates(self) -> tuple[Gate, ...]:
        """Each rule with its verdict: pass, fail or inconclusive."""
        return self.results.gates

    @property
    def passed(self) -> bool:
        """Whether every gate passed. True when there are none."""
        return self.results.passed

    def assert_passed(self) -> None:
        """Raise an AssertionError that says which gates did not pass, and why."""
        __tracebackhide__ = True
        if not self.gates:
            raise InputError(
                "There are no gates to check. Give `require` or `max_drop` when you make the report."
            )
        if not self.passed:
            raise AssertionError(self.documents.gate_failures())

    def to_frame(self, part: Literal["metrics", "classes", "groups", "matrix"] = "metrics") -> pd.DataFrame:
        """A pandas table of the metrics, of each class's or group's metrics, or of the matrix."""
        from cmreport.formats.frames import frame

        return frame(self.results, part)

    def chart(self, key: str = "confusion_matrix") -> alt.LayerChart:
        """One of the card's charts, as an Altair chart. An unknown key lists those that there are."""
        from cmreport.charts.draw import chart

        card = self.documents.card
        figures = card.figures()
        if key not in figures:
            raise InputError(
                f"There is no chart {quoted(key)}.{suggestion(key, figures)} There are {listed([*figures])}."
            )
        return chart(figures[key].plot, card.wording.notation)

    def save(self, *paths: str | os.PathLike[str], **options: Any) -> None:
        """Write each path in the format of its extension: .html, .md, .json, .xml, .svg or .eml.

        Either every file is written whole, or none is touched. Output and mail options may be given here.
        """
        documents = self._with(options)
        targets = [Path(path) for path in paths] or output_paths(documents.settings)
        check_outputs(targets, documents.settings, self._inputs)
        write_all(documents.files(targets))

    def send(self, **options: Any) -> Delivery:
        """E-mail the summary through the server that the CMREPORT_SMTP_ variables name.

        Give `sender`, `to` and any other mail option. An OutputError lists who did not get the message.
        """
        from cmreport.api.sending import send

        if options.keys() & {"output", "huggingface"}:
            raise InputError("send() writes no files. Call save() for those.")
        return send(self._with(options))

    def to_html(self) -> str:
        """The standalone card."""
        return self.documents.html()

    def to_markdown(self) -> str:
        """The summary for a pull request."""
        return self.documents.markdown()

    def to_json(self) -> str:
        """The results JSON."""
        return self.documents.json().decode()

    def _with(self, given: dict[str, Any]) -> Documents:
        changes = checked(given)
        for name in changes:
            if options()[name].topic not in ("output", "mail"):
                raise InputError(
                    f"Give {quoted(name)} when you make the report, not when you save or send it."
                )
        return (
            Documents(self.results, replace(self.documents.settings, **changes))
            if changes
            else self.documents
        )

    def _repr_html_(self) -> str:
        return self.documents.fragment()

    def __repr__(self) -> str:
        return f"<Report: {self.documents.summary.title}, {self.documents.summary.headline}>"
