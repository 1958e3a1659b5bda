"""The cards of the commands that apply Effects."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, TypeVar, cast

from mistroll.games.mist.common.due import narration_of
from mistroll.games.mist.common.results import Due
from mistroll.games.mist.common.views import MistView, is_adjective, tell_changes, tier_in
from mistroll.games.mist.effects.kinds import Telling, kind_of
from mistroll.games.mist.effects.ledger import Applied, Effect, MarkResult, NamedLimit, SpendResult
from mistroll.games.mist.sheets.markup import BEARERS, unmarked
from mistroll.games.mist.sheets.prose import prose, threat_name
from mistroll.games.mist.sheets.statuses import feeds
from mistroll.games.mist.sheets.views import limit_track
from mistroll.model.hiding import has_name
from mistroll.model.results import ChangeReport
from mistroll.model.story import (
    Moment,
    Story,
    add_event,
    add_sentence,
    ends_sentence,
    full_sentence,
    has_content,
)
from mistroll.names import fold
from mistroll.phrases import in_words
from mistroll.rendering.card import Card, Part, Span, joined

A = TypeVar("A", bound=Applied)


class EffectsView(MistView[A]):
    def aftermath(self, card: Card, facts: A) -> None:
        for limit in facts["limits"]:
            owner = joined([Span(limit["sheet"], "strong"), f"{limit['name']} limit"])
            card.item(*owner, "  ", *limit_track(limit))
            if limit["reached"] and limit["on_max"]:
                card.add(*prose(limit["on_max"]), indent=4)
            for feature in limit["features"]:
                card.add(*prose(feature), indent=4, hang=2)

    def epilogue(self, card: Card, facts: A) -> None:
        if facts["overcome"]:
            card.gap()
        for fallen in facts["overcome"]:
            text = f"{fallen['name']} is overcome"
            if fallen["beyond_limit"]:
                text += ", and past the limit: killed or transformed"
            card.add(Span(text, "bad"))

    def events(self, facts: A) -> list[str]:
        events = []
        for effect in facts["effects"]:
            kind = kind_of(effect)
            if kind and kind.event:
                events.append(kind.event.format(name=effect["name"]))
        events += [f"Lessened: {each['name']}" for each in facts["effects"] if each.get("lessened")]
        events += [f"{each['name']} is overcome" for each in facts["overcome"]]
        return events


class SpendView(EffectsView[SpendResult]):
    def deed(self, facts: SpendResult) -> str:
        return f"spends {facts['spent']} Power"

    def sentence(self, facts: SpendResult) -> list[Part]:
        return [*self.opening(facts), "."]

    def inputs(self, card: Card, facts: SpendResult) -> None:
        effect_rows(card, facts)

    def verdict(self, facts: SpendResult) -> list[Part]:
        return [
            Span(f"Spent {facts['spent']} Power", "strong"),
            power_left_text(facts["power_left"]),
        ]


class MarkView(EffectsView[MarkResult]):
    def details(self, card: Card, facts: MarkResult) -> None:
        if not facts["changes"]:
            card.item("Nothing changed.")

    def opening(self, facts: MarkResult) -> list[Part]:
        return ["A change to ", Span(in_words(facts["sheets"]), "strong")]

    def sentence(self, facts: MarkResult) -> list[Part]:
        if not facts["changes"]:
            return []
        return super().sentence(facts)


def effect_rows(card: Card, facts: Applied) -> None:
    """Draw a row for each Effect, with its sheet and its cost or how far it was lessened."""
    card.grid(map(_effect_row, facts["effects"]), right=(0,))


def _effect_row(effect: Effect) -> list[Part]:
    tier = effect.get("tier", 0)
    lessened = effect.get("lessened", 0)
    if kind := kind_of(effect):
        what = kind.row.format(name=effect["name"], tiers=tier + lessened)
    else:
        what = f"{effect['effect']} {effect['name']}"
    if not lessened:
        fate = ""
    elif tier:
        fate = f"lessened to {tier}"
    else:
        fate = "prevented"
    return [str(effect.get("cost", "")), what, Span(effect["on"] or "", "dim"), Span(fate, "helps")]


def power_left_text(power: int) -> str:
    return f", {power or 'none'} left"


def typed_description(result: Applied, taken: Sequence[Due]) -> str | None:
    """Return a result's description, unless it only quotes the Consequences that were taken."""
    if result["action"] == "; ".join(due["text"] for due in taken):
        return None
    return result["action"]


