"""Pieces of cards that several games use: dice, sums, lists of factors and bar charts."""

from collections.abc import Iterable, Mapping, Sequence

from mistroll.dice.odds import Exact, exact
from mistroll.rendering.card import Card, Part, Span, joined

BAR = 30
MOST_BARS = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_TONES = {"good": "helps", "mixed": "tag", "bad": "hinders"}

FULL = "■"
EMPTY = "□"
MOST_BOXES = 12


def for_and_against(named: Sequence[tuple[str, int]]) -> list[Part]:
    """Return the phrase ", with a, b, against c" for names with positive and negative values."""
    helping = [Span(name, "tag") for name, value in named if value > 0]
    hindering = [Span(name, "tag") for name, value in named if value < 0]
    parts: list[Part] = []
    if helping:
        parts += [", with ", *joined(helping, ", ")]
    if hindering:
        parts += [", against ", *joined(hindering, ", ")]
    return parts


def signed(value: int) -> Span:
    if value > 0:
        return Span(f"+{value}", "helps")
    if value < 0:
        return Span(str(value), "hinders")
    return Span("0", "dim")


def plus(value: int) -> str:
    """Format a value as the last term of a sum, such as " - 2". Zero gives an empty string."""
    if value > 0:
        return f" + {value}"
    if value < 0:
        return f" - {-value}"
    return ""


def d6(face: int) -> str:
    return f"{chr(ord('⚀') + face - 1)} {face}"


def d6_sum(faces: Sequence[int], bonus: int) -> str:
    return " + ".join(map(d6, faces)) + plus(bonus)


def factors(card: Card, listed: Sequence[tuple[int, str, Sequence[str | None]]]) -> None:
    """Add a roll's factors to the card. Each has a value, a name and notes on its source."""
    if card.tight:
        card.item(*_factors_by_source(listed))
        return
    rows = []
    for value, name, notes in listed:
        tone = "" if value else "dim"
        rows.append([signed(value), Span(name, tone), Span(_source_text(notes), "dim")])
    card.grid(rows, right=(0,))


def percent(chance: "Exact | float | str") -> str:
    """Format a chance as a percentage, never rounding an uncertain chance to 0% or 100%."""
    share = exact(chance)
    text = f"{float(share):.1%}"
    if text == "0.0%" and share > 0:
        return "<0.1%"
    if text == "100.0%" and share < 1:
        return ">99.9%"
    return text


def bar(share: "Exact | float", width: int = BAR) -> str:
    full, part = divmod(round(share * width * 8), 8)
    return ("█" * full + _EIGHTHS[part]).strip()


def progress(lines: int, share: float | None) -> str:
    """Return a batch's progress line. `share` is None for a piped script of unknown length."""
    if share is None:
        return f"{lines:,} lines"
    done = "#" * round(share * BAR)
    return f"[{done.ljust(BAR, '.')}] {share:4.0%}  {lines:,} lines"


def chart(card: Card, rows: Sequence[tuple[Span, Exact, str]], relative: bool) -> None:
    """Add a bar chart of (label, share, exact figure) rows. `relative` fills the longest bar."""
    right: tuple[int, ...]
    if relative:
        longest = max(share for _, share, _ in rows)
        right = (0, 1, 2)
    else:
        longest = exact(1)
        right = (1, 2)
    lines: list[list[Part]] = []
    for label, share, figure in rows:
        drawn = Span(bar(share / longest), _BAR_TONES.get(label.tone, ""))
        lines.append([label, percent(share), Span(figure, "dim"), drawn])
    card.grid(lines, right=right)


def odds(card: Card, chances: Mapping[str, str], labels: Mapping[str, Span]) -> None:
    card.add(Span("Exact odds", "heading"))
    shares = {outcome: exact(chance) for outcome, chance in chances.items()}
    _chart_outcomes(card, shares, labels)


def counts(card: Card, tally: Mapping[str, int], times: int, labels: Mapping[str, Span]) -> None:
    card.add(Span(f"{times:,} rolls", "heading"))
    shares = {outcome: exact(count, times) for outcome, count in tally.items()}
    _chart_outcomes(card, shares, labels, times=times)


def boxes(marks: Iterable[int], size: int) -> Span:
    marked = set(marks)
    highest = max([size, *marked])
    shown = range(1, min(highest, MOST_BOXES) + 1)
    return Span("".join(FULL if box in marked else EMPTY for box in shown), "track")


def filled(count: int, size: int) -> Span:
    return boxes(range(1, min(count, MOST_BOXES) + 1), size)


def _factors_by_source(listed: Sequence[tuple[int, str, Sequence[str | None]]]) -> list[Span]:
    """Return the factors as one paragraph, in which each source is named once."""
    by_source: dict[str, list[Span]] = {}
    for value, name, notes in listed:
        number = signed(value)
        factor = Span(f"{number.text} {name}", number.tone)
        by_source.setdefault(_source_text(notes), []).append(factor)
    groups = []
    for source, its_factors in by_source.items():
        group = joined(its_factors, ", ")
        if source:
            group.append(Span(f" ({source})", "dim"))
        groups.append(group)
    return joined(groups)


def _source_text(notes: Sequence[str | None]) -> str:
    return ", ".join(note for note in notes if note)


def _chart_outcomes(
    card: Card, shares: dict[str, Exact], labels: Mapping[str, Span], times: int = 0
) -> None:
    """Add a chart of the outcomes' shares. Without `labels`, the outcomes are numeric totals."""
    shown = shares if labels else _banded(shares)
    rows = []
    for outcome, share in shown.items():
        label = labels.get(outcome, Span(outcome))
        rows.append((label, share, _exact_figure(share, times)))
    chart(card, rows, relative=not labels)
    if not labels:
        mean = sum(int(total) * share for total, share in shares.items())
        card.item(Span(f"Mean {float(mean):,.2f}", "strong"))


def _exact_figure(share: Exact, times: int) -> str:
    """Return a share as a count of `times` rolls, or else as a fraction if that is short."""
    if times:
        return f"{int(share * times):,}"
    if share.denominator < 10**7:
        return str(share)
    return ""


def _banded(shares: dict[str, Exact]) -> dict[str, Exact]:
    """Group neighbouring totals into ranges when there are too many for one line each."""
    if len(shares) <= MOST_BARS:
        return shares
    totals = list(map(int, shares))
    lowest = min(totals)
    highest = max(totals)
    step = (highest - lowest) // (MOST_BARS // 2) + 1
    bands: dict[str, Exact] = {}
    for total, share in zip(totals, shares.values(), strict=True):
        start = total - (total - lowest) % step
        label = f"{start} to {min(start + step - 1, highest)}"
        bands[label] = bands.get(label, 0) + share
    return bands
