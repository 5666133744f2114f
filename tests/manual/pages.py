"""The manual's pages, and the fenced blocks in them."""

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "site").rglob("*.md"))]


class Block(NamedTuple):
    language: str
    title: str | None
    code: str
    line: int


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "fence":
            title = re.search(r'title="(.+?)"', token.info)
            yield Block(token.info.partition(" ")[0], title and title[1], token.content, token.map[0] + 1)
