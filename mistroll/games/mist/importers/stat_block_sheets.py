"""Builds a sheet from the lines of one stat block."""

import re
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from mistroll.games.mist.importers.imported import Imported
from mistroll.games.mist.importers.stat_lines import (
    AFTER_A_NAME,
    BARE_TIER,
    RATING,
    Line,
    in_title_case,
    roles_in,
)
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS
from mistroll.games.mist.sheets.kinds import Challenge, Scene
from mistroll.games.mist.sheets.markup import MARKUP
from mistroll.games.mist.sheets.statuses import families
from mistroll.names import ANY_DASH, fold, tidy, words

ARROW = re.compile(r"(?: ?(?:[-=]{1,2}>|[→⇒➤»›])| >+ |[ (]?\b(?i:consequences?|cons) ?:) ?")
_CONDITION = re.compile(r"((?i:when|if) [^,:(]{1,60}), (.*)")
_NAMED = re.compile(
    r"([^:(){}.]{1,60}?)(?: ?: | ?:$| [-–>] | ?[—→] ?|  +)(.*)"
    r"|((?:[A-Z][A-Z'’-]+ ){1,5})([A-Z](?:[a-z]| ).*)"
)
_LOOSE_EFFECT = re.compile(r"(?i)\((scratch|burn|new challenge|[a-z]+ [1-6]\))|, [a-z]+ [1-6]$")
_OUTCOME = re.compile(r"(?i)effect|result|outcome|(if|on|when) .*")
_NEXT_ITEM = re.compile(r"(?:;| [|·•/]|(?<=[)}])[.,](?= [A-Z])) (?![^()]{0,100}\))")

_LIMIT = re.compile(
    rf"(?i)[ ,;·•|/.&{{\[\"{ANY_DASH}]{{0,20}}(?:and |or )?"
    r"(?P<name>[^\W\d][^\d:=(){}\[\],;·•|>]{0,60}?)"
    rf"(?P<kind> \((?:progress|clock)[a-z ]{{0,9}}\))?[ .:=(\[{ANY_DASH}]{{0,30}}(?:tier |max |0/)?"
    rf"(?P<tier>\d{{1,3}}\b|[●○□☐■]+|\b(?:immune|none|n/a|x(?! *[\w-]))\b"
    rf"|[~∞×✗✘❌{ANY_DASH}](?![\w×✗✘❌]| *(?:\d|immune|x\b)))"
    r"[)\]}]?(?: ?\((?P<aside>[^()]*)\))?"
    r"(?: ?(?:(?P<arrow>[-=]?>|→)|[:–—-](?!\D{1,25} \d)) ?(?P<outcome>\w.*))?"
)
_PROGRESS = re.compile(r"(?i)\b(progress|clock|countdown|(when|if|at|on) (full|filled|max))")
_SEPARATOR = re.compile(r"(?:[,;·•|]| / | #|  +|(?<=-\d) )(?![^()]{0,100}\))")
_STATUS = re.compile(rf"(?i)(.*?[^\W\d])([ :(\[{ANY_DASH}]{{1,3}})(?:tier )?(\d)[)\]]?")
_LEVEL = re.compile(rf"(?i)[(\[]?\b({'|'.join(MIGHT_LEVELS)})\b(?:[ -](?:level|might))?[)\]]?")
_VULNERABILITY = re.compile(r"(?i)\(?\bvulnerab(?:le to|ility):? ?|\((?=[^()]*\)\.?$)")
_UNFINISHED = re.compile(r"(?:[,-]|\b(?:the|an?|of|to|and|or|with|your)|\([^()]{0,99})$")
_MARKED_TAGS = re.compile(r"[\[{][^\d:\[\]{}]+[\]}](?:,? ?[\[{][^:\[\]{}]+[\]}])+")
_THREAT = re.compile(r"(?:[^\d>→]+(?:[-=]>|→)|(?i:when|if) [^,:]+[,:]).*[^\W\d]-\d.*")
_NAMES_RATING = re.compile(r"(?i)([(\[]|(?<= )(?:challenge|lvl) )([1-5])(?:[)\]]|(?=$| [-–—|]))")
_RANK = re.compile(r"(?i)(?:^|(?<=[(,|·] )|(?<=\())(?:rank|level|lvl)\.?(?=:? ?[1-5]\b)")
_SHORT_RANK = re.compile(r"(?<= )r(?=[1-5]\b)")
_IMMUNE = re.compile(r"(?i)(?:it is )?immune to ([\w ]{1,40}\w)")
_PUNCTUATION = " ,;:.|·•—–-"
_TAG_LISTS = ("tags", "statuses", "weaknesses")
_WRAPPED = re.compile(r"-\n(?=[a-z]?(?:en)?(?:ed|ing|ion|ly|ent)s?\b)|(-)(?<=\w-)\n")
_FULL_LINE = 30  # A shorter line was ended by its author, and not by the edge of a column.
_LONGEST_TAG = 8  # in words


