"""Takes a title apart: `Scene 2: The Belfry`, `Mud Eel ★★ (Watcher)`, `Eel Catcher [Origin]`."""

import re
from functools import lru_cache
from typing import NamedTuple

from mistroll.games.mist.importers.notes.values import PUNCTUATION, in_title_case, without_links
from mistroll.games.mist.sheets.keys import JOURNEY_TYPES, MIGHT_LEVELS, TYPES
from mistroll.names import words

THEME_TYPES = [each for types in TYPES.values() for each in types]

# This matches `Rating 2`, `CR: 2/5` or `★★☆`.
RATING = re.compile(
    r"(?i)\b(?:(?:challenge )?rating|cr)[ :=]{0,3}(?P<number>\d{1,2})\b(?:/5)?\.?"
    r"|(?P<stars>(?:[★⭐✦✪]\ufe0f? ?){1,9})[☆✧]{0,9}"
)
# This matches what is a rating only beside a name or a label: `(2)`, `r2`, `level 2`, `●●○`, `**`.
_LOOSE_RATING = re.compile(
    r"(?i)(?:[(\[](?=[1-5][)\]])|(?<= )r|\b(?:rank|level|lvl|challenge|difficulty)[.:]? ?)"
    r"(?P<number>[1-5])\b(?:(?<=[(\[].)[)\]])?"
    r"|(?P<stars>[●◆]{1,9}|(?<![^ (])\*{1,5}(?![^ )]))[○◇]{0,9}"
)
_ROLES = re.compile(
    "(?i)aggressor|charge|countdown|influence|mystery|obstacle|pursuer|quarry|sapper|support|watcher"
)
# This matches what parts a name from the rest of its line.
_BREAK = re.compile(
    r"[()\[\]|·•—]| [-–] | // |:(?: |$)| (?=#[a-z])|  +|(?<=[a-z]{4})\. |(?<=\d)\. "
)
_COUNT = re.compile(r"(?i)(?<!\w)\(?(?:[x×] ?\d\d?|\d\d? ?[x×])\)?(?!\w)")
# This matches a part that only says what follows, as `Act 2, Scene 3` or `Landscape journey` does.
_KIND = re.compile(
    r"(?i)(?:(?:act|chapter|part|session) \w+,? )?"
    r"(?:(?:an?|my|the|\w+['’]s|new(?! challenge)|opening|final|first|last|next|closing|combat"
    r"|fight|social|action|story|landscape|occasion|undertaking|origin|adventure|greatness) )*"
    r"(?P<kind>scene|journey|hero|character|pc|theme|fellowship|challenge|encounter|npc)"
    r"(?: (?:sheet|card|theme|profile))?"
    r"(?: ?#?(?:[\d.]+[a-z]?|[ivx]+|one|two|three|four|five|six))?"
)
_KINDS = {"character": "hero", "pc": "hero", "encounter": "challenge", "npc": "challenge"}
# This matches `here's my character, Oda` or `I'm playing Oda`.
_INTRODUCTION = re.compile(
    r"(?i:.{0,60}\b(?:my (?:new )?(?:hero|character|char|pc)\b[^,:!.]{0,30}?(?: is|[,:!.]| [-–—])"
    r"|i(?:['’]m| am|['’]ll be) playing(?: as)?|(?:her|his|their) name is|^meet)"
    r"(?: called| named)?) ([A-Z][\w'’-]*(?: (?:of |the )*[A-Z][\w'’-]*)*)(.*)"
)
# This matches a title of a page or a chapter, which is no sheet's name.
_GENERIC = re.compile(
    r"(?i)\b(?:session|chapter|notes|prep|bestiary|npcs|foes|enemies|monsters|challenges|heroes"
    r"|characters|party|stat ?blocks|appendix|encounters|roster|cast|act \w+)\b"
)
_SMALL_WORDS = ("of", "the", "a", "an", "and", "in", "at", "on", "to", "for", "with", "by", "from")


