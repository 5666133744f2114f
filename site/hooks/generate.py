"""The MkDocs hook that adds what comes from the code: reference text, example cards and the schema.

A line `<!-- generated: NAME -->` in a page becomes the lines of `references.NAME()`.
"""

import json
import re

import references
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from cmreport.core.storage import schema
from cmreport.examples import EXAMPLES, example

MARKER = re.compile(r"^<!-- generated: (\w+) -->$", re.MULTILINE)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    contents = {"reference/results.schema.json": json.dumps(schema(), indent=2)}
    for which in EXAMPLES:
        report = example(which)
        contents |= {f"cards/{which}.html": report.to_html(), f"cards/{which}.json": report.to_json()}
    for path, content in contents.items():
        files.append(File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    return MARKER.sub(lambda match: "\n".join(getattr(references, match[1])()), markdown)