@dataclass
class ThreatLines:
    line: Line
    name: str
    description: str
    takes_more: bool  # whether a line beside the Threat that has an Effect is its Consequence
    consequences: list[Line] = field(default_factory=list)


def split_name(line: Line) -> tuple[str, str]:
    """Split a line into a name and the rest. The name is "" if nothing sets one apart."""
    name = line.bold
    rest = line.text.removeprefix(line.bold)
    if not name and (found := _NAMED.fullmatch(line.text)):
        name = found[1] or found[3]
        rest = found[2] or found[4] or ""
    name, rest = (rest, "") if line.heading and not name else (name, rest)
    return in_title_case(name.strip(" :.—–")), tidy(rest.lstrip(" :.—–-"))


def has_effect(text: str) -> bool:
    return any(each.search(text) for each in (BARE_TIER, MARKUP, _LOOSE_EFFECT))


def read_threats(lines: list[Line]) -> tuple[list[ThreatLines], list[Line]]:
    """Return the Threats, and the Consequences that belong to no Threat."""
    threats = list[ThreatLines]()
    general = list[Line]()
    is_general = False
    for line in chain.from_iterable(map(_listed_lines, lines)):
        if line.label in ("threats", "consequences"):
            is_general = line.label == "consequences" and _is_general(line, threats)
        if not line.text:
            continue
        if is_general:
            general.append(line)
        elif threats and _is_consequence(line, last := threats[-1]):
            last.consequences += _clauses(line)
        elif threats and _is_description(line, last):
            last.description = tidy(f"{last.description} {line.text}")
        else:
            threats.append(_threat(line))
    return threats, general


def _listed_lines(line: Line) -> list[Line]:
    """Split a list of Threats that is written after its label."""
    first, *rest = _NEXT_ITEM.split(line.text) if line.label == "threats" else [line.text]
    return [line._replace(text=first), *(line._replace(text=t, label="", gap=False) for t in rest)]


def _clauses(line: Line) -> list[Line]:
    """Split a line into several Consequences if each clause has an Effect. A list's item is one."""
    clauses = [line.text] if line.marker in ("-", "*", "+", "•") else _NEXT_ITEM.split(line.text)
    return [line._replace(text=c) for c in clauses] if all(map(has_effect, clauses)) else [line]


def _is_general(line: Line, threats: list[ThreatLines]) -> bool:
    """Return whether a label of Consequences opens those that belong to no Threat."""
    label = line.written.lower()
    if not threats or label.startswith("general"):
        return True
    is_section = "consequences" in label and not (line.indent or line.marker)
    follows_list = len(threats) > 1 and not threats[-2].consequences
    return is_section and (follows_list or bool(threats[-1].consequences))


def _is_consequence(line: Line, last: ThreatLines) -> bool:
    if line.label or line.heading:
        return line.label == "consequences"
    is_deeper = line.indent > last.line.indent
    # If the first Threat follows its label, the others can be aligned below that Threat.
    own = last.consequences if is_deeper and last.line.label else []
    if own and (line.indent < own[0].indent or ARROW.search(line.text)):
        return False
    if line.marker and (is_deeper or line.marker != last.line.marker):
        return line.indent >= last.line.indent
    if is_deeper:
        return has_effect(line.text) or bool(last.description or last.consequences)
    name = split_name(line)[0]
    is_named = name or ARROW.search(line.text)
    is_effect = last.takes_more and has_effect(line.text) and not is_named
    return is_effect or bool(_OUTCOME.fullmatch(name) and not _OUTCOME.fullmatch(last.name))


def _is_description(line: Line, last: ThreatLines) -> bool:
    if line.label or line.marker or line.heading or last.consequences:
        return line.label == "description"
    is_sentence = line.text[-1] in ".!" and (line.bold == line.text or not split_name(line)[0])
    is_close = not (line.gap and last.description) and len(last.description) < 999
    is_bare = last.line.text.isupper() and not line.text.isupper()
    is_under_name = is_bare and not (last.description or split_name(line)[0])
    return line.indent > last.line.indent or is_under_name or (is_sentence and is_close)


