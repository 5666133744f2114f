"""Sentences from the catalogue, with the right plural form and their values filled in."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import date

from babel import Locale, UnknownLocaleError
from babel.dates import format_date

from cmreport.errors import InputError, quoted
from cmreport.text.catalogue import Message, messages
from cmreport.text.numbers import Numbers
from cmreport.text.spans import Span, Text, user

Value = Text | str | float
"""A string is the user's text. A number is a count or an amount, and can choose a plural form."""

_TOKEN = re.compile(r"(\*\*|\{\w+\})")


class Wording:
    def __init__(self, lang: str = "en", own_file: str | None = None, *, weighted: bool = False) -> None:
        self._messages = messages(lang, own_file)
        try:
            self._locale = Locale.parse(lang.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            raise InputError(f"--lang {quoted(lang)} is not a language code such as en or pt-BR.") from None
        self._weighted = weighted
        self.lang = lang.replace("_", "-")
        self.right_to_left = self._locale.text_direction == "rtl"
        self.numbers = Numbers(self._locale)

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
        if total > len(items):
            items = [*items, self.say("list.more", count=total - len(items))]
        text, *rest = items
        for position, item in enumerate(rest, 1):
            text = self.say("list.last" if position == len(rest) else "list.next", first=text, second=item)
        return text

    def date(self, iso_date: str) -> Text:
        try:
            day = date.fromisoformat(iso_date)
        except ValueError:
            return user(iso_date)
        return Text([Span(format_date(day, str(self.say("format.date")), self._locale))])

    def _form(self, message: Message, values: Mapping[str, Value]) -> str:
        while not isinstance(message, str):
            if self._weighted and "weighted" in message:
                message = message["weighted"]
                continue
            count = values.get(message.get("by", ""))
            if not isinstance(count, int | float):
                message = message["other"]
            elif count == 0 and "none" in message:
                message = message["none"]
            else:
                message = message.get(self._locale.plural_form(count), message["other"])
        return message

    def _text(self, value: Value) -> Text:
        if isinstance(value, Text):
            return value
        return user(value) if isinstance(value, str) else self.numbers.amount(value)
