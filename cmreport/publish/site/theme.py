"""MkDocs puts the theme around each page. It builds in a scratch folder, as it empties its target."""

from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File
from mkdocs.structure.files import Files as SourceFiles
from mkdocs.structure.pages import Page as SourcePage

from cmreport.formats.templating import templates_folder
from cmreport.publish.files import temporary_folder
from cmreport.publish.site.addresses import page_path
from cmreport.publish.site.folder import Files
from cmreport.publish.site.pages import Page, Site


class _Pages(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """Hands the pages over as finished HTML, so that no label is read as Markdown."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page_path(page.folder, ".md"): page for page in pages}

    def on_files(self, files: SourceFiles, /, *, config: MkDocsConfig) -> SourceFiles:
        return SourceFiles([File.generated(config, path, content="") for path in self._pages])

    def on_page_content(self, html: str, /, *, page: SourcePage, **_: Any) -> str:
        ours = self._pages[page.file.src_uri]
        page.meta.update(title=ours.title, description=ours.description)
        return ours.body


def themed(site: Site, pages: Sequence[Page]) -> Files:
    with temporary_folder() as scratch:
        Path(scratch, "docs").mkdir()
        config = load_config(
            StringIO("{}"),
            config_file_path=str(Path(scratch, "mkdocs.yml")),
            site_name=str(site.title),
            theme={"name": None, "custom_dir": str(templates_folder() / "site" / "theme")},
            plugins=[],
            use_directory_urls=False,
            extra={"lang": site.wording.lang, "direction": "rtl" if site.wording.right_to_left else "ltr"},
        )
        config.theme.static_templates.clear()
        config.plugins["cmreport"] = _Pages(pages)
        build(config)
        paths = [site.path(page.folder) for page in pages]
        return {path: Path(config.site_dir, path).read_bytes() for path in paths}
