"""The Jinja environment that every format shares, and the parts that users may override."""

import base64
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateError,
    pass_context,
    select_autoescape,
)
from jinja2.runtime import Context

from cmreport.errors import InputError, listed
from cmreport.formats.markup import text_html
from cmreport.formats.prose import is_web_address, prose_html
from cmreport.text.spans import Text

OVERRIDABLE = "overridable"


def templates_folder() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "templates" if (package / "templates").is_dir() else package.parent / "templates"


@contextmanager
def environment(own_folder: str | None = None) -> Iterator[Environment]:
    """With the user's overrides, if any. A mistake in one of them becomes a clear error."""
    if own_folder is None:
        yield _bundled()
        return
    known = sorted(path.name for path in (templates_folder() / OVERRIDABLE).iterdir())
    if not any(Path(own_folder, name).is_file() for name in known):
        raise InputError(f"--templates: {own_folder} is not a folder that holds any of {listed(known)}.")
    own = PrefixLoader({OVERRIDABLE: FileSystemLoader(own_folder, encoding="utf-8-sig")})
    made = _environment(ChoiceLoader([own, FileSystemLoader(templates_folder())]))
    made.globals["image"] = partial(_data_address, Path(own_folder))
    try:
        yield made
    except (TemplateError, OSError, UnicodeError) as error:
        place = (
            f" {error.name}, line {error.lineno}:"
            if hasattr(error, "lineno") and hasattr(error, "name")
            else ""
        )
        raise InputError(f"--templates {own_folder}:{place} {error}") from None


@cache
def _bundled() -> Environment:
    return _environment(FileSystemLoader(templates_folder()))


def _environment(loader: BaseLoader) -> Environment:
    made = Environment(
        loader=loader,
        autoescape=select_autoescape(["html", "svg", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    made.filters |= {"plain": _plain, "prose": prose_html, "kind": lambda block: type(block).__name__}
    made.tests["web_address"] = is_web_address
    return made


@pass_context
def _finalize(context: Context, value: object) -> object:
    return text_html(value, context.get("direction") == "rtl") if isinstance(value, Text) else value


@pass_context
def _plain(context: Context, text: Text) -> str:
    return text.plain(context.get("direction") == "rtl")


def _data_address(folder: Path, name: str) -> str:
    """An image as a `data:` address, so that the card stays one file."""
    media_type = mimetypes.guess_type(name)[0] or ""
    if not media_type.startswith("image/"):
        raise TemplateError(f"image() takes a picture such as logo.png, not {name!r}")
    return f"data:{media_type};base64,{base64.b64encode((folder / name).read_bytes()).decode()}"
