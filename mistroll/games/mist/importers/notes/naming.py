"""Part of step 2: finds the lines that are names.

A heading, a `Name:` or a title with a rating is a name by itself. Any other short line is a name
only if the labels below it cannot belong to the name above it.
"""

import re
from itertools import pairwise, takewhile

from mistroll.games.mist.importers.notes.labels import FREE_TEXT, NAMING, OF_RULES, THREAT_LISTS
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.markdown import CALLOUT
from mistroll.games.mist.importers.notes.titles import (
    RATING,
    has_kind_part,
    read_title,
    says_journey,
)
from mistroll.games.mist.importers.notes.values import TIER, WEAKNESS_MARK, has_rules_text

LONGEST_NAME = 8  # in words
LOOKAHEAD = 40  # in lines

_OF_A_CHALLENGE = {"limits", "rating", "roles", "threats", "vignettes"}
_ONCE_IN_A_BLOCK = {"limits", "rating", "roles", "tags", "quest", "challenges", "backpack"}
# This matches the line above a chat message, such as `Sam — Today at 9:14 PM`.
_CHAT_HEADER = re.compile(r"\b\d\d?:\d\d\b")


def mark_names(lines: list[Line]) -> None:
    _mark_sure_names(lines)
    for start, end in spans_between_names(lines):
        before_a_theme = end < len(lines) and kind_of(lines[end]) == "theme"
        _Span(lines[start:end]).mark_titles(before_a_theme=before_a_theme)


def spans_between_names(lines: list[Line]) -> list[tuple[int, int]]:
    """Return the start and the end of each run of lines, when they are cut before every name."""
    starts = [at for at, line in enumerate(lines) if line.role is Role.NAME]
    return list(pairwise(sorted({0, *starts, len(lines)})))


def kind_of(name: Line) -> str:
    """Return the kind of sheet that a name says it is, or ""."""
    if name.label in ("challenge", "hero", "theme"):
        return name.label
    return read_title(name.text).kind


def labels_of(lines: list[Line]) -> set[str]:
    labels = {line.label for line in lines} - {""}
    if any(line.label in ("", "tags") and WEAKNESS_MARK.search(line.text) for line in lines):
        labels.add("weaknesses")
    return labels


def is_theme(labels: set[str]) -> bool:
    return bool(labels & {"weaknesses", "quest"}) and not labels & _OF_A_CHALLENGE


def _mark_sure_names(lines: list[Line]) -> None:
    name = Line(0, "")
    section = Line(0, "")
    takes_threats = False
    has_bullets = False  # whether the lines since the latest heading or name have any
    lists_headings = False  # whether the items of the section are headings
    for at, line in enumerate(lines):
        below = lines[at + 1 : at + LOOKAHEAD]
        if line.label in NAMING:
            is_name = _settle_naming_label(line, below, section)
        elif line.label:
            is_name = False
        elif line.heading:
            takes_threats = takes_threats or kind_of(name) == "journey"
            is_name = not _is_an_item(line, below, name, section, takes_threats=takes_threats)
            if section.label in THREAT_LISTS and has_bullets and not lists_headings:
                is_name = is_name or _is_above_prose(below)
            lists_headings = not is_name
        else:
            is_name = _announces_itself(line, section)
        has_bullets = not (line.heading or is_name) and (has_bullets or bool(line.marker))
        if is_name:
            line.role = Role.NAME
            name = line
            section = Line(0, "")
            takes_threats = False
        elif line.label not in ("", "description", "consequences", "outcome"):
            is_one_threat = line.label in THREAT_LISTS and section.label in THREAT_LISTS
            section = section if is_one_threat and not line.heading else line
            is_a_journey = line.label == "type" and says_journey(line.text)
            takes_threats = takes_threats or is_a_journey or line.label in ("limits", "general")


