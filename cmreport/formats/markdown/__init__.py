"""A card as Markdown: whole for a documentation site, or as a summary for a pull request."""

from cmreport.formats.markdown.blocks import Markdown, document
from cmreport.formats.markdown.comment import summary

__all__ = ["Markdown", "document", "summary"]
