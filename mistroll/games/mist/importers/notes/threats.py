"""Part of step 2: tells Threats from their descriptions and their Consequences."""

import re
from collections.abc import Iterator

from mistroll.games.mist.importers.notes.labels import THREAT_LISTS
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.values import TIER, has_rules_text, in_title_case
from mistroll.names import tidy, words

# This matches an arrow that is outside round brackets.
ARROW = re.compile(r"(?: ?(?:[-=]{1,2}>|[→⇒➤➜»›])| >+ )(?![^()]{0,100}\)) ?")
# This matches `When poked, it nips`.
CONDITION = re.compile(r"((?i:when|if) [^,:(]{1,60})[,:] (.*)")
# This matches `Lunge: it coils`, `Lunge - it coils` or `LUNGE It coils`.
_NAMED = re.compile(
    r"([^:(){}\[\].]{1,60}?)(?: ?: | ?:$| [-–>] | ?[—→] ?|  +)(.*)"
    r"|((?:[A-Z][A-Z'’-]+ ){1,5})([A-Z](?:[a-z]| ).*)"
)
# This matches what parts the items of an inline list, outside brackets.
_NEXT_ITEM = re.compile(
    r"(?:;| [|·•/]|(?<=[)}\]])(?:,|\.(?= [A-Z]))) (?!or |and |then )(?![^()]{0,100}\))"
)


def split_name(line: Line) -> tuple[str, str]:
    """Split a line into a name and the rest. The name is "" if nothing sets one apart."""
    name = line.lead if line.text.startswith(line.lead) else ""
    rest = line.text.removeprefix(name)
    if not name and (found := _NAMED.fullmatch(line.text)):
        name = found[1] or found[3]
        rest = found[2] or found[4] or ""
    if line.heading and not name:
        name = rest
        rest = ""
    return in_title_case(name.strip(" :.—–")), tidy(rest.lstrip(" :.—–-"))


def opens_threats(line: Line, below: Line | None) -> bool:
    """Return whether a line with no label is a Threat, by a Consequence on it or under it."""
    if line.heading:
        return True
    if ARROW.search(line.text) or CONDITION.fullmatch(line.text):
        return has_rules_text(line)
    if below and below.label in ("consequences", "outcome"):
        return bool(below.shares_row or below.is_under(line) or not below.has_plural_label)
    if below and not below.label and below.is_under(line) and has_rules_text(below):
        return True
    return bool(line.marker and split_name(line)[0]) and has_rules_text(line)