def _is_above_prose(below: list[Line]) -> bool:
    """Return whether a heading has only story beneath it, and so is unlike the Threats above."""
    own = takewhile(lambda line: not line.heading, below[:3])
    return not any(line.marker or line.label or has_rules_text(line) for line in own)


def _settle_naming_label(line: Line, below: list[Line], section: Line) -> bool:
    """Return whether a label such as `Name:` names a sheet. If not, give it another meaning."""
    may_be_answered = not line.text and (line.label == "theme" or not line.heading)
    if may_be_answered and below and _may_be_a_title(below[0]) and not below[0].marker:
        # The name is on the next line, as in a form.
        below[0].label = line.label
        line.label = "description"
        return False
    own = _labels_below(below)
    is_a_sheet = bool(own & {"limits", "rating"})
    if line.label == "name" and section.label in OF_RULES and not is_a_sheet:
        is_first_item = not (section.text or line.starts_paragraph)
        if line.is_under(section) or is_first_item:
            line.label = ""
            line.spelling = ""
            return False
    if line.label == "challenge" and not (own & _OF_A_CHALLENGE or line.heading):
        line.label = "challenges"
        return False
    if not line.text and line.label != "theme":
        line.label = "description"
        return False
    return True


def _is_an_item(
    heading: Line, below: list[Line], name: Line, section: Line, *, takes_threats: bool
) -> bool:
    """Return whether a heading is that of a Threat or a feature, and not of a sheet."""
    is_a_subsection = name.heading == CALLOUT and 0 < section.heading < heading.heading < CALLOUT
    if (heading.heading <= name.heading and not is_a_subsection) or RATING.search(heading.text):
        return False
    if has_kind_part(heading.text):
        return False
    is_in_a_list = section.label in (*THREAT_LISTS, "features") and not section.text
    is_in_a_list = is_in_a_list and heading.heading > (section.heading or name.heading)
    is_a_feature = is_in_a_list and section.label == "features"
    if is_a_feature and section.heading and heading.heading < CALLOUT:
        return True
    own: list[Line] = []
    for line in below:
        if line.heading and (line.heading <= heading.heading or not line.label):
            break
        if is_in_a_list and own and not line.marker and _may_be_a_title(line) and _stands_out(line):
            break
        if is_in_a_list and section.heading and line.label in THREAT_LISTS and not line.heading:
            break
        own.append(line)
    for line in own:
        if line.label in NAMING or (line.marker and not line.label and TIER.search(line.text)):
            break  # What follows a Consequence or another name is no longer the heading's.
        has_own_threats = line.label in THREAT_LISTS and line.has_plural_label
        if line.label in ("limits", "rating", "roles", "quest", "weaknesses") or has_own_threats:
            return False
    if is_in_a_list:
        return True
    is_an_event = heading.text.count(" ") > 1 and not read_title(heading.text).is_capitalized
    if kind_of(name) == "journey" and is_an_event and own and own[0].marker and not own[0].label:
        return True  # A vignette's Consequences may be all story.
    return takes_threats and any(
        line.label == "consequences" or (line.marker and has_rules_text(line)) for line in own[:4]
    )


def _announces_itself(line: Line, section: Line) -> bool:
    """Return whether a line with no label is a title that has a rating or says its kind."""
    if line.shares_row or len(line.text) > 300:
        return False
    is_listed = section.label in ("challenges", *OF_RULES) and line.is_under(section)
    if is_listed and not (line.starts_paragraph and not line.indent):
        return False
    if RATING.search(line.text):
        is_prose = re.search(r"[a-z]{3}\. ", RATING.split(line.text)[0])
        return _may_be_a_title(line) and not is_prose
    if not has_kind_part(line.text) or not _may_be_a_title(line):
        return False
    return read_title(line.text).is_capitalized or not line.text.endswith(".")


