"""Tags and statuses inside prose: `{tag}`, `{status-2}`, `{!weakness}`, and `[brackets]` too."""

import re
from typing import NamedTuple, TypedDict

from mistroll.names import DASHES, fold, near_misses, split_sign, split_tier, tidy

# This matches `{wounded-2}`, with the contents in group 1, or `[rope]`, with them in group 2.
# The brackets of a Markdown link, `[label](address)`, and of a `[[wiki link]]` are not markup.
MARKUP = re.compile(r"\{([^{}\[\]]{1,200})\}|(?<!\[)\[([^{}\[\]]{1,200})\](?!\()")
# This matches `[[Old Mill]]` or `[[Old Mill|the mill]]`.
WIKI_LINK = re.compile(r"\[\[([^\[\]|]{1,200})(?:\|([^\[\]]{1,200}))?\]\]")
# A prefix says who gets an Effect, what is done, or both. These are the words for each.
BEARERS = {"hero": "the hero", "all": "every hero", "foe": "the foe", "scene": "the scene"}
VERBS = ("reduce", "scratch", "add")
ANY_TAG = "any"

# This matches `-foe/reduce/wounded-2`. The groups are the sign, the bearer, the verb and the rest.
_PREFIXED = (
    rf"(?i)([!+-]?)(?:({'|'.join(BEARERS)}) ?/ ?)?(?:({'|'.join(VERBS)}) ?/ ?)?(?<=[/ ])(.+)"
)


class Threat(TypedDict):
    name: str
    description: str | None
    consequences: list[str]


class Marked(NamedTuple):
    kind: str  # tag, weakness, status or limit
    name: str
    tier: int | None = None
    bearer: str = ""  # one of BEARERS
    verb: str = ""  # one of VERBS


def split_prefix(inside: str) -> tuple[str, str, str]:
    """Split `foe/reduce/wounded-2` into its bearer, its verb, and the rest with any sign."""
    found = re.fullmatch(_PREFIXED, inside)
    if found is None:
        return "", "", inside
    sign, bearer, verb, rest = found.groups(default="")
    return bearer.lower(), verb.lower(), sign + rest


def read_mark(found: re.Match[str]) -> Marked:
    bearer, verb, inside = split_prefix(_contents(found))
    if verb in ("scratch", "add"):
        return Marked("tag", inside, bearer=bearer, verb=verb)
    return _read_unprefixed(inside)._replace(bearer=bearer, verb=verb)


def marked_in(prose: str) -> list[Marked]:
    marks = map(read_mark, MARKUP.finditer(prose))
    return [mark for mark in marks if fold(mark.name)]


def unmarked(prose: str) -> str:
    """Return the prose as it is read aloud, without the braces or the signs inside them."""
    return MARKUP.sub(shown, spelled_out(prose))


def spelled_out(prose: str) -> str:
    """Return the prose with each prefix put into words, and each wiki link as Obsidian shows it."""
    linked = WIKI_LINK.sub(lambda link: link[2] or link[1].replace("#", " > "), prose)
    return MARKUP.sub(_prefix_in_words, linked)


def shown(found: re.Match[str]) -> str:
    """Return a mark's contents without its signs, or the whole mark if it has nothing else."""
    text = _contents(found).rstrip(":")
    text = text.lstrip("!+" + DASHES).rstrip(DASHES)
    return text.strip() or found[0]


def prefix_problem(mark: Marked) -> str:
    """Return a message if a mark's name starts with a word that looks like a misspelled prefix."""
    prefix, slash, _ = split_sign(mark.name)[1].partition("/")
    if not slash:
        return ""
    close = near_misses(prefix, [*BEARERS, *VERBS])
    if not close:
        return ""
    return f"'{prefix}/' in '{mark.name}' is no prefix. Did you mean '{close[0]}/'?"


def _contents(found: re.Match[str]) -> str:
    """Return a mark's contents, translating the mist-engine system's codes, as in `/sn numb-2`."""
    inside = tidy(found[1] or found[2])
    code, _, rest = inside.partition(" ")
    if not (rest and re.fullmatch("/[a-z]{1,3}", code)):
        return inside
    letter = code[1]
    if letter == "s":
        sign = {"/sn": "-", "/sp": "+"}.get(code, "")
        if split_tier(rest)[1] is None and rest[-1] not in DASHES:
            rest += "-"
        return sign + rest
    if letter == "w":
        return f"!{rest}"
    if letter in "lmb":
        # The colon marks a limit or a Might, which is only mentioned and is not applied to a sheet.
        return f"{rest}:"
    return rest


def _read_unprefixed(inside: str) -> Marked:
    if inside.startswith("!"):
        return Marked("weakness", inside[1:].strip())
    if re.search(r": ?\d*$", inside):  # `harm:` or `harm: 4`
        return Marked("limit", inside)
    if inside.endswith(tuple(DASHES)):
        return Marked("status", inside.rstrip(DASHES))
    name, tier = split_tier(inside)
    if tier is not None and tier < 10:
        return Marked("status", name, tier or None)
    return Marked("tag", inside)


def _prefix_in_words(found: re.Match[str]) -> str:
    """Put a prefix into words that read the same, so that an export plays as the sheet does."""
    bearer, verb, rest = split_prefix(_contents(found))
    if verb == "add":
        return f"New Challenge: {rest}"
    if verb:
        what = "a tag" if fold(rest) == ANY_TAG else f"{{{rest}}}"
        if bearer:
            return f"{verb} {what} on {BEARERS[bearer]}"
        return f"{verb} {what}"
    if bearer:
        return f"{{{rest}}} to {BEARERS[bearer]}"
    sheet, _, status = rest.partition("/")
    if status and read_mark(found).kind == "status":
        return f"{{{status}}} to {sheet}"
    return found[0]
