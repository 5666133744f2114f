"""One `!cmreport` line: what it asks for, and the card that answers it."""

import shlex
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from cmreport.api.report import Report
from cmreport.api.start import load
from cmreport.card.blocks import Card
from cmreport.embed.engines import Host
from cmreport.errors import InputError, listed, quoted, suggestion
from cmreport.examples import EXAMPLES, example
from cmreport.settings import Settings

EXAMPLE_PREFIX = "example:"


class Request(msgspec.Struct, frozen=True):
    source: str
    sections: tuple[str, ...]
    level: Annotated[int, msgspec.Meta(ge=1, le=6)] | None = None
    headings: Literal["yes", "no"] = "yes"
    lang: str | None = None


OPTIONS = Request.__struct_fields__[2:]


def parse(arguments: str) -> Request:
    try:
        # Not POSIX, so that a Windows path keeps its backslashes.
        words = [word.strip("\"'") for word in shlex.split(arguments, posix=False)]
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if not words:
        raise InputError("Name a results file, as in `!cmreport results.json`.")
    source, *rest = words
    options = dict(word.split("=", 1) for word in rest if "=" in word)
    for name in options:
        if name not in OPTIONS:
            raise InputError(f"There is no option {quoted(name)}. Choose from {listed(OPTIONS)}.")
    sections = [key for word in rest if "=" not in word for key in word.split(",") if key]
    try:
        return msgspec.convert({"source": source, "sections": sections, **options}, Request, strict=False)
    except msgspec.ValidationError:
        raise InputError("`level` is a number from 1 to 6, and `headings` is yes or no.") from None


def card_for(request: Request, host: Host, lang: str | None, wording: str | None) -> Card:
    lang = request.lang or lang
    if request.source.startswith(EXAMPLE_PREFIX):
        results = _example(request.source.removeprefix(EXAMPLE_PREFIX), lang).results
        report = Report(results, Settings(wording=wording))
    else:
        report = load(found(request.source, host), lang=lang, wording=wording)
    card = report.documents.card
    sections = {section.key: section for section in card.sections}
    for key in request.sections:
        if key not in sections:
            raise InputError(
                f"This card has no section {quoted(key)}.{suggestion(key, sections)} "
                f"It has {listed(list(sections), len(sections))}."
            )
    return replace(card, sections=tuple(sections[key] for key in request.sections or sections))


def found(name: str, host: Host) -> Path:
    places = dict.fromkeys((folder / name).absolute() for folder in host.folders)
    path = next((place for place in places if place.is_file()), None)
    if path is None:
        raise InputError(f"There is no file at {' or '.join(map(str, places))}.")
    host.watch(str(path))
    return path


@cache
def _example(which: str, lang: str | None) -> Report:
    if which not in EXAMPLES:
        raise InputError(f"There is no example {quoted(which)}. Choose from {listed(EXAMPLES)}.")
    return example(which, lang=lang)
