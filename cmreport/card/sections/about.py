"""What the authors say about the model. Whatever they left empty is left out."""

from cmreport.card.blocks import Block, Facts, Heading, Prose, Section
from cmreport.card.narrator import Narrator
from cmreport.text.spans import user

PROSE = (
    "intended_use",
    "out_of_scope",
    "training_data",
    "test_data",
    "factors",
    "ethical_considerations",
    "caveats",
)


def about(narrator: Narrator) -> Section | None:
    said = narrator.evaluation.model.about
    details = tuple((user(name), user(value)) for name, value in said.details.items() if value.strip())
    parts = [(narrator.say(f"about.{field}"), getattr(said, field)) for field in PROSE]
    parts += [(user(section.title), section.text) for section in said.sections]
    blocks: list[Block] = [Facts(details)] if details else []
    for title, markdown in parts:
        if markdown.strip():
            blocks += [Heading(title), Prose(markdown)]
    return Section("about", narrator.say("about.title"), tuple(blocks)) if blocks else None
