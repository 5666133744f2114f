"""Names that any file system, address and mail program can hold."""

import re
import unicodedata


def slug(text: str, longest: int, *, keep_dots: bool = False) -> str:
    """Empty if the text has no Latin letter and no digit."""
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    unsafe = "[^a-z0-9.]+" if keep_dots else "[^a-z0-9]+"
    return re.sub(unsafe, "-", letters).strip("-.")[:longest].rstrip("-.")
