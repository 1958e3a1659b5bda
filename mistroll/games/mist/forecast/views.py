"""The tables and charts of `odds` and `forecast`."""

from collections import Counter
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
        foes = map(_foe_label, facts["foes"])
        card.item(f"{in_words(facts['heroes'])} against {_with_counts(foes)}")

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
        if names := _with_counts(foe["name"] for foe in facts["foes"] if not foe["limit"]):
            card.item(Span("Cannot be overcome", "mixed"), f", so a win leaves standing: {names}")
        if names := _with_counts(foe["name"] for foe in facts["foes"] if not foe["harms"]):
            card.item(Span("Deals no harm", "mixed"), f" (see --suffer): {names}")
        if share := max(row["unfinished"] for row in facts["rows"]):
            stopped = f"Up to {percent(share)} were stopped at {MOST_ACTIONS} actions, and not won."
            card.item(Span(stopped, "mixed"))
        harm = facts["suffer"] or "one of its harmful Consequences"
        if facts["reaction"] is None:
            reaction = "nobody reacts"
        else:
            reaction = f"the hero reacts at Power {facts['reaction']} to lessen it"
        _draw_assumptions(
            card,
            "the heroes take turns at Detailed actions on the foe closest to overcome",
            "all the Power goes into one status on the limit in brackets, and it helps",
            "a hero's highest bad status hinders; tags, Might and allies add nothing",
            f"on Consequences, a random standing foe deals {harm}",
            reaction,
            "the heroes win if both sides are overcome at once",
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
    return ", ".join(f"{count} × {name}" if count > 1 else name for name, count in counts.items())


def _foe_label(foe: ForecastFoe) -> str:
    if foe["limit"]:
        return f"{foe['name']} ({foe['limit']})"
    return foe["name"]
