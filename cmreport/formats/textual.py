"""What Markdown and plain text share: parts between blank lines, and tables with one row of titles."""

from collections.abc import Iterable

from cmreport.card.blocks import Table
from cmreport.text.spans import Text
from cmreport.text.wording import Wording


def stacked(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def column_titles(table: Table, wording: Wording) -> tuple[Text, ...]:
    """A matrix names both of its axes in the corner."""
    if table.axes is None:
        return table.columns
    return (wording.say("page.matrix_corner", rows=table.axes[0], columns=table.axes[1]), *table.columns[1:])


def is_numeric(table: Table, column: int) -> bool:
    return column > 0 and any(span.kind == "number" for row in table.rows for span in row[column].text)