class ThreatList:
    """Gives roles to the lines of one block's Threats and Consequences, in their order."""

    def __init__(self) -> None:
        self.threat: Line | None = None  # the latest Threat
        self.first: Line | None = None  # its first Consequence that has a line of its own
        self.has_consequences = False
        self.has_description = False
        self.bare_threats = 0  # how many Threats in a row have no Consequence
        self.opener: Line | None = None  # a label whose items are still to come
        self.is_general = False
        self.below: Line | None = None  # the line after the one that is being read
        self.level = 0  # the heading level of the label of the Threats

    def read(self, line: Line, below: Line | None) -> Iterator[Line]:
        """Yield the line with its role, and any further lines that were on its row."""
        self.below = below
        if line.label in THREAT_LISTS:
            yield from self._read_threat_label(line)
        elif line.label == "description":
            yield self._describe(line)
        elif line.label:
            yield from self._read_consequence_label(line)
        else:
            yield from self._read_item(line, below)

    def _read_threat_label(self, line: Line) -> Iterator[Line]:
        self.is_general = False
        threat = self.threat
        is_bare = threat and not (self.has_consequences or self.has_description)
        is_named_above = threat and is_bare and (not threat.label or threat.label == "vignettes")
        if not line.text:
            line.role = Role.LABEL
            self.opener = line
            self.level = line.heading
            yield line
        elif is_named_above and line.label == "threats" and not line.has_plural_label:
            yield self._describe(line)
        else:
            is_a_list = line.has_plural_label
            items = _items(line) if is_a_list else [line]
            has_arrow = bool(ARROW.search(line.text))
            for item in items:
                if has_arrow and item is not line and not ARROW.search(item.text):
                    yield self._consequence(item)
                else:
                    yield from self._threat(item)

    def _read_consequence_label(self, line: Line) -> Iterator[Line]:
        self.is_general = self._is_general(line)
        if self.is_general:
            self.first = None
        if not line.text:
            line.role = Role.LABEL
            self.opener = line
            yield line
            return
        for item in _items(line) if line.has_plural_label else [line]:
            yield self._consequence(item)

    def _is_general(self, label: Line) -> bool:
        """Return whether a label opens the Consequences that belong to no Threat."""
        if label.label == "general" or not self.threat:
            return True
        if label.shares_row or label.is_under(self.threat) or not label.has_plural_label:
            return self.is_general
        if label.heading:
            return label.heading <= (self.threat.heading or self.level or label.heading)
        is_outside = label.indent < self.threat.indent or (self.threat.marker and not label.marker)
        return self.has_consequences or (self.bare_threats > 1 and bool(is_outside or label.text))

    def _read_item(self, line: Line, below: Line | None) -> Iterator[Line]:
        opener = self.opener
        self.opener = None
        if opener and not line.heading and opener.label not in THREAT_LISTS:
            is_introduction = below and below.marker and not line.marker
            if is_introduction and not has_rules_text(line):
                self.opener = opener
                yield line
            else:
                yield self._consequence(line)
        elif self.is_general:
            if self.first and line.style == self.first.style and self._continues_list(line):
                yield self._consequence(line)
            elif line.heading or _holds(line, below) or ARROW.search(line.text):
                yield from self._threat(line)
            else:
                yield self._consequence(line) if line.marker and not self.first else line
        elif opener and _introduces(line, below):
            self.opener = opener
            yield line
        elif opener or line.heading or not self.threat:
            yield from self._threat(line)
        elif line.is_under(self.threat):
            yield from self._read_nested(line, below)
        else:
            yield from self._read_beside(line, below)

    def _continues_list(self, line: Line) -> bool:
        if line.heading:
            return False
        return bool(line.marker or not line.starts_paragraph or has_rules_text(line))

    def _read_nested(self, line: Line, below: Line | None) -> Iterator[Line]:
        """Read a line that is indented below the Threat, or that has another bullet."""
        assert self.threat
        if self.threat.has_plural_label and self.has_consequences:
            # The first Threat follows the label, and the others are aligned with that Threat.
            is_less_deep = self.first and line.indent < self.first.indent
            if is_less_deep or ARROW.search(line.text):
                yield from self._threat(line)
                return
        is_in_italics = line.lead == line.text and not line.is_bold
        is_like_prose = not line.marker or is_in_italics
        has_more = below and below.is_under(self.threat) and below.label not in THREAT_LISTS
        may_describe = _holds(line, below) or (is_like_prose and has_more)
        if may_describe and not (self.has_consequences or has_rules_text(line)):
            is_one_of_many = not line.marker and below and below.style == line.style
            if not (is_one_of_many and split_name(self.threat)[1]):
                yield self._describe(line)
                return
        if self.first and line.style != self.first.style and not has_rules_text(line):
            if _holds(line, below) and line.indent <= self.first.indent:
                yield from self._threat(line)
                return
            line.doubt = f"this is taken as a Consequence of '{self.threat.text[:40]}'."
        yield self._consequence(line)

    def _read_beside(self, line: Line, below: Line | None) -> Iterator[Line]:
        """Read a line that nothing nests in the Threat, so that its text must decide."""
        if self._is_the_description(line):
            yield self._describe(line)
        elif self._is_plainly_a_threat(line, below):
            yield from self._threat(line)
        elif has_rules_text(line):
            yield from self._read_rules_beside(line)
        else:
            yield from self._read_story_beside(line, below)

    def _is_the_description(self, line: Line) -> bool:
        threat = self.threat
        assert threat
        if self.has_consequences or self.has_description or line.marker:
            return False
        if _is_styled_alike(line, threat) or has_rules_text(line):
            return False
        if threat.heading:
            return True
        is_only_a_name = threat.text.count(" ") < 3 and line.text.endswith(".")
        is_a_new_start = line.starts_paragraph and split_name(threat)[1]
        return (_is_set_apart(threat) or is_only_a_name) and not is_a_new_start

    def _is_plainly_a_threat(self, line: Line, below: Line | None) -> bool:
        assert self.threat
        if ARROW.search(line.text):
            return True
        if _holds(line, below):
            if line.starts_paragraph and not (line.marker or _is_styled_alike(line, self.threat)):
                is_unlike = self.threat.marker or _is_set_apart(self.threat)
                if is_unlike and below and not below.label and not has_rules_text(below):
                    line.doubt = "this is taken as a Threat. If it is not, put 'Notes:' before it."
            return True
        if not _is_styled_alike(line, self.threat):
            return False
        # A paragraph such as `**Motive:** hunger` may follow Threats that are written like it.
        is_an_afterword = line.starts_paragraph and not line.marker and self.first is not None
        return not is_an_afterword or has_rules_text(line) or _is_rules(below)

    def _read_rules_beside(self, line: Line) -> Iterator[Line]:
        threat = self.threat
        first = self.first
        assert threat
        if first is None:
            is_a_heading = threat.label or (split_name(threat)[0] and not line.marker)
            is_alike = not is_a_heading or CONDITION.fullmatch(line.text)
            is_a_threat = self.has_consequences and bool(is_alike)
        else:
            is_a_threat = line.indent < first.indent and bool(line.marker)
        if is_a_threat:
            yield from self._threat(line)
        elif first is None or line.style == first.style:
            yield self._consequence(line)
        else:
            yield line

    def _read_story_beside(self, line: Line, below: Line | None) -> Iterator[Line]:
        threat = self.threat
        assert threat
        goes_on = not line.starts_paragraph
        is_in_the_list = goes_on and self.first is not None and line.style == self.first.style
        is_a_peer = bool(line.marker) and line.style == threat.style
        is_in_a_bare_list = goes_on and not (self.has_consequences or line.text.isdigit())
        if is_in_the_list and _is_set_apart(threat):
            yield self._consequence(line)
        elif is_a_peer or is_in_a_bare_list or _is_rules(below):
            if is_in_the_list:
                line.doubt = "this is taken as a Threat. If it is a Consequence, indent it."
            yield from self._threat(line)
        else:
            yield line

    def _threat(self, line: Line) -> Iterator[Line]:
        """Yield a Threat, and the Consequences on its row."""
        self.bare_threats = 1 if self.has_consequences else self.bare_threats + 1
        self.threat = line
        self.first = None
        self.opener = None
        self.has_consequences = False
        self.has_description = False
        self.is_general = False
        line.role = Role.THREAT
        line.key = "threats"
        below = self.below
        has_list = below and (below.is_under(line) or below.label in ("consequences", "outcome"))
        is_only_a_threat = has_list and not line.has_plural_label and not TIER.search(line.text)
        texts = [] if is_only_a_threat else _take_consequences(line)
        yield line
        for text in texts:
            for item in _items(line.followed_by(text)):
                yield self._consequence(item)

    def _consequence(self, line: Line) -> Line:
        line.role = Role.CONSEQUENCE
        line.key = "general" if self.is_general else "threats"
        self.has_consequences = True
        self.opener = None
        if not (self.first or line.shares_row):
            self.first = line
        return line

    def _describe(self, line: Line) -> Line:
        line.key = "threats"
        self.has_description = True
        return line


