"""Other tools' files, a module a format. They are told apart by content, not by file name."""

from collections.abc import Callable
from pathlib import Path

from mistroll.errors import Refusal
from mistroll.formats import community, litm, mist_engine
from mistroll.formats.document import load
from mistroll.formats.foreign import Foreign
from mistroll.formats.imported import Imported
from mistroll.yamledit.text import SheetError

MOST_ACTORS = 2000

_WHAT_WE_READ = (
    "Give a schema-in-the-mist challenge, or a Foundry VTT hero, challenge or adventure of the "
    "litmv2, litm or mist-engine-fvtt system."
)
_BY_TYPE: dict[str, Callable[[Foreign], Imported]] = {
    "hero": litm.hero,
    "character": litm.hero,
    "challenge": litm.challenge,
    "litm-character": mist_engine.hero,
    "litm-npc": mist_engine.challenge,
}


def read_import(path: Path, label: str) -> tuple[list[Imported], list[str]]:
    """The sheets in a file, and a sentence on each thing that was passed over."""
    try:
        document, remarks = load(path)
    except SheetError as error:
        raise Refusal(f"{label}:{error.line}: {error}") from None
    root, sheets = Foreign(document), []
    actors = root.at("actors") if root.raw("actors") else root
    if isinstance(actors.raw(), list) and len(actors.raw()) > MOST_ACTORS:
        raise Refusal(f"{label} has more than {MOST_ACTORS:,} actors. Split it.")
    for actor in actors.each():
        kind = actor.name("type").lower()
        if kind in _BY_TYPE:
            sheets.append(_BY_TYPE[kind](actor))
        elif not kind and community.recognises(actor):
            sheets.append(community.challenge(actor))
        elif kind:
            remarks.append(f"Skipped '{actor.name()}', whose type is '{kind}'.")
    if not sheets:
        raise Refusal(" ".join([f"{label} has nothing to import.", *remarks[:5], _WHAT_WE_READ]))
    return sheets, remarks
