"""The tables and charts of `odds` and `forecast`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from mistroll.games.mist.actions.views import HEADINGS, draw_factors, figures, power_parts
from mistroll.games.mist.forecast.rules import ForecastFoe, ForecastResult, OddsTable, SceneForecast
from mistroll.games.mist.forecast.simulation import MOST_ACTIONS
from mistroll.phrases import counted, in_words
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.parts import bar, chart, percent
from mistroll.rendering.view import PlayedView, View

_FIGHTS = {
    "easy": "An easy fight",
    "fair": "A fair fight",
    "hard": "A hard fight",
    "deadly": "A deadly fight",
    "endless": "An endless fight",
}
_TAGS = {0: "no tags", 1: "one tag", 2: "two tags", 3: "three tags", 4: "four tags"}


class OddsTableView(View[OddsTable]):
    rows_key = "table"

    def title(self, facts: OddsTable) -> list[Span]:
        return [Span("Odds, untrained" if facts["untrained"] else "Odds", "heading")]

    def details(self, card: Card, facts: OddsTable) -> None:
        rows: list[list[Cell]] = [
            [*figures(row), Span(bar(1 - Fraction(row["odds"]["failure"]), 24), "helps")]
            for row in facts["table"]
        ]
        card.table([*HEADINGS, "Success or mixed"], rows, right=(0, 1, 2, 3, 4))
        card.gap()
        card.item(Span("'To spend' is the mean Power that a Detailed action gives.", "dim"))


class ForecastView(PlayedView[ForecastResult]):
    def inputs(self, card: Card, facts: ForecastResult) -> None:
        draw_factors(card, facts)

    def stake(self, facts: ForecastResult) -> list[Part]:
        return power_parts(facts)

    def details(self, card: Card, facts: ForecastResult) -> None:
        hero = facts["hero"] or "The hero"
        limit = facts["limit"]
        suffered = facts["suffer"]
        card.gap()
        card.add(
            Span(f"{hero} wins {percent(facts['win'])}", "strong"),
            f" of fights, which last {facts['mean_actions']:.1f} actions on average",
        )
        chart(
            card,
            [
                (Span(counted(int(length), "action")), Fraction(chance), "")
                for length, chance in facts["actions"].items()
            ],
            relative=True,
        )
        _draw_assumptions(
            card,
            f"the same Detailed action is repeated, and all its Power goes into one status on "
            f"{limit['sheet']}'s {limit['name']} limit "
            f"(now {limit['tier']}, overcome at {limit['max']})",
            f"each Consequence gives {suffered['name']}-{suffered['tier']}, with no reaction "
            f"(now {max(suffered['marks'], default=0)}, overcome at {suffered['limit']})",
            "those two tracks help and hinder as statuses, where they are the highest",
            "the hero wins if both are overcome at once",
        )


class SceneForecastView(View[SceneForecast]):
    def title(self, facts: SceneForecast) -> list[Span]:
        return joined([Span(facts["scene"], "title"), Span("Forecast", "heading")])

    def inputs(self, card: Card, facts: SceneForecast) -> None:
        card.item(Span(_opening(facts), "strong"))

    def details(self, card: Card, facts: SceneForecast) -> None:
        card.gap()
        rows: list[list[Cell]] = [
            [
                f"{row['power']:+}",
                Span(percent(row["win"]), "strong"),
                percent(row["hero_falls"]),
                f"{row['mean_actions']:.1f}",
                Span(bar(row["win"], 24), "helps"),
            ]
            for row in facts["rows"]
        ]
        card.table(["Power", "Heroes win", "A hero falls", "Actions", ""], rows, right=(0, 1, 2, 3))
        margin = 98 / facts["fights"] ** 0.5  # the widest 95% interval of a share, in points
        precision = f"{facts['fights']:,} fights a row, within {margin:.1f} points 19 times in 20"
        card.item(Span(f"Estimates from {precision}.", "dim"))
        if share := max(row["unfinished"] for row in facts["rows"]):
            stopped = f"Up to {percent(share)} were stopped at {MOST_ACTIONS} actions, and not won."
            card.item(Span(stopped, "mixed"))
        card.gap()
        card.add(Span(f"{in_words(facts['heroes'])} against", "heading"), hang=4)
        targets = Counter(_foe_line(foe) for foe in facts["foes"] if foe["limit"])
        for line, count in targets.items():
            card.item(_with_count(line, count))
        if names := _with_counts(foe["name"] for foe in facts["foes"] if not foe["limit"]):
            card.item(Span("Cannot be overcome", "mixed"), f", so a win leaves standing: {names}")
        if names := _with_counts(foe["name"] for foe in facts["foes"] if not foe["harms"]):
            card.item(Span("Deals no harm", "mixed"), f" (see --suffer): {names}")
        harm = facts["suffer"] or "one of its harmful Consequences"
        if facts["reaction"] is None:
            reaction = "nobody reacts"
        else:
            reaction = f"the hero reacts at Power {facts['reaction']} to lessen it"
        _draw_assumptions(
            card,
            "the heroes take turns at Detailed actions on the foe closest to overcome",
            "Power is a hero's own tags, less what that foe takes away",
            "all of it goes into one status on the limit in brackets, which then helps",
            "a hero's worst status hinders in place of the foe's, if it is higher",
            f"on Consequences, a random standing foe deals {harm}",
            f"{reaction}, and a tie is a win",
        )


class AnyForecastView(View[ForecastResult | SceneForecast]):
    rows_key = "rows"

    def card(self, facts: Any, tight: bool = False) -> Card:
        if "rows" in facts:
            return SceneForecastView().card(facts, tight=tight)
        return ForecastView().card(facts, tight=tight)


def _draw_assumptions(card: Card, *assumptions: str) -> None:
    card.gap()
    card.add(Span("Assuming that", "heading"))
    for assumption in assumptions:
        card.item("• ", assumption)


def _with_counts(names: Iterable[str]) -> str:
    counts = Counter(names)
    return ", ".join(_with_count(name, count) for name, count in counts.items())


def _with_count(text: str, count: int) -> str:
    return f"{count} × {text}" if count > 1 else text


def _opening(facts: SceneForecast) -> str:
    """Return the sentence that says how hard the fight is."""
    verdict = facts["verdict"]
    power = verdict["power"]
    heroes = facts["heroes"]
    brought = f"with {_TAGS[power]}" if power in _TAGS else f"at Power {power:+}"
    win = _whole_percent(verdict["win"])
    how_often = verdict["hero_falls"]
    if len(heroes) == 1:
        outcome = f"{brought}, {heroes[0]} wins {win}, and {how_often} falls"
    else:
        outcome = f"{brought} each, the heroes win {win}, and {how_often} lose someone"
    return f"{_FIGHTS[verdict['difficulty']]}: {outcome}."


def _whole_percent(share: float) -> str:
    """Format a share with no decimals, never rounding an uncertain one to 0% or 100%."""
    if 0 < share < 0.01:
        return "under 1%"
    if 0.99 < share < 1:
        return "over 99%"
    return f"{share:.0%}"


def _foe_line(foe: ForecastFoe) -> str:
    """Return a foe's name and limit, and the Power that its sheet takes from the heroes."""
    label = f"{foe['name']} ({foe['limit']})"
    causes = [cause for cause in (foe["tag"], foe["status"]) if cause]
    if foe["might"]:
        causes.append(f"{foe['might']} (Might)")
    if not causes:
        return f"{label} takes away nothing"
    losers = defaultdict[int, list[str]](list)
    for loss in foe["takes_away"]:
        losers[loss["power"]].append(loss["name"])
    if len(losers) == 1:
        amounts = str(foe["takes_away"][0]["power"])
    else:
        amounts = ", ".join(f"{amount} from {in_words(names)}" for amount, names in losers.items())
    return f"{label} takes away {amounts}: {', '.join(causes)}"
