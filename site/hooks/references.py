"""The reference pages' Markdown, from the definitions that the program itself runs on."""

import html
import inspect
import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import click
from msgspec import inspect as types

import cmreport
from cmreport import config
from cmreport.cli.commands import cmreport as program
from cmreport.cli.flags import TOPIC_TITLES
from cmreport.core.metrics import METRICS, WITHOUT_DIRECTION, Metric
from cmreport.core.storage import schema
from cmreport.text.catalogue import bundled

Lines = Iterator[str]
SCOPES = {
    "class": "One class against the rest",
    "overall": "The whole matrix",
    "scores": "From scores",
}
KINDS = {
    types.StrType: "text",
    types.FloatType: "number",
    types.IntType: "whole number",
    types.BoolType: "true or false",
    types.VarTupleType: "list",
    types.DictType: "table",
    types.StructType: "table",
}


def _definition(term: str, meaning: str) -> str:
    return f"{term}\n:   {html.escape(meaning, quote=False).replace('*', '&#42;')}\n"


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    names = list(headings)
    return "".join(f"| {' | '.join(row)} |\n" for row in [names, ["---"] * len(names), *rows])


def metrics() -> Lines:
    for scope, title in SCOPES.items():
        yield f"## {title}\n"
        for metric in METRICS.values():
            if metric.scope == scope:
                yield from _metric(metric)


def _metric(metric: Metric) -> Lines:
    def said(part: str) -> str:
        return str(bundled("en")[f"metric.{metric.key}.{part}"]).replace("{label}", "positive")

    # The catalogue writes a fraction as "above ÷ below", and then again with the counts filled in.
    sides = said("formula").split(" = ")[0].split(" ÷ ", 1)
    formula = " ÷ ".join(f"({side})" if len(sides) > 1 and _has_terms(side) else side for side in sides)
    highest = "∞" if math.isinf(metric.highest) else f"{metric.highest:g}"
    better = (
        "Neither end" if metric.key in WITHOUT_DIRECTION else "Higher" if metric.higher_is_better else "Lower"
    )
    yield f"### {said('name')}\n"
    yield " · ".join(filter(None, [f"`{metric.key}`", said("also")])) + "\n"
    yield said("question") + "\n"
    yield f"- **Formula:** {formula}"
    yield f"- **Scale:** {metric.lowest:g} to {highest}. {better} is better."
    yield f"- **When it misleads:** {said('misleads')}\n"


def _has_terms(expression: str) -> bool:
    while (outer := re.sub(r"\([^()]*\)", "", expression)) != expression:
        expression = outer
    return re.search(" [+−] ", expression) is not None


def commands() -> Lines:
    parent = click.Context(program, info_name="cmreport")
    listed_under: dict[str, str] = {}
    for name, command in program.commands.items():
        context = click.Context(command, parent, name)
        yield f"## {name}\n"
        yield f"```text\ncmreport {name} {' '.join(command.collect_usage_pieces(context))}\n```\n"
        yield from _help(command.help or "")
        flags = [flag for flag in command.params if isinstance(flag, click.Option)]
        repeated = []
        for topic, alike in groupby(flags, _topic):
            rows = [row for flag in alike if (row := flag.get_help_record(context))]
            text = "\n".join(_definition(f"`{term}`", meaning) for term, meaning in rows)
            if topic and listed_under.setdefault(text, name) != name:
                repeated.append((listed_under[text], topic))
            else:
                yield f"### {topic}\n\n{text}" if topic else text
        for other, topics in groupby(repeated, lambda pair: pair[0]):
            titles = "; ".join(topic.split(" (")[0] for _, topic in topics)
            yield f"It also takes these groups of [{other}](#{other})'s options: {titles}.\n"


def _topic(flag: click.Option) -> str | None:
    option = config.options().get(flag.name or "")
    return TOPIC_TITLES[option.topic] if option and (flag.help or "").startswith(option.help) else None


def _help(text: str) -> Lines:
    for paragraph in inspect.cleandoc(text).split("\n\n"):
        is_verbatim = paragraph.startswith("\b")
        yield f"```text\n{inspect.cleandoc(paragraph[1:])}\n```\n" if is_verbatim else paragraph + "\n"


def options() -> Lines:
    for topic, alike in groupby(config.options().values(), lambda option: option.topic):
        yield f"## {TOPIC_TITLES[topic]}\n"
        for option in alike:
            has_default = option.default and isinstance(option.default, str | int)
            default = f" Default: {json.dumps(option.default)}." if has_default else ""
            yield _definition(f"`{option.key}` · {_kind(option.kind)}", option.help + default)


def _kind(kind: types.Type) -> str:
    if isinstance(kind, types.LiteralType):
        return "one of " + ", ".join(f'`"{value}"`' for value in kind.values)
    limits = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
    # Huge limits only keep out infinity.
    stated = [
        f"{words} {limit}"
        for name, words in limits.items()
        if (limit := getattr(kind, name, None)) is not None and abs(limit) < 1e9
    ]
    return ", ".join([KINDS[type(kind)], *stated])


def api() -> Lines:
    public = {name: getattr(cmreport, name) for name in cmreport.__all__}
    yield "## Functions\n"
    for name, function in public.items():
        if inspect.isfunction(function):
            yield from _member("cmreport", name, function)
    yield f"## Report\n\n{inspect.getdoc(cmreport.Report)}\n"
    for name, member in vars(cmreport.Report).items():
        if not name.startswith("_"):
            yield from _member("report", name, member)
    yield "## Errors\n"
    for name, error in public.items():
        if inspect.isclass(error) and issubclass(error, Exception):
            bases = ", ".join(base.__name__ for base in error.__bases__)
            yield _definition(f"`cmreport.{name}({bases})`", inspect.getdoc(error) or "")


def _member(owner: str, name: str, member: Any) -> Lines:
    call = ""
    if inspect.isfunction(member):
        given = [p for p in inspect.signature(member).parameters.values() if p.name != "self"]
        call = str(inspect.Signature([p.replace(annotation=p.empty) for p in given]))
    yield f"### {name}\n\n`{owner}.{name}{call}`\n"
    for paragraph in (inspect.getdoc(member) or "").split("\n\n"):
        yield f"```pycon\n{paragraph}\n```\n" if paragraph.startswith(">>>") else paragraph + "\n"


def records() -> Lines:
    for name, record in schema()["$defs"].items():
        yield f"### {name}\n\n{record.get('description', '')}\n"
        rows = [
            (f"`{key}`", _json_type(field), "" if key in record["required"] else _left_out_as(field))
            for key, field in record["properties"].items()
        ]
        yield _table(("Key", "Holds", "If absent"), rows)


def _left_out_as(field: dict[str, Any]) -> str:
    return f"`{json.dumps(field['default'])}`" if "default" in field else "empty"


def _json_type(field: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(sorted(map(_json_type, field["anyOf"]), key=lambda text: text == "null"))
    if "enum" in field:
        return ", ".join(f"`{json.dumps(value)}`" for value in field["enum"])
    if "items" in field:
        return f"list of {_json_type(field['items'])}"
    if "additionalProperties" in field:
        return f"{_json_type(field['additionalProperties'])} by key"
    return str(field["type"])
