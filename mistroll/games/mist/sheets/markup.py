"""Tags and statuses inside prose: `{tag}`, `{status-2}`, `{!weakness}`, and `[brackets]` too."""

import re
from itertools import pairwise
from typing import NamedTuple, TypedDict

from mistroll.names import DASHES, fold, near_misses, split_sign, split_tier, tidy

# The brackets of a Markdown link, `[label](address)`, and of a `[[wiki link]]` are not markup.
MARKUP = re.compile(r"\{([^{}\[\]]{1,200})\}|(?<!\[)\[([^{}\[\]]{1,200})\](?!\()")
WIKI_LINK = re.compile(r"\[\[([^\[\]|]{1,200})(?:\|([^\[\]]{1,200}))?\]\]")
# A prefix says who gets an Effect, what is done, or both. These are the words for each.
BEARERS = {"hero": "the hero", "all": "every hero", "foe": "the foe", "scene": "the scene"}
VERBS = ("reduce", "scratch", "add")
ANY_TAG = "any"
_PREFIXED = re.compile(
    rf"(?i)([!+-]?)(?:({'|'.join(BEARERS)}) ?/ ?)?(?:({'|'.join(VERBS)}) ?/ ?)?(?<=[/ ])(.+)"
)
_OR = re.compile(r"(?i),? or ")
_COMMA = re.compile(", ")


class Threat(TypedDict):
    name: str
    description: str | None
    consequences: list[str]


class Marked(NamedTuple):
    kind: str  # tag, weakness, status or limit
    name: str
    tier: int | None = None
    bearer: str = ""  # one of BEARERS, or "unclear"
    verb: str = ""  # one of VERBS, or a verb that only a cue can give


def _contents(found: re.Match[str]) -> str:
    """Return a mark's contents, translating the mist-engine system's codes, as in `/sn numb-2`."""
    inside = tidy(found[1] or found[2])
    code, _, rest = inside.partition(" ")
    if not (rest and re.fullmatch("/[a-z]{1,3}", code)):
        return inside
    if code[1] == "s":
        sign = {"/sn": "-", "/sp": "+"}.get(code, "")
        needs_dash = split_tier(rest)[1] is None and rest[-1] not in DASHES
        return sign + rest + ("-" if needs_dash else "")
    # The colon marks a limit or a Might, which is only mentioned and is not applied to a sheet.
    return f"!{rest}" if code[1] == "w" else f"{rest}:" if code[1] in "lmb" else rest


def split_prefix(inside: str) -> tuple[str, str, str]:
    """Split `foe/reduce/wounded-2` into its bearer, its verb, and the rest with any sign."""
    found = _PREFIXED.fullmatch(inside)
    if found is None:
        return "", "", inside
    return (found[2] or "").lower(), (found[3] or "").lower(), found[1] + found[4]


def read_mark(found: re.Match[str]) -> Marked:
    bearer, verb, inside = split_prefix(_contents(found))
    plain = Marked("tag", inside) if verb in ("scratch", "add") else _without_prefix(inside)
    return plain._replace(bearer=bearer, verb=verb)


def _without_prefix(inside: str) -> Marked:
    if inside.startswith("!"):
        return Marked("weakness", inside[1:].strip())
    if re.search(r": ?\d*$", inside):
        return Marked("limit", inside)
    if inside.endswith(tuple(DASHES)):
        return Marked("status", inside.rstrip(DASHES))
    name, tier = split_tier(inside)
    if tier is not None and tier < 10:
        return Marked("status", name, tier or None)
    return Marked("tag", inside)


def marked_in(prose: str) -> list[Marked]:
    return [each for each in map(read_mark, MARKUP.finditer(prose)) if fold(each.name)]


def unmarked(prose: str) -> str:
    """Return the prose as it is read aloud, without the braces or the signs inside them."""
    return MARKUP.sub(shown, spelled_out(prose))


def spelled_out(prose: str) -> str:
    """Return the prose with each prefix put into words, and each wiki link as Obsidian shows it."""
    linked = WIKI_LINK.sub(lambda link: link[2] or link[1].replace("#", " > "), prose)
    return MARKUP.sub(_prefix_in_words, linked)


def _prefix_in_words(found: re.Match[str]) -> str:
    """Word a prefix as one of the cues, so that an exported challenge plays as the sheet does."""
    bearer, verb, rest = split_prefix(_contents(found))
    if verb == "add":
        return f"New Challenge: {rest}"
    if verb:
        what = "a tag" if fold(rest) == ANY_TAG else f"{{{rest}}}"
        return f"{verb} {what}" + (f" on {BEARERS[bearer]}" if bearer else "")
    if bearer:
        return f"{{{rest}}} to {BEARERS[bearer]}"
    sheet, _, status = rest.partition("/")
    return f"{{{status}}} to {sheet}" if status and read_mark(found).kind == "status" else found[0]


def shown(found: re.Match[str]) -> str:
    return _contents(found).rstrip(":").lstrip("!+" + DASHES).rstrip(DASHES).strip() or found[0]


def alternatives(prose: str) -> list[str]:
    """Split prose into one piece per Effect joined by "or", or by the commas before an "or"."""
    marks = list(MARKUP.finditer(prose))
    cuts = list[int]()
    in_a_list = False
    for one, other in reversed(list(pairwise(marks))):
        between = (one.end(), other.start())
        joints = list(_OR.finditer(prose, *between))
        if in_a_list and not joints and not re.search(r"\band\b|[.;]", prose[slice(*between)]):
            joints = list(_COMMA.finditer(prose, *between))
        cuts += reversed(joints[-1].span()) if joints else ()
        in_a_list = bool(joints)
    if any(not _closes_its_brackets(prose[:cut]) for cut in cuts):
        return _within_brackets(prose, sorted(cuts))
    edges = [0, *sorted(cuts), len(prose)]
    first, *others = (prose[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [first, *(f"or {other}" for other in others)]


def _closes_its_brackets(text: str) -> bool:
    return text.count("(") <= text.count(")")


def _within_brackets(prose: str, cuts: list[int]) -> list[str]:
    """Split `A fall ({prone-1} or {hurt-1})`, repeating the outer text around each Effect."""
    start = prose.rfind("(", 0, cuts[0]) + 1
    end = prose.find(")", cuts[-1])
    edges = [start, *cuts, len(prose) if end < 0 else end]
    pieces = zip(edges[::2], edges[1::2], strict=True)
    return [prose[:start] + prose[first:last] + prose[edges[-1] :] for first, last in pieces]


def prefix_problem(mark: Marked) -> str:
    """Return a message if a mark's name starts with a word that looks like a misspelled prefix."""
    prefix, slash, _ = split_sign(mark.name)[1].partition("/")
    close = slash and near_misses(prefix, [*BEARERS, *VERBS])
    if not close:
        return ""
    return f"'{prefix}/' in '{mark.name}' is no prefix. Did you mean '{close[0]}/'?"