def _may_be_a_title(line: Line) -> bool:
    if line.label or line.heading or _CHAT_HEADER.search(line.text):
        return False
    title = read_title(line.text)
    name = title.name
    if not name or name.isdigit() or name.count(" ") >= LONGEST_NAME or name[-1] in "?":
        return False
    if TIER.search(line.text) or line.text[0] in '("“{':
        return False
    is_sentence = not (title.rest or title.rating) and line.text.endswith((".", "!", ","))
    return not is_sentence or title.is_capitalized


def _stands_out(line: Line) -> bool:
    if line.lead:
        return line.is_bold
    return read_title(line.text).is_capitalized


def _leads(line: Line, row: int) -> bool:
    """Return whether a line is a name with more after it, on the row of a label."""
    return line.number == row and "," not in read_title(line.text).name


def _labels_below(lines: list[Line]) -> set[str]:
    """Return the labels of some lines, up to the first line that may be another name."""
    own: list[Line] = []
    for line in lines:
        if line.label in NAMING or (line.heading and not line.label):
            break
        is_outside = not line.marker or (own and line.indent < own[0].indent)
        is_a_value = own and own[-1].label and not own[-1].text
        if own and is_outside and not is_a_value and _may_be_a_title(line):
            break
        own.append(line)
    return labels_of(own)