def tell_effects(story: Story, result: Applied) -> None:
    """Add spent Power to the action that earned it, and Consequences as moments of their own."""
    if result["command"] == "spend":
        _tell_applied(story, _moment_for_spending(story, result), result)
        return
    taken: list[Due] = cast(dict[str, Any], result).get("taken", [])
    is_reaction = result["command"] == "reaction"
    description = typed_description(result, taken)
    hero = result["hero"]
    victims = in_words(cast(dict[str, Any], result).get("on", [])) or hero
    for place, (dues, share) in enumerate(_shares_by_foe(result, taken)):
        moment = story.add_moment([hero] if hero else [], "")
        if dues:
            add_sentence(moment, _blow(dues, victims, story.chapter["scene"]))
        if description and place == 0:
            if is_reaction:
                quoted = f"“{full_sentence(description)}”"
                has_failed = cast(dict[str, Any], result)["outcome"] == "failure"
                verb = "reacted in vain" if has_failed else "reacted"
                add_sentence(moment, f"{hero or 'The party'} {verb}: {quoted}")
            elif victims and not (dues or share["changes"]):
                add_sentence(moment, f"{victims}: {description}")
            else:
                add_sentence(moment, description)
        _tell_lessening(moment, share)
        _tell_applied(story, moment, share)


def tell_mark(story: Story, result: Applied) -> None:
    """Add the party's changes, the statuses of the scene and its foes, and any outcome.

    Any other edit to a foe is the Narrator's preparation.
    """
    moment = story.add_moment([], "")
    on_stage = [*story.foes, story.chapter["scene"]]
    for change in result["changes"]:
        is_on_the_board = change["sheet"] in on_stage and change["entry"][0] == "statuses"
        if is_on_the_board or change["sheet"] in story.party:
            _tell_change(moment, change, result)
    _tell_outcomes(Telling(story, result, moment))


def _moment_for_spending(story: Story, result: Applied) -> Moment:
    """Return the action that earned the Power, or a new moment if anything came after it."""
    hero = result["hero"]
    last = next(filter(has_content, reversed(story.chapter["moments"])), None)
    if last and last["outcome"] and last["heroes"] and (not hero or hero in last["heroes"]):
        return last
    moment = story.add_moment([hero] if hero else [], "")
    if hero and any(change["sheet"] != hero for change in result["changes"]):
        add_event(moment, "", "", f"Thanks to {hero}:")
    return moment


def _shares_by_foe(result: Applied, taken: list[Due]) -> list[tuple[list[Due], Applied]]:
    """Return each foe's Consequences with the part of the result that they caused.

    What no single foe's texts name comes last, with no foe.
    """
    by_foe: dict[str, list[Due]] = {}
    for due in taken:
        by_foe.setdefault(due["challenge"], []).append(due)
    if len(by_foe) < 2:
        return [(taken, result)]

    def foe_behind(name: str) -> str | None:
        foes = {due["challenge"] for due in taken if has_name(due["text"], [name])}
        return foes.pop() if len(foes) == 1 else None

    shares = []
    for foe, dues in [*by_foe.items(), (None, [])]:
        share = result.copy()
        share["effects"] = [each for each in result["effects"] if foe_behind(each["name"]) == foe]
        share["changes"] = [
            each for each in result["changes"] if foe_behind(each["entry"][-1]) == foe
        ]
        if foe:  # Who fell and which clocks filled is told after all the blows.
            share["overcome"] = []
            share["limits"] = [each | {"reached": False} for each in result["limits"]]
        shares.append((dues, share))
    return shares


def _blow(dues: Sequence[Due], victims: str | None, scene: str | None) -> str:
    """Return one foe's Threats and Consequences in their own words, without their rules text."""
    foe = dues[0]["challenge"]
    texts = []
    for threat, of_threat in groupby(dues, key=lambda due: threat_name(due["threat"] or "")):
        told = (narration_of(due["markup"].removeprefix(f"{foe}: "), foe) for due in of_threat)
        consequences = " ".join(full_sentence(unmarked(each)) for each in told if each)
        if not threat:
            texts.append(consequences)
        elif consequences and not ends_sentence(threat):
            texts.append(f"{threat}: {consequences}")
        else:
            texts += [full_sentence(threat), consequences]
    quotation = " ".join(filter(None, texts))
    if any(BEARERS["all"] in due["lands_on"] for due in dues):
        victims = "the party"
    if quotation and foe == scene:
        return f"Trouble for {victims or 'the party'}: “{quotation}”"
    if not quotation:
        return f"{foe} struck at {victims or 'the party'}"
    against = f", against {victims}" if victims else ""
    return f"{foe}{against}: “{quotation}”"


