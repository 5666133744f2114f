"""What each docs engine tells an extension about the page that it is rendering."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from markdown import Markdown

from cmreport.errors import InputError


class Host(NamedTuple):
    folders: tuple[Path, ...]
    """Where a relative path may start: the page's folder, then that of the site's config."""
    watch: Callable[[str], None] = lambda path: None
    """Have the preview server rebuild when this file changes."""


def host_of(markdown: Markdown) -> Host:
    if "relpath" in markdown.treeprocessors:  # MkDocs and ProperDocs
        links = vars(markdown.treeprocessors["relpath"])
        config = links["config"]
        page = Path(config.docs_dir, links["file"].src_uri)
        return Host((page.parent, Path(config.config_file_path or "").parent), config.watch.append)
    if "rendering_context" in markdown.preprocessors:  # Zensical
        context = vars(markdown.preprocessors["rendering_context"])
        root = Path(context["config"]["root_dir"])
        page = Path(root, context["config"]["docs_dir"], context["page"].path)
        watched = [(root / path).resolve() for path in context["config"]["watch"]]
        return Host((page.parent, root), partial(_require_watched, watched))
    return Host((Path(),))


def _require_watched(watched: list[Path], path: str) -> None:
    """Zensical reuses a page until a file that its config lists changes, and cannot be told of others."""
    if not any(Path(path).resolve().is_relative_to(place) for place in watched):
        raise InputError(
            f"Zensical would keep showing old numbers when {path} changes. "
            "List the file or its folder under `watch` in the site's config, as in `watch: [results]`."
        )