class Title(NamedTuple):
    name: str
    kind: str  # the kind of sheet that the title says it is, or ""
    rating: int | None
    rest: tuple[str, ...]  # the other parts

    @property
    def is_generic(self) -> bool:
        return self.kind == "scene" or bool(_GENERIC.search(self.name))

    @property
    def is_capitalized(self) -> bool:
        telling = [word for word in self.name.split() if word not in _SMALL_WORDS]
        return bool(telling) and not any(word[0].islower() for word in telling)


@lru_cache(maxsize=4096)
def read_title(text: str) -> Title:
    if introduced := _INTRODUCTION.fullmatch(text):
        return Title(introduced[1], "hero", None, (introduced[2].strip(PUNCTUATION),))
    text = re.sub(r"^\d{1,2}[.)] ", "", without_links(text))
    rating = None
    if not re.match(r"(?i)challenge \d\W+\w", text):
        rating, text = take_rating(text)
    text = re.sub(r"^((?i:scene) \d+) (?=[A-Z])", r"\1: ", _COUNT.sub("  ", text))
    kind = ""
    kind_part = ""
    parts = []
    for piece in _BREAK.split(text):
        part = piece.strip(PUNCTUATION + "=*~#")
        if found := _KIND.fullmatch(part):
            kind_part = kind_part or part
            said = found["kind"].lower()
            if kind != "journey":
                kind = _KINDS.get(said, said)
            parts += re.findall(rf"(?i){'|'.join(JOURNEY_TYPES)}", part)
        elif words(part):
            parts.append(part)
    names = [part for part in parts if kind != "journey" or part.lower() not in JOURNEY_TYPES]
    if not names:
        return Title(in_title_case(kind_part), kind, rating, tuple(parts))
    name = names[0]
    parts.remove(name)
    before, _, after = name.partition(", ")
    if roles_in(after) or (after[:1].islower() and not after.split()[-1][0].isupper()):
        name = before
        parts.insert(0, after)
    if name[0] in '"“' and name[-1] in '"”':
        name = name[1:-1]
    if not kind and (
        found := re.search(r"(?i)(?<![\w-])(journey|scene|fellowship)(?![\w'’-])", name)
    ):
        kind = found[1].lower()
        name = re.sub(r"(?i)(?<=\w{4}) (?:journey|scene)$", "", name)
    return Title(in_title_case(name), kind, rating, tuple(parts))


def has_kind_part(text: str) -> bool:
    """Return whether a text announces a sheet, as `Scene 2: ...` or `... (journey)` does."""
    if _INTRODUCTION.fullmatch(text):
        return True
    if re.match(r"(?i:scene) \d+ [A-Z]", text):
        return True
    return any(_KIND.fullmatch(part.strip(PUNCTUATION)) for part in _BREAK.split(text)[:3])


def says_journey(type: str) -> bool:
    return bool({"journey", *JOURNEY_TYPES} & set(words(type)))


def take_rating(text: str) -> tuple[int | None, str]:
    """Return the rating in a text, and the text without it."""
    found = RATING.search(text) or _LOOSE_RATING.search(text)
    if not found:
        return None, text
    stars = len(re.findall(r"[^ \ufe0f]", found["stars"] or ""))
    rating = stars or int(found["number"])
    return rating or None, f"{text[: found.start()]}  {text[found.end() :]}"


def roles_in(text: str) -> list[str]:
    """Return the items of a short list that names a role of the game, or else an empty list."""
    if not _ROLES.search(text):
        return []
    pieces = re.split(r"(?i)[,;/|·•&()\[\]—–]| and | [-+] |\broles? ", text)
    items = [item for each in pieces if (item := each.strip(" ."))]
    is_roles = any(map(_ROLES.fullmatch, items)) and all(each.count(" ") < 2 for each in items)
    return items if is_roles else []


def might_and_type(text: str) -> tuple[str, str] | None:
    """Return the Might and the type of a theme, if the text says nothing else."""
    said = [word for word in words(text[:80]) if word not in ("might", "theme", "level", "type")]
    levels = [word for word in said if word in MIGHT_LEVELS]
    type = " ".join(word for word in said if word not in MIGHT_LEVELS)
    if type in ("skill", "trade", "skill trade"):
        type = "skill or trade"
    if said and (not type or type in THEME_TYPES):
        return "".join(levels[:1]), type
    return None