class _Span:
    """The lines from one sure name to the next, among which it finds any other names."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.name = lines[0] if lines[0].role is Role.NAME else None
        self.seen: set[str] = set()  # the labels since the latest name
        self.section = Line(0, "")
        self.loose: list[int] = []  # the places of the lines since the latest telling label
        plurals = [line.label for line in lines if line.has_plural_label or not line.spelling]
        self.has_several = plurals.count("limits") > 1 or plurals.count("threats") > 1

    def mark_titles(self, *, before_a_theme: bool) -> None:
        for at, line in enumerate(self.lines):
            if line.role is Role.NAME:
                continue
            if self._is_next_in_outline(line):
                self._mark(line)
                self.section = Line(0, "")
                self.loose = []
            elif not line.label:
                self.loose.append(at)
            elif line.label not in FREE_TEXT:
                if line.label == "themes":
                    self._mark_hero(self._candidates(line))
                elif line.label not in ("consequences", "outcome"):
                    self._mark_title_above(at)
                self.seen.add(line.label)
                self.section = line
                self.loose = []
        if before_a_theme:
            self._mark_hero(self._candidates(Line(0, "")))

    def _is_next_in_outline(self, line: Line) -> bool:
        """Return whether a bullet is beside the name of a block whose lines are nested in it."""
        name = self.name
        if not (name and name.marker and line.marker) or line.label or line.shares_row:
            return False
        return line.indent <= name.indent < self.section.indent

    def _mark(self, line: Line) -> None:
        line.role = Role.NAME
        self.name = line
        self.seen = set()

    def _mark_title_above(self, at: int) -> None:
        label = self.lines[at]
        candidates = self._candidates(label)
        if not candidates:
            return
        coming = _labels_below(self.lines[at : at + LOOKAHEAD])
        is_in_a_theme = self.name and kind_of(self.name) == "theme" and not self.seen
        may_be_a_theme = is_theme(coming) and not is_in_a_theme
        if may_be_a_theme and self._mark_theme(candidates, coming, label.number):
            return
        title = _best(candidates)
        if self._opens_a_block(title, label, coming):
            self._mark(title)

    def _candidates(self, label: Line) -> list[Line]:
        """Return the lines since the latest label that could be the name of what follows."""
        found: list[Line] = []
        is_in_list = self.section.label not in ("", "challenges", "themes")
        is_in_list = is_in_list and not self.section.text
        for at in self.loose:
            line = self.lines[at]
            is_first_item = is_in_list and self.lines[at - 1] is self.section
            holds_label = label.indent > line.indent or label.number == line.number
            holds_label = (
                holds_label or at == 0 or (label.marker != line.marker and line.marker[:1] == "1")
            )
            may_be_a_consequence = self.section.label in OF_RULES or "limits" in self.seen
            if may_be_a_consequence and TIER.search(line.text):
                found = []  # The lines above a Consequence are its Threat.
            elif (holds_label or not line.marker) and not is_first_item and _may_be_a_title(line):
                found.append(line)
        return found

    def _opens_a_block(self, title: Line, label: Line, coming: set[str]) -> bool:
        if self.name is None:
            return not self.seen or bool(coming & _OF_A_CHALLENGE and _stands_out(title))
        if not self.seen:
            return self._is_below_a_chapter(title, label)
        is_set_apart = title.starts_paragraph or label.number == title.number or title.marker
        if coming & self.seen & _ONCE_IN_A_BLOCK:
            return bool(label.spelling or is_set_apart or label.label == "limits")
        if self.section.label in OF_RULES and not coming & {"limits", "rating", "challenges"}:
            repeats = label.label in THREAT_LISTS and label.has_plural_label
            return bool(
                repeats and label.label in self.seen and is_set_apart and _stands_out(title)
            )
        if self.seen <= {"rating", "roles", "type"}:
            return False
        opens = coming & {"limits", "rating", "roles", "challenges", "vignettes"} - self.seen
        return bool(opens and is_set_apart and _stands_out(title))

    def _is_below_a_chapter(self, title: Line, label: Line) -> bool:
        """Return whether a title names the block, although a name with no labels is above it."""
        assert self.name
        above = read_title(self.name.text)
        if above.rating or self.name.label or above.kind in ("journey", "hero", "theme"):
            return False
        if above.kind == "scene" and label.label not in ("limits", "rating", "roles"):
            coming = _labels_below(self.lines[self.lines.index(label) :][:LOOKAHEAD])
            return "limits" in coming and _stands_out(title)
        if not _stands_out(title):
            return above.is_generic and title.starts_paragraph and not title.lead
        if above.is_generic or self.has_several or title.marker:
            return True
        other = read_title(title.text)
        if title.starts_paragraph and title is not self.lines[1] and not other.rest:
            return True
        is_loud = title.is_bold or title.text.isupper()
        if is_loud and other.name.lower() != above.name.lower() and not other.rest:
            title.doubt = f"this is taken as the description of '{above.name}', and not as a name."
        return False

    def _mark_theme(self, candidates: list[Line], coming: set[str], row: int) -> bool:
        """Mark the title of a theme, and that of its hero above it. Return whether there is one."""
        titles = [each for each in candidates if _stands_out(each) or _leads(each, row)]
        is_under_a_heading = self.name and self.name.heading > 1 and not self.seen
        if not titles and not is_under_a_heading:
            titles = [each for each in candidates if "," not in read_title(each.text).name]
            titles = [each for each in titles if each.starts_paragraph] or titles[-1:]
        is_amid_a_theme = "tags" in self.seen and not self.seen & {"weaknesses", "quest"}
        if not titles or (is_amid_a_theme and "tags" not in coming):
            return False
        if self.seen & _OF_A_CHALLENGE and not coming & {"tags", "quest"}:
            return False
        # Where tags have no label, they follow the title one to a line.
        title = titles[-1] if "tags" in coming else _best(titles)
        self._mark_hero(candidates[: candidates.index(title)])
        self._mark(title)
        return True

    def _mark_hero(self, candidates: list[Line]) -> None:
        has_name = self.name and not self.seen and not read_title(self.name.text).is_generic
        titles = [each for each in candidates if _stands_out(each) or not self.name]
        if titles and not has_name and self.seen != {"themes"}:
            self._mark(_best(titles))


def _best(candidates: list[Line]) -> Line:
    """Return the last of the candidates that look most like a name."""

    def likeness(line: Line) -> tuple[bool, bool, bool]:
        is_field = bool(re.match(r"[\w ]+: ", line.text)) and not line.is_bold
        return _stands_out(line) and not is_field, line.starts_paragraph, line.is_bold

    return max(reversed(candidates), key=likeness)
