"""Cards: styled text that has not yet been fitted to a width."""

from collections.abc import Callable, Iterable, Sequence


class Span:
    """A run of text. `tone` names the text's role, and each output format styles that role."""

    def __init__(self, text: str, tone: str = "") -> None:
        self.text = text
        self.tone = tone


Part = str | Span
Cell = Part | Sequence[Part]


class Grid:
    """Rows of cells, aligned in columns. A paragraph is a grid of one cell."""

    def __init__(
        self,
        rows: list[list[list[Span]]],
        indent: int,
        right: tuple[int, ...] = (),  # the columns that align to the right
        hang: int = 0,
        wraps: bool = True,
    ) -> None:
        self.rows = rows
        self.indent = indent
        self.right = right
        self.hang = hang
        self.wraps = wraps
        self.headed = False  # whether the first row names the columns
        self.clipped = False  # whether a terminal shows only the first line of the paragraph


class Card:
    """The output of a command, as a list of grids. A `tight` card uses fewer lines."""

    def __init__(self, tight: bool = False) -> None:
        self.grids: list[Grid] = []
        self.tight = tight
        # Builds the card to show instead if this card is too tall for the screen.
        self.shorter: Callable[[], Card] | None = None

    def add(self, *parts: Part, indent: int = 0, hang: int = 0) -> None:
        if parts:
            self.grids.append(Grid([[spans(parts)]], indent, hang=hang))

    def reminder(self, text: str, indent: int) -> None:
        """Add a dim paragraph, which a terminal cuts short at the end of its first line."""
        self.add(Span(text, "dim"), indent=indent)
        self.grids[-1].clipped = True

    def extend(self, *parts: Part) -> None:
        """Append the parts to the last paragraph."""
        self.grids[-1].rows[-1][-1] += spans(parts)

    def item(self, *parts: Part) -> None:
        self.add(*parts, indent=2, hang=2)

    def grid(self, rows: Iterable[Sequence[Cell]], right: tuple[int, ...] = ()) -> None:
        cells = [[spans(cell) for cell in row] for row in rows]
        if cells:
            self.grids.append(Grid(cells, indent=2, right=right))

    def table(
        self, headings: Sequence[str], rows: Iterable[Sequence[Cell]], right: tuple[int, ...] = ()
    ) -> None:
        """Add a grid whose first row has the headings of its columns."""
        self.grid([[Span(heading, "dim") for heading in headings], *rows], right)
        self.grids[-1].headed = True

    def line(self, *parts: Part, indent: int = 0) -> None:
        """Add a line that is never wrapped, so that it can be pasted or piped."""
        self.grids.append(Grid([[spans(parts)]], indent, wraps=False))

    def command(self, line: str) -> None:
        self.line(Span(line, "command"), indent=2)

    def gap(self) -> None:
        if self.grids and self.grids[-1].rows and not self.tight:
            self.grids.append(Grid([], indent=0))


def spans(cell: Cell) -> list[Span]:
    if isinstance(cell, Span):
        return [cell]
    if isinstance(cell, str):
        return [Span(cell)]
    return [Span(part) if isinstance(part, str) else part for part in cell]


def plain(cell: Cell) -> str:
    return "".join(span.text for span in spans(cell))


def shareable(cell: Cell) -> list[Span]:
    """Return a cell's spans for Markdown or HTML, which never show a span that is a secret."""
    return [Span("(not shown)") if span.tone == "secret" else span for span in spans(cell)]


def joined(cells: Iterable[Cell | None], joint: str = " · ") -> list[Span]:
    """Return the spans of the cells that have text, with a dim `joint` between the cells."""
    line: list[Span] = []
    for cell in cells:
        if not cell:
            continue
        parts = spans(cell)
        if parts[0].text or plain(parts):  # The first span usually settles it, and is quicker.
            if line:
                line.append(Span(joint, "dim"))
            line += parts
    return line
