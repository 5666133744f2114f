"""Sentences from the catalogue, with the right plural form and their values filled in."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from cmreport.errors import InputError, quoted
from cmreport.text.catalogue import Message, messages, placeholders
from cmreport.text.numbers import Notation, Numbers
from cmreport.text.spans import Span, Text, user

Value = Text | str | float
"""A string is the user's text. A number is a count or an amount, and can choose a plural form."""

_EXACT_FORMS: dict[float, str] = {0: "none", 1: "one", 2: "two"}
_TOKEN = re.compile(r"(\*\*|\{\w+\})")


class Wording:
    def __init__(self, lang: str = "en", own_file: str | None = None, *, weighted: bool = False) -> None:
        self._locale = _locale_of(lang)
        self._messages = messages(self._locale.language, own_file)
        self._weighted = weighted
        self.lang = lang.replace("_", "-")
        self.right_to_left = self._locale.text_direction == "rtl"
        self.numbers = Numbers(get_decimal_symbol(self._locale), get_group_symbol(self._locale))
        self.notation = Notation(self.numbers, self.right_to_left)

    def __contains__(self, key: str) -> bool:
        return key in self._messages

    def say(self, key: str, /, **values: Value) -> Text:
        spans: list[Span] = []
        strong = False
        for token in filter(None, _TOKEN.split(self._form(self._messages[key], values))):
            if token == "**":
                strong = not strong
            elif _TOKEN.fullmatch(token):
                filled = self._text(values[token[1:-1]])
                spans += [span._replace(strong=True) for span in filled] if strong else filled
            else:
                spans.append(Span(token, strong=strong))
        return Text(spans)

    def series(self, items: Sequence[Text], total: int = 0) -> Text:
        """“a, b and c”, or “a, b and 7 more” when the items are the first of `total`."""
        text, *rest = items
        more = max(0, total - len(items))
        for position, item in enumerate(rest, 1):
            is_last = position == len(rest) and not more
            text = self.say("list.last" if is_last else "list.next", first=text, second=item)
        return self.say("list.more", first=text, count=more) if more else text

    def date(self, iso_date: str) -> Text:
        try:
            day = date.fromisoformat(iso_date)
        except ValueError:
            return user(iso_date)
        pattern = str(self.say("format.date"))
        try:
            return Text([Span(format_date(day, pattern, self._locale))])
        except (ArithmeticError, AttributeError, LookupError, NotImplementedError, TypeError, ValueError):
            raise InputError(
                f"--wording: format.date is {quoted(pattern)}, not a date pattern such as 'd MMMM y'."
            ) from None

    def _form(self, message: Message, values: Mapping[str, Value]) -> str:
        while not isinstance(message, str):
            message = message[self._form_name(message, values)]
        return message

    def _form_name(self, forms: Mapping[str, Any], values: Mapping[str, Value]) -> str:
        if self._weighted and "weighted" in forms:
            return "weighted"
        count = values.get(forms.get("by", ""))
        if not isinstance(count, int | float):
            return "other"
        if (exact := _EXACT_FORMS.get(count)) and exact in forms:
            return exact
        category = self._locale.plural_form(count)
        if category not in forms:
            return "other"
        # Hebrew counts 0.5 as "one" and Russian 21, but neither is "the only case".
        spells_out_its_number = category in ("one", "two") and forms["by"] not in placeholders(
            forms[category]
        )
        return "other" if spells_out_its_number else category

    def _text(self, value: Value) -> Text:
        if isinstance(value, Text):
            return value
        return user(value) if isinstance(value, str) else self.numbers.amount(value)


def _locale_of(lang: str) -> Locale:
    # Babel alone would take any text after a full stop or an @.
    if re.fullmatch(r"[A-Za-z0-9_-]+", lang):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(lang.replace("-", "_"))
    raise InputError(f"--lang {quoted(lang)} is not a language code such as en or pt-BR.")