def _threat(line: Line) -> ThreatLines:
    head, *effects = ARROW.split(re.sub(r"(?i)\((consequences?:[^()]*)\)", r"\1", line.text))
    if not effects and has_effect(head) and (found := _CONDITION.fullmatch(head)):
        head, *effects = found.groups()
    name, description = split_name(line._replace(text=head, bold=line.bold[: len(head)]))
    is_heading = bool(name) and not line.marker
    if not effects and has_effect(description):
        effects = [description]
        description = ""
        name = name or re.split(r" ?[({\[]", head)[0]
    if not name and (found := re.fullmatch(r"([^()]{1,60}) \((.*)\)", description)):
        name, description = found.groups()
    name, description = (name, description) if name else (description or head or line.text, "")
    own = [each for text in effects if text.strip() for each in _clauses(line._replace(text=text))]
    return ThreatLines(line, in_title_case(name), description, is_heading or not own, own)


class StatBlock:
    """The reading of one block. `is_terse` selects the grammar of a fenced challenge."""

    def __init__(self, model: type[Challenge | Scene], name: str, is_terse: bool = False) -> None:
        self.sheet = Imported(model, name)
        self._is_terse = is_terse
        self.doubts: list[tuple[int, str]] = []
        self._description: list[str] = []

    def read(self, lines: list[Line]) -> Self:
        """Fill in the sheet. The first line is the name, unless the line opens a section."""
        sheet = self.sheet
        sections = _sections(lines)
        names = [line for line in sections.pop("name", []) if line.text]
        if names:
            self._name(names[0])
        else:
            self._doubt(lines[0], f"this block has no name, and is called '{sheet.name}'.")
        for line in names[1:]:
            sheet.keep("Other names", line.text if fold(line.text) != fold(sheet.name) else "")
        self._threats(sections.pop("threats", []))
        readers = {"limits": self._limits, "might": self._might, "features": self._feature}
        readers |= {"rating": self._rating, **dict.fromkeys(_TAG_LISTS, self._tags)}
        for key, own in sections.items():
            for line in (each._replace(label=key) for each in own if each.text):
                readers.get(key, self._other)(line)
        sheet.data["description"] = "".join(self._description).strip()
        return self

    def _doubt(self, line: Line, message: str) -> None:
        self.doubts.append((line.number, message))

    def _unread(self, line: Line, text: str, what: str) -> None:
        if words(text):
            self.sheet.keep("Other text", text)
            self._doubt(line, f"'{tidy(text)[:40]}' is not read as {what}, and is in the notes.")

    def _name(self, line: Line) -> None:
        text = re.sub(r"\[\[|]]|[\U0001f300-\U0001faff]", "", line.text)
        text = self._without_rating(_NAMES_RATING.sub(r"CR \2", text))
        text = re.sub(r"^\d{1,2}[.)] ", "", text.strip(_PUNCTUATION + "\"'"))
        name = AFTER_A_NAME.split(text)[0] if not self._is_terse else text
        name = name.partition(", ")[0] if roles_in(name.partition(", ")[2]) else name
        title = in_title_case(name.strip(_PUNCTUATION + "[]")) if words(name) else self.sheet.name
        self.sheet.name = self.sheet.data["name"] = title
        for piece in re.split(r"[()]", text.removeprefix(name)):
            self._other(line._replace(text=piece.lstrip(_PUNCTUATION), label="description"))

    def _without_rating(self, text: str) -> str:
        text = text if self.sheet.data["rating"] else _SHORT_RANK.sub("CR", _RANK.sub("CR", text))
        found = RATING.search(re.sub("[○◇]", "☆", re.sub("[●◆]", "★", text)))
        if not found or self.sheet.data["rating"]:
            return text
        stars = len(re.findall(r"[^ \ufe0f]", found[2] or found[3] or ""))
        self.sheet.data["rating"] = stars or int(found[1]) or None
        return f"{text[: found.start()]}  {text[found.end() :]}"

    def _rating(self, line: Line) -> None:
        text = re.sub(r"^(\d\d?)(?: stars?\b)?", r"CR \1", line.text)
        self._other(line._replace(text=self._without_rating(text), label="description"))

    def _other(self, line: Line) -> None:
        """Read a line of a minor section. A description may really be limits, roles or rating."""
        text = line.text.removeprefix(":")
        if line.label == "secrets":
            self.sheet.secret(text)
        elif line.label == "benefits":
            self.sheet.feature("Benefits", tidy(text))
        elif line.label == "roles":
            self.sheet.data["roles"] += map(in_title_case, _items(self._without_rating(text)))
        elif line.label == "immune":
            for name in _items(text.replace(" and ", ", ")):
                self.sheet.limit(in_title_case(name), None)
        elif line.label == "notes":
            self.sheet.keep("Other text", text)
        elif (limit := _LIMIT.match(text)) and (
            any(family.has(limit["name"]) for family in families())
            or (self.sheet.data["limits"] and re.fullmatch(r"\w+:? [1-6]", text))
        ):
            self._limits(line)
        elif roles := roles_in(text := text if text.count(" ") > 9 else self._without_rating(text)):
            self.sheet.data["roles"] += map(in_title_case, roles)
        elif words(text):
            self._description.append(("\n" if line.gap or line.marker else " ") + tidy(text))
            if BARE_TIER.search(text) or re.search(r"(?i)\b(tags|limits|threats)\b", text):
                self._doubt(line, "this is taken as description. Tags and Threats need a label.")

    def _limits(self, line: Line) -> None:
        text = _IMMUNE.sub(lambda f: f[1].replace(" and ", " ~, ") + " ~", line.text)
        at = 0
        while (found := _LIMIT.match(text, at)) and found["name"].count(" ") < 5:
            at = found.end()
            typed = found["tier"]
            tier = int(typed) if typed.isdigit() else len(typed) if typed[0] in "●○□☐■" else None
            name = in_title_case(found["name"])
            aside = found["aside"] or ""
            outcome = tidy(found["outcome"] or "")
            clues = f"{line.written[:9]} {found['kind']} {aside} {outcome}"
            is_progress = bool(tier and (found["arrow"] or _PROGRESS.search(clues)))
            self.sheet.limit(name, tier, outcome, is_progress)
            if fold(aside) not in ("", "progress", "clock"):
                self.sheet.keep("About its limits", name, aside)
            if outcome and not is_progress:
                self._doubt(line, f"'{name}' overcomes it. For a clock, add '(progress)'.")
        self._unread(line, text[at:].lstrip(_PUNCTUATION), "a limit, such as 'Harm 3'")

    def _tags(self, line: Line) -> None:
        sheet = self.sheet
        text = line.text
        is_prose = line.gap and line.text == line.written and re.fullmatch(r"[A-Z].{20,}\.", text)
        if ARROW.search(text) or (is_prose and not line.marker and sheet.data["tags"]):
            self._unread(line, text, "tags")
            return
        if self._is_terse:
            text = re.sub(r"(\{[^{}]*\})| ", lambda found: found[1] or ",", text)
        for item in _items(text):
            is_weakness = line.label == "weaknesses" or item[0] in "!-" or "(weakness)" in item
            name = item.lstrip("!-").replace(" (weakness)", "")
            name, *about = re.split(r"(?: [-–—] |: | \()(?!\d|tier)", name, maxsplit=1)
            is_aside = name.count(" ") >= _LONGEST_TAG or name.startswith("(")
            if is_aside or not words(name) or BARE_TIER.search(str(about)):
                self._unread(line, item, "a tag")
                continue
            sheet.keep("About its tags", item if about else "")
            if status := _STATUS.fullmatch(name):
                marks = [int(status[3])] if int(status[3]) else []
                sheet.status(status[1], marks, "-" * is_weakness)
                if status[1].count(" ") > 2 or (status[2] == " " and line.label != "statuses"):
                    self._doubt(line, f"'{name}' is taken as one status, and not as tags.")
            elif fold(name) != "none":
                sheet.tag(sheet.data["weaknesses" if is_weakness else "tags"], name)

    def _might(self, line: Line) -> None:
        pieces = _SEPARATOR.split(line.text)
        for text in pieces if all(map(_LEVEL.search, pieces)) else [line.text]:
            self._one_might(text)

    def _one_might(self, text: str) -> None:
        level = _LEVEL.search(text)
        name, *rest = _VULNERABILITY.split(_LEVEL.sub("", text, count=1), maxsplit=1)
        name = tidy(name).strip(_PUNCTUATION)
        vulnerability = tidy("".join(rest)).rstrip(").")
        if not name and "vulnerab" not in text.lower():
            name = vulnerability
            vulnerability = ""
        self.sheet.might(name, level[1] if level else "", vulnerability)

    def _feature(self, line: Line) -> None:
        name, description = split_name(line)
        features = self.sheet.data["features"]
        if features and not name and not features[-1]["description"]:
            features[-1]["description"] = description
        elif name or description.endswith(".") or description.count(" ") > 4:
            self.sheet.feature(name, description)
        else:
            self.sheet.feature(description, "")

    def _threats(self, lines: list[Line]) -> None:
        threats, general = read_threats(lines)
        for each in threats:
            is_prose = each.name.endswith(".") and each.line.gap and not each.line.marker
            if (is_prose or each.name.isdigit()) and not each.consequences and each != threats[0]:
                self._unread(each.line, f"{each.name} {each.description}", "a Threat")
                continue
            consequences = list(map(self._consequence, each.consequences))
            self.sheet.threat(each.name.rstrip("."), each.description, consequences)
            if not (consequences or general):
                self._doubt(each.line, f"'{each.name[:40]}' is a Threat with no Consequence.")
            elif BARE_TIER.search(f"{each.name} {each.description}"):
                self._doubt(each.line, "this is taken as a Threat, so its status is not applied.")
            own = [line for line in each.consequences if line.number != each.line.number]
            for line in own:
                if line.marker != own[0].marker and not has_effect(line.text):
                    self._doubt(line, f"this is taken as a Consequence of '{each.name[:40]}'.")
        self.sheet.data["consequences"] += map(self._consequence, general)

    def _consequence(self, line: Line) -> str:
        text = tidy(line.text)
        for problem in self.sheet.problems_in(text):
            self._doubt(line, problem)
        return text


