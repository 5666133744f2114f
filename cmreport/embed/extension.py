"""`!cmreport results.json [SECTION ...]`, on a line of its own, becomes the card."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import click
from markdown import Markdown
from markdown.blockparser import BlockParser
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.util import AtomicString

from cmreport.embed.engines import Host, host_of
from cmreport.errors import InputError

_LINE = re.compile(r"^!cmreport(?:[ \t]+(.*))?$", re.MULTILINE)
_HEADING = re.compile("h[1-6]")
# After indented code, so that the line can be shown; before anything that would take it for text.
_PRIORITY = 76


class EmbedError(click.ClickException):
    """Docs engines run on Click, which prints this without a traceback."""


class CardExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {
            "lang": ["", "The language of every card, in place of the one saved with its results."],
            "wording": ["", "A catalogue that rewords sentences or adds a language."],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        processor = CardProcessor(md.parser, self.getConfig("lang"), self.getConfig("wording"))
        md.parser.blockprocessors.register(processor, "cmreport", _PRIORITY)


class CardProcessor(BlockProcessor):
    def __init__(self, parser: BlockParser, lang: str, wording: str) -> None:
        super().__init__(parser)
        self._lang, self._wording = lang, wording

    def test(self, parent: Element, block: str) -> bool:
        return _LINE.search(block) is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, arguments, after = _LINE.split(blocks.pop(0), maxsplit=1)
        if before.strip():
            self.parser.parseBlocks(parent, [before.rstrip("\n")])
        if after.strip():
            blocks.insert(0, after.lstrip("\n"))
        try:
            self._embed(parent, arguments or "", host_of(self.parser.md))
        except InputError as error:
            raise EmbedError(f"!cmreport {arguments or ''}: {error}") from None

    def _embed(self, parent: Element, arguments: str, host: Host) -> None:
        # Pages without a card do not pay for these imports.
        from cmreport.embed.request import card_for, found, parse
        from cmreport.formats.embedded import Heading, assets, embedded

        request = parse(arguments)
        wording = str(found(self._wording, host)) if self._wording else None
        card = card_for(request, host, self._lang or None, wording)
        level = request.level or self._level_so_far() + 1
        parts = embedded(card, level, whole=not request.sections, headings=request.headings == "yes")
        if self.parser.root.find(".//section[@class='cmr-embed']") is None:
            parts.insert(0, assets())

        # Headings are elements, so that they get ids and enter the table of contents. All else is
        # stashed, which keeps users' labels away from Markdown and from other extensions.
        holder = SubElement(parent, "section", {"class": "cmr-embed"})
        for part in parts:
            if isinstance(part, Heading):
                SubElement(holder, f"h{part.level}", {"class": part.role}).text = self._stashed(part.html)
            elif len(holder):
                holder[-1].tail = self._stashed(part)
            else:
                holder.text = AtomicString((holder.text or "") + self._stashed(part))

    def _stashed(self, html: str) -> str:
        return AtomicString(self.parser.md.htmlStash.store(html))

    def _level_so_far(self) -> int:
        """Of the page's own last heading, or else 1 if a card has supplied the title."""
        headings = [element for element in self.parser.root.iter() if _HEADING.fullmatch(element.tag)]
        own = [heading for heading in headings if not heading.get("class", "").startswith("cmr-")]
        return int(own[-1].tag[1]) if own else min(1, len(headings))