def _tell_lessening(moment: Moment, result: Applied) -> None:
    hero = result["hero"] or "The party"
    for effect in result["effects"]:
        if not effect.get("lessened"):
            continue
        if effect.get("tier"):
            add_event(moment, hero, "softened the blow")
        elif effect["effect"] == "scratch":
            add_event(moment, hero, "kept", f"“{effect['name']}”")
        elif effect["effect"] == "status" and is_adjective(effect["name"]):
            add_event(moment, hero, "avoided being", effect["name"])
        else:
            add_event(moment, hero, "averted", f"“{effect['name']}”")


def _tell_applied(story: Story, moment: Moment, result: Applied) -> None:
    """Add a result's changes, its other Effects, and its outcomes to a moment."""
    for change in result["changes"]:
        _tell_change(moment, change, result)
    telling = Telling(story, result, moment)
    for effect in result["effects"]:
        if kind := kind_of(effect):
            kind.recap(telling, effect)
    _tell_outcomes(telling)


def _tell_change(moment: Moment, change: ChangeReport, result: Applied) -> None:
    limit = _limit_pressed_by(change, result)
    if limit is None:
        tell_changes(moment, [change])
    elif not limit["reached"]:
        _tell_progress(moment, change, limit)


def _limit_pressed_by(change: ChangeReport, result: Applied) -> NamedLimit | None:
    """Return the clock, or the limit other than harm, that a changed status feeds."""
    if change["entry"][0] != "statuses":
        return None
    for limit in result["limits"]:
        is_fed = feeds(change["entry"][-1], limit["name"], limit["by"])
        if limit["sheet"] == change["sheet"] and is_fed and not _is_harm(limit):
            return limit
    return None


def _is_harm(limit: NamedLimit) -> bool:
    if limit["progress"]:
        return False
    return fold(limit["name"]) == "harm" or feeds("hurt", limit["name"], limit["by"])


def _tell_progress(moment: Moment, change: ChangeReport, limit: NamedLimit) -> None:
    """Tell of a step towards a limit. A foe is not "convinced" until that overcomes it."""
    tier = tier_in(change["after"])
    is_setback = tier < tier_in(change["before"])
    if limit["progress"]:
        verb = "went back" if is_setback else "advanced"
        add_event(moment, f"The {limit['name']} clock", verb)
        return
    verb = "rallied" if is_setback else "lost ground"
    name = change["entry"][-1]
    add_event(moment, change["sheet"], verb, f"({name}-{tier})" if tier else "")


def _tell_outcomes(telling: Telling) -> None:
    """Add who was overcome and the clocks that filled."""
    story, result, moment = telling
    causes = _overcome_by(result)
    for fallen in result["overcome"]:
        name = fallen["name"]
        moment["fell"].append(name)
        if name in causes:
            moment["overcome_by"][name] = causes[name]
            add_event(moment, name, "was overcome", f"({causes[name]})")
        else:
            add_event(moment, name, "was", "overcome")
    told = {text for each in story.chapter["moments"] for text in each["clocks"]}
    for limit in result["limits"]:
        if limit["progress"] and limit["reached"]:
            text = unmarked(limit["on_max"] or f"The {limit['name']} clock filled")
            if text not in told:
                moment["clocks"].append(text)
                add_sentence(moment, text)


def _overcome_by(result: Applied) -> dict[str, str]:
    """Return the status that overcame each sheet, unless it was plain harm."""
    causes = {}
    for limit in result["limits"]:
        if not limit["reached"] or limit["progress"] or _is_harm(limit):
            continue
        for effect in result["effects"]:
            if effect["on"] == limit["sheet"] and feeds(effect["name"], limit["name"], limit["by"]):
                causes[limit["sheet"]] = effect["name"]
    return causes