def _items(text: str) -> list[str]:
    """Split a list. Braces or square brackets around an item separate the item from the others."""
    items = list[str]()
    for at, piece in enumerate(MARKUP.split(text)):
        items += [piece or ""] if at % 3 == 1 else _SEPARATOR.split(piece or "")
    return [name for item in items if words(name := tidy(item).strip(' ."“”#[]'))]


def _sections(lines: list[Line]) -> dict[str, list[Line]]:
    """Group the lines by section, and join the lines that were wrapped."""
    sections = dict[str, list[Line]]()
    key = "name"
    level = 0
    for at, line in enumerate(lines):
        is_nested = key in ("threats", "features") and (line.indent or line.marker or not line.gap)
        if line.label in ("name", "description") and is_nested:
            line = line._replace(label="") if line.label == "name" else line
        elif line.label:
            key = "threats" if line.label == "consequences" else line.label
            level = line.heading
        elif at and line.heading and (line.heading <= level or key not in ("threats", "features")):
            key = "notes"
        elif key in ("limits", *_TAG_LISTS) and _opens_threats(line, lines[at + 1 : at + 2]):
            key = "threats"
        elif at and key in ("name", "description", "limits") and _MARKED_TAGS.fullmatch(line.text):
            key = "tags"
        elif key == "limits" and (top := sections[key][-1]).label and top.text == top.written:
            key = "description" if re.search(r"(\.| \d)$", line.text) else "tags"
        elif at and key in ("name", "rating", "roles") and sections[key][-1].text:
            is_role = line.marker not in ("", ">") and line.text.count(" ") < 3
            key = key if key == "roles" and is_role else "description"
        elif key == "notes" and sections[key][-1].label and line.number > 1 and line.gap:
            key = "notes" if sections.keys() & {"limits", "threats"} else "description"
        own = sections.setdefault(key, [])
        if own and key != "name" and _continues(own[-1], line, key):
            joined = _WRAPPED.sub(lambda found: found[1] or "", f"{own[-1].text}\n{line.text}")
            own[-1] = own[-1]._replace(text=joined.replace("\n", " "))
        else:
            own.append(line)
    return sections


def _opens_threats(line: Line, following: list[Line]) -> bool:
    """Return whether a line with no label is a Threat, with a Consequence on or below the line."""
    has_arrow_below = any(
        each.marker in ("↳", "→", "->", ">") and BARE_TIER.search(each.text) for each in following
    )
    return bool(_THREAT.fullmatch(line.text) or (line.gap and not line.marker and has_arrow_below))


def _continues(last: Line, line: Line, key: str) -> bool:
    """Return whether a line is the wrapped rest of the line before it, in the section `key`."""
    if line.gap or line.marker or line.label or line.heading or not 0 < len(last.text) < 2000:
        return False
    if key == "limits":
        return len(line.text) == 1
    if _UNFINISHED.search(last.text[-100:]):
        return True
    if key in _TAG_LISTS:
        return "," in last.text and "," in line.text and len(last.text) >= _FULL_LINE
    if key == "description" or last.heading or split_name(line)[0] or ARROW.search(line.text):
        return False
    if key == "threats":
        is_open = len(last.text) >= _FULL_LINE and not last.text.endswith((".", ")", "}"))
        return line.text[0] == "(" or (is_open and not line.text[0].isupper())
    return line.text[0].islower() or (key == "features" and len(last.text) >= _FULL_LINE)
