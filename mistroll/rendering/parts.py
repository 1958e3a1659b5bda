"""Pieces of cards that several games use: dice, sums, lists of factors and bar charts."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from mistroll.rendering.card import Card, Cell, Part, Span, joined

BAR = 30
MOST_BARS = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_TONES = {"good": "helps", "mixed": "tag", "bad": "hinders"}

FULL = "■"
EMPTY = "□"
MOST_BOXES = 12


def for_and_against(named: Sequence[tuple[str, int]]) -> list[Part]:
    """Return the phrase ", with a, b, against c" for names with positive and negative values."""
    parts: list[Part] = []
    for words, sign in ((", with ", 1), (", against ", -1)):
        if side := [Span(name, "tag") for name, value in named if value * sign > 0]:
            parts += [words, *joined(side, ", ")]
    return parts


def signed(value: int) -> Span:
    return Span(
        f"{value:+}" if value else "0", "helps" if value > 0 else "hinders" if value else "dim"
    )


def plus(value: int) -> str:
    """Format a value as the last term of a sum, such as " - 2". Zero gives an empty string."""
    return f" {'+' if value > 0 else '-'} {abs(value)}" if value else ""


def d6(face: int) -> str:
    return f"{chr(ord('⚀') + face - 1)} {face}"


def d6_sum(faces: Sequence[int], bonus: int) -> str:
    return " + ".join(map(d6, faces)) + plus(bonus)


def factors(card: Card, listed: Sequence[tuple[int, str, Sequence[str | None]]]) -> None:
    """Add a roll's factors to the card. Each has a value, a name and notes on its source."""
    rows = [
        (signed(value), Span(name, "" if value else "dim"), ", ".join(filter(None, more)))
        for value, name, more in listed
    ]
    if not card.tight:
        card.grid(([value, name, Span(source, "dim")] for value, name, source in rows), right=(0,))
        return
    by_source: dict[str, list[Cell]] = {}
    for value, name, source in rows:
        by_source.setdefault(source, []).append(Span(f"{value.text} {name.text}", value.tone))
    groups = (
        [*joined(named, ", "), Span(source and f" ({source})", "dim")]
        for source, named in by_source.items()
    )
    card.item(*joined(groups))


def percent(chance: Fraction | float | str) -> str:
    """Format a chance as a percentage, never rounding an uncertain chance to 0% or 100%."""
    share = Fraction(chance)
    text = f"{float(share):.1%}"
    if 0 < share < 1 and text in ("0.0%", "100.0%"):
        return "<0.1%" if text == "0.0%" else ">99.9%"
    return text


def bar(share: Fraction | float, width: int = BAR) -> str:
    full, part = divmod(round(share * width * 8), 8)
    return ("█" * full + _EIGHTHS[part]).strip()


def progress(lines: int, share: float | None) -> str:
    """Return a batch's progress line. `share` is None for a piped script of unknown length."""
    if share is None:
        return f"{lines:,} lines"
    return f"[{'#' * round(share * BAR):.<{BAR}}] {share:4.0%}  {lines:,} lines"


def chart(card: Card, rows: Sequence[tuple[Span, Fraction, str]], relative: bool) -> None:
    """Add a bar chart of (label, share, exact figure) rows. `relative` fills the longest bar."""
    longest = max(share for _, share, _ in rows) if relative else 1
    card.grid(
        (
            [
                label,
                percent(share),
                Span(exact, "dim"),
                Span(bar(share / longest), _BAR_TONES.get(label.tone, "")),
            ]
            for label, share, exact in rows
        ),
        right=(0, 1, 2) if relative else (1, 2),
    )


def odds(card: Card, chances: Mapping[str, str], labels: Mapping[str, Span]) -> None:
    card.add(Span("Exact odds", "heading"))
    _outcomes(card, {key: Fraction(chance) for key, chance in chances.items()}, 0, labels)


def counts(card: Card, tally: Mapping[str, int], times: int, labels: Mapping[str, Span]) -> None:
    card.add(Span(f"{times:,} rolls", "heading"))
    _outcomes(card, {key: Fraction(count, times) for key, count in tally.items()}, times, labels)


def _outcomes(
    card: Card, shares: dict[str, Fraction], times: int, labels: Mapping[str, Span]
) -> None:
    """Add a chart of the outcomes' shares. Without `labels`, the outcomes are numeric totals."""
    rows = []
    for key, share in (shares if labels else _banded(shares)).items():
        exact = (
            f"{int(share * times):,}" if times else str(share) if share.denominator < 10**7 else ""
        )
        rows.append((labels.get(key, Span(key)), share, exact))
    chart(card, rows, relative=not labels)
    if not labels:
        mean = sum(int(total) * share for total, share in shares.items())
        card.item(Span(f"Mean {float(mean):,.2f}", "strong"))


def _banded(shares: dict[str, Fraction]) -> dict[str, Fraction]:
    """Group neighbouring totals into ranges when there are too many for one line each."""
    if len(shares) <= MOST_BARS:
        return shares
    totals = list(map(int, shares))
    lowest = min(totals)
    highest = max(totals)
    step = (highest - lowest) // (MOST_BARS // 2) + 1
    bands: dict[str, Fraction] = {}
    for total, share in zip(totals, shares.values(), strict=True):
        start = total - (total - lowest) % step
        label = f"{start} to {min(start + step - 1, highest)}"
        bands[label] = bands.get(label, 0) + share
    return bands


def boxes(marks: Iterable[int], size: int) -> Span:
    marked = set(marks)
    shown = range(1, min(max((size, *marked)), MOST_BOXES) + 1)
    return Span("".join(FULL if box in marked else EMPTY for box in shown), "track")


def filled(count: int, size: int) -> Span:
    return boxes(range(1, min(count, MOST_BOXES) + 1), size)
