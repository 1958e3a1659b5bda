"""The line, which each of the three steps works on."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Role(StrEnum):
    NAME = "name"
    LABEL = "label"
    LIST = "list"
    THREAT = "Threat"
    CONSEQUENCE = "Consequence"
    PROSE = "prose"


@dataclass(slots=True, eq=False)
class Line:
    """A row of the notes, a part of a row that has several labels, or rows that were wrapped."""

    # What the Markdown says.
    number: int
    text: str  # without Markdown, and later without its label
    indent: int = 0
    marker: str = ""  # a bullet or an arrow
    heading: int = 0
    lead: str = ""  # the emphasized words that start the text
    is_bold: bool = False  # whether the lead is bold, and not merely in italics
    emphasized: tuple[str, ...] = ()
    starts_paragraph: bool = False
    shares_row: bool = False  # whether it follows another line on the same row
    more_rows: int = 0  # how many wrapped rows were joined to it

    # What its label says.
    label: str = ""  # a key of `labels.txt`
    spelling: str = ""  # the label as written, or "" if the text only implies it

    # What it is for.
    role: Role = Role.PROSE
    key: str = ""  # where its text goes. Prose that has no key was not understood.
    doubt: str = ""  # why the role may be wrong

    @property
    def written(self) -> str:
        if self.spelling:
            return f"{self.spelling}: {self.text}".strip()
        return self.text

    @property
    def has_plural_label(self) -> bool:
        """Whether the label opens a list, as `Threats` does and `Threat` does not."""
        spelling = self.spelling.lower()
        return (spelling.endswith("s") and not spelling.endswith(("ss", "us"))) or "&" in spelling

    @property
    def style(self) -> tuple[int, str]:
        """What the items of one list have in common."""
        return self.indent, self.marker

    def is_under(self, other: "Line") -> bool:
        """Return whether the line is nested in another, by its indent or by another bullet."""
        if self.heading or self.shares_row:
            return False
        if self.indent == other.indent:
            return self.marker not in ("", other.marker)
        return self.indent > other.indent

    def followed_by(self, text: str) -> "Line":
        """Return a line for text that comes later on the same row."""
        line = Line(self.number, text, self.indent, self.marker, emphasized=self.emphasized)
        line.shares_row = True
        return line

    def copy(self) -> "Line":
        return replace(self)
