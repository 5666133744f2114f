"""The order of a model's versions."""

import re
from collections.abc import Sequence

from packaging.version import Version

from cmreport.core.results import Model

_COMMIT = re.compile(r"\b(?=\d*[a-f])[0-9a-f]{7,64}\b")


def natural(text: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts "run 9" before "run 10"."""
    parts = re.split(r"([0-9]+)", text.casefold())
    keys = [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part) for i, part in enumerate(parts)]
    return keys, text


def oldest_first(models: Sequence[Model]) -> list[int]:
    """Positions in `models`: by version number, so 2.0rc1 comes before 2.0, or else naturally."""
    versions = [model.version or "" for model in models]
    order = sorted(range(len(models)), key=lambda at: natural(versions[at]))
    if not is_numbered(models) and all(model.date for model in models):
        return sorted(order, key=lambda at: models[at].date or "")
    try:
        return sorted(order, key=lambda at: Version(versions[at] or "0.dev0"))
    except ValueError:
        return order


def is_numbered(models: Sequence[Model]) -> bool:
    """Whether the versions themselves tell an order, as commit ids and bare words do not."""
    versions = [model.version or "" for model in models]
    return all(re.search("[0-9]", version) and not _COMMIT.search(version) for version in versions)


def is_order_known(models: Sequence[Model]) -> bool:
    dates = {model.date for model in models}
    return len(models) == 1 or is_numbered(models) or (None not in dates and len(dates) == len(models))
