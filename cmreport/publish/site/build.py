"""From results to a folder. Parts whose inputs have not changed since the last build are left as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

from cmreport.card.collection.entries import Lineage
from cmreport.card.collection.index import listing, overview
from cmreport.card.collection.rankings import fields
from cmreport.core.results import Evaluation
from cmreport.errors import InputError
from cmreport.formats.templating import templates_folder
from cmreport.publish.site import html, markdown
from cmreport.publish.site.addresses import HOME
from cmreport.publish.site.folder import SiteFolder
from cmreport.publish.site.lineages import lineages
from cmreport.publish.site.pages import Made, Site
from cmreport.publish.site.parts import CardPart, HistoryPart, Part, RankingsPart
from cmreport.publish.site.search import search_index
from cmreport.publish.site.workers import make_all
from cmreport.settings import Settings
from cmreport.text.spans import visible


class Built(NamedTuple):
    home: Path
    """The index page."""
    models: int
    cards: int
    reused: int
    """Cards that were unchanged since the last build."""
    unordered: tuple[str, ...]
    """Models whose versions and dates do not tell which version is the latest."""


def build(
    results: Sequence[tuple[str, Evaluation]],
    root: Path,
    settings: Settings,
    title: str | None,
    as_markdown: bool,
) -> Built:
    if not as_markdown and find_spec("mkdocs") is None:
        raise InputError(
            "An HTML site needs MkDocs. Add it with `pip install 'mkdocs<2'`, or use --markdown."
        )
    models = lineages(results)
    rivals = fields(models)
    languages = {evaluation.model.lang or "en" for _, evaluation in results}
    lang = languages.pop() if len(languages) == 1 else "en"
    site = Site(visible(title or ""), lang, settings.wording, settings.templates, as_markdown, bool(rivals))
    index = _index(site, models, len(results))

    folder, shared = SiteFolder(root), _shared_inputs(site, root)
    parts = {
        _key(shared, part): part for part in [*_parts(models), *([RankingsPart(rivals)] if rivals else [])]
    }
    kept = [key for key in parts if folder.holds(key)]
    due = {key: parts[key] for key in parts if key not in kept}
    folder.check_free(site.path(each) for each in (HOME, *(part.folder for part in due.values())))
    made = dict(zip(due, make_all(site, list(due.values())), strict=True)) | {"index": index}
    if not as_markdown:
        from cmreport.publish.site.theme import themed

        pages = themed(site, [each.page for each in made.values() if each.page])
        for files, page in made.values():
            files.update({site.path(page.folder): pages[site.path(page.folder)]} if page else {})
    folder.update(kept, {key: each.files for key, each in made.items()})
    return Built(
        home=root / site.path(HOME),
        models=len(models),
        cards=len(results),
        reused=sum(isinstance(parts[key], CardPart) for key in kept),
        unordered=tuple(lineage.latest.name for lineage in models if not lineage.is_ordered),
    )


def _index(site: Site, models: Sequence[Lineage], cards: int) -> Made:
    listings = [listing(lineage, site.wording, site.linker(HOME)) for lineage in models]
    card = overview(site.title, listings, cards, site.wording)
    if site.is_markdown:
        return markdown.index_page(site, card, listings)
    files, page = html.index_page(site, card, listings)
    return Made(files | search_index(site, models), page)


def _parts(models: Sequence[Lineage]) -> Iterator[Part]:
    for lineage in models:
        history_folder = lineage.folder if len(lineage.entries) > 1 else None
        is_ordered = lineage.is_ordered
        for entry in lineage.entries:
            yield CardPart(entry, history_folder, is_ordered and entry is not lineage.latest)
        if history_folder:
            yield HistoryPart(lineage)


def _key(shared: bytes, part: Part) -> str:
    return sha256(shared + msgspec.json.encode(part)).hexdigest()[:32]


def _shared_inputs(site: Site, root: Path) -> bytes:
    """A digest of what every page depends on: the options, the user's own files, and cmreport itself."""
    package = Path(__file__).parents[2]
    files = [*package.rglob("*.py"), *package.rglob("*.toml"), *templates_folder().rglob("*")]
    files += [Path(site.wording_file)] if site.wording_file else []
    if site.templates:
        output = root.resolve()
        files += [file for file in Path(site.templates).resolve().rglob("*") if output not in file.parents]
    digests = sorted(sha256(file.read_bytes()).hexdigest() for file in files if file.is_file())
    return sha256(msgspec.json.encode([replace(site, wording_file=None, templates=None), digests])).digest()
