"""A browsable site of many cards, as HTML built by MkDocs or as Markdown for another generator."""
