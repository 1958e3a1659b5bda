"""Step 2: gives each line one role, and says under which key of a sheet its text goes."""

import re
from collections.abc import Iterator

from mistroll.games.mist.importers.notes.labelling import labelled
from mistroll.games.mist.importers.notes.labels import OF_THREATS, TAG_LISTS, THREAT_LISTS
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.naming import (
    is_theme,
    kind_of,
    labels_of,
    mark_names,
    spans_between_names,
)
from mistroll.games.mist.importers.notes.threats import ARROW, ThreatList, opens_threats
from mistroll.games.mist.importers.notes.values import TIER, has_rules_text, is_list, read_limits

_LIMIT_LISTS = ("limits", "clocks")
_NAME_LISTS = (*TAG_LISTS, "immune", "roles", "challenges", "backpack")
# Prose after these labels is still the description.
_OPENING = ("", "rating", "roles", "type", "description", "themes")


def with_roles(rows: list[Line]) -> list[Line]:
    lines = labelled(rows)
    if not any(line.label for line in lines):
        return lines
    mark_names(lines)
    result: list[Line] = []
    for start, end in spans_between_names(lines):
        result += _Sections(lines[start:end]).read()
    return result


class _Sections:
    """Gives roles to the lines from one name to the next, each by the label above it."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.labels = labels_of(lines)
        self.kind = kind_of(lines[0]) if lines[0].role is Role.NAME else ""
        self.threats = ThreatList()
        self.section = Line(0, "")  # the latest label
        self.first_item: Line | None = None  # the first line below that label
        self.has_stats = False

    def read(self) -> Iterator[Line]:
        following: list[Line | None] = [*self.lines[1:], None]
        for line, below in zip(self.lines, following, strict=True):
            if line.role is Role.NAME:
                yield line
            elif self._is_of_threats(line, below):
                yield from self.threats.read(line, below)
            else:
                yield self._read(line)

    def _read(self, line: Line) -> Line:
        if line.label:
            self._read_label(line)
        else:
            self._read_item(line)
        return line

    def _is_of_threats(self, line: Line, below: Line | None) -> bool:
        within = self.section.label
        if line.label in OF_THREATS:
            self.section = line
            self.has_stats = True
            return True
        if line.label:
            is_nested = line.indent or line.marker or not line.starts_paragraph
            has_threat = within in OF_THREATS and self.threats.threat is not None
            describes = line.label == "description" and not line.heading
            return has_threat and describes and bool(is_nested or not self.threats.has_consequences)
        if within in OF_THREATS:
            return True
        may_have_threats = self.kind == "journey" or (self.has_stats and not is_theme(self.labels))
        if not may_have_threats or self._stays_in_section(line, below):
            return False
        # Below a foe's limits, a bullet with an arrow is a Threat even if it is all story.
        is_of_a_foe = "limits" in self.labels and line.marker and ARROW.search(line.text)
        if not (is_of_a_foe or opens_threats(line, below)):
            return False
        self.section = Line(line.number, "", label="threats")
        return True

    def _stays_in_section(self, line: Line, below: Line | None) -> bool:
        """Return whether a line belongs to the label above it, even if it reads like a Threat."""
        within = self.section.label
        is_item = self._is_item(line)
        if within == "features":
            if self.labels & {*THREAT_LISTS}:
                return not (line.heading and line.heading <= self.section.heading)
            has_list = below and below.is_under(line) and line.starts_paragraph
            return is_item or not (has_list or ARROW.search(line.text))
        if within in _LIMIT_LISTS:
            return (
                _is_limits(line) and (is_item or bool(line.marker)) and not TIER.search(line.text)
            )
        if within in (*_NAME_LISTS, "might"):
            is_listed = is_item and not self.section.text and (line.marker or not self.first_item)
            return bool(is_listed) and not ARROW.search(line.text)
        return is_item and within in ("secrets", "notes", "benefits", "relationships")

    def _read_label(self, line: Line) -> None:
        is_a_list = line.label in (*_LIMIT_LISTS, *_NAME_LISTS)
        line.role = Role.LIST if is_a_list and line.text else Role.LABEL
        line.key = line.label
        is_amid_threats = self.section.label in OF_THREATS and not line.starts_paragraph
        is_aside = line.label == "notes" and line.text and is_amid_threats
        is_in_a_feature = line.label == "description" and self.section.label == "features"
        if is_in_a_feature and line.text and not line.starts_paragraph:
            line.key = "features"
        elif not is_aside:
            self.section = line
            self.first_item = None
        self.has_stats = self.has_stats or line.label not in (*_OPENING, "notes", "secrets")

    def _read_item(self, line: Line) -> None:
        within = self.section.label
        is_item = self._is_item(line)
        if within in _LIMIT_LISTS and _is_limits(line):
            is_close = line.marker or not line.starts_paragraph or not self.section.text
            if is_item or is_close:
                self._put(line, Role.LIST, within)
                return
        is_a_feature = within == "features" and (line.lead or line.heading or ": " in line.text)
        is_in_free_text = is_item and within not in ("", "themes", *_LIMIT_LISTS, *_NAME_LISTS)
        if within in _NAME_LISTS and is_item and is_list(line.text):
            self._put(line, Role.LIST, within)
        elif is_a_feature or is_in_free_text:
            self._put(line, Role.PROSE, within)
        elif self._is_unlabelled_tags(line):
            line.role = Role.LIST
            line.key = "tags"
        elif within in ("notes", "secrets", "description") and not self.section.text:
            line.key = within
        elif not self.has_stats:
            line.key = "description"

    def _put(self, line: Line, role: Role, key: str) -> None:
        line.role = role
        line.key = key
        self.first_item = self.first_item or line

    def _is_item(self, line: Line) -> bool:
        """Return whether the layout puts a line in the list of the label above it."""
        label = self.section
        first = self.first_item
        if not label.label or line.heading:
            return False
        if first:
            if line.marker:
                return line.style == first.style or line.is_under(first)
            is_hanging = line.indent > first.indent and label.label not in _NAME_LISTS
            return not line.starts_paragraph and (not first.marker or is_hanging)
        if not label.text:
            return bool(label.spelling) and (line.indent >= label.indent or bool(line.marker))
        if not label.spelling:
            return label.label == "tags" and bool(line.marker) and line.style == label.style
        is_going_on = label.label in ("secrets", "notes", "features") and not line.marker
        return not line.starts_paragraph and (is_going_on or line.is_under(label))

    def _is_unlabelled_tags(self, line: Line) -> bool:
        """Return whether a line lists a theme's tags, or tags after limits that have no label."""
        if any(each.label == "tags" and each.spelling for each in self.lines[:100]):
            return False
        if is_theme(self.labels) or self.kind == "theme":
            is_early = self.section.label in ("", "type", "might", "tags")
            return is_early and is_list(line.text) and not re.search(r": |[.!”\"]$", line.text)
        is_after_limits = self.section.label == "limits" and not self.section.spelling
        return (
            is_after_limits and "," in line.text and line.text[0].islower() and is_list(line.text)
        )


def _is_limits(line: Line) -> bool:
    """Return whether a line starts with a limit, and is no Threat with a status."""
    limits, rest = read_limits(line.text)
    if not limits or (limits[0].tier is None and rest[:1].isalpha()):
        return False
    if limits[0].name.count(" ") > 1 and not line.marker and rest:
        return False
    return not re.match(r"(?i)(when|if) ", line.text) or not has_rules_text(line)