def _items(line: Line) -> list[Line]:
    """Split an inline list. The line itself keeps the first item."""
    first, *rest = _NEXT_ITEM.split(line.text)
    line.text = first
    return [line, *(line.followed_by(text) for text in rest if words(text))]


def _take_consequences(threat: Line) -> list[str]:
    """Remove the Consequences from a Threat's row, and return them."""
    head, *texts = ARROW.split(threat.text)
    texts = [text for text in texts if words(text)]
    if texts and words(head):
        # In `Lunge → it coils → it bites (hurt-2)`, the middle is the description.
        if len(texts) > 1 and not has_rules_text(threat.followed_by(texts[0])):
            head = f"{head}: {texts.pop(0)}"
        threat.text = head
        return texts
    # A description is often in italics, so here emphasis is no sign of rules.
    if not has_rules_text(Line(threat.number, threat.text)):
        return []
    if condition := CONDITION.fullmatch(threat.text):
        threat.text = condition[1]
        return [condition[2]]
    name, rest = split_name(threat)
    if name and rest and has_rules_text(threat.followed_by(rest)):
        threat.text = name
        return [rest]
    story = re.split(r" ?[({\[]", threat.text)[0]
    if name or not words(story) or story == threat.text:
        return []
    whole = threat.text
    threat.text = story
    return [whole]


def _is_rules(line: Line | None) -> bool:
    return bool(line and not line.label and has_rules_text(line))


def _holds(line: Line, below: Line | None) -> bool:
    """Return whether the line below is nested in a line, or is labelled as its Consequence."""
    if below is None:
        return False
    if below.label in ("consequences", "outcome"):
        is_outside = below.indent < line.indent or (line.marker and not below.marker)
        is_a_section = below.has_plural_label and is_outside and not below.is_under(line)
        return not (is_a_section or has_rules_text(line))
    if below.label == "description" or (below.label == "threats" and below.is_under(line)):
        return not has_rules_text(line)
    return not below.label and below.is_under(line)


def _introduces(line: Line, below: Line | None) -> bool:
    """Return whether a line only leads to the list below it, as `Pick any of these:` does."""
    if line.marker or line.heading or line.lead or not below or below.label:
        return False
    is_above_a_name = below.heading or (below.is_bold and not line.is_bold)
    return bool(is_above_a_name) and line.text.endswith((".", ":")) and not has_rules_text(line)


def _is_set_apart(threat: Line) -> bool:
    return bool(threat.heading or threat.label or threat.lead or threat.text[:3].isupper())


def _is_styled_alike(line: Line, threat: Line) -> bool:
    """Return whether a line starts with a name in the same way as the Threat above it."""
    has_its_own_label = threat.label and not threat.has_plural_label
    if line.style != threat.style or threat.heading or has_its_own_label:
        return False
    if threat.lead:
        return bool(line.lead) and line.is_bold == threat.is_bold
    if threat.text[:3].isupper():
        return line.text[:3].isupper()
    return bool(split_name(line)[0]) and not threat.text.endswith(":")
