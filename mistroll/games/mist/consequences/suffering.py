"""Suffering Consequences, and reactions: a roll for the Power to lessen them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from mistroll.errors import Doubt, FollowUp, Meaning, Question, Refusal, Slip
from mistroll.games.mist.actions.judge import OUTCOMES, Roll, Terms
from mistroll.games.mist.actions.power import Invoked, in_card_order
from mistroll.games.mist.actions.rolling import (
    Framing,
    advice,
    inputs_of,
    judged,
    use_tags,
    warnings_of,
)
from mistroll.games.mist.common import suggestions
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.results import Due, Judged
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.consequences.taking import Landing, Taken
from mistroll.games.mist.effects.kinds import EffectKind, Effects, Payment
from mistroll.games.mist.effects.ledger import Addition, Applied, Ledger
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.kinds import Scene
from mistroll.games.mist.sheets.mentions import held_name, mention, only
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import has_tier
from mistroll.model.annotations import Later
from mistroll.model.draft import Draft, playable
from mistroll.model.results import Check, Result
from mistroll.model.state import State
from mistroll.names import fits, fold, none_fits, split_sign, split_tier
from mistroll.phrases import listed


class Suffered(Applied):
    lessened: Later[int]
    on: Later[list[str]]
    taken: Later[list[Due]]
    due: Later[list[Due]]


class SufferResult(Suffered):
    power_left: int


class ReactionResult(Judged, Suffered):
    power_gained: int


class Consequences(NamedTuple):
    effects: Effects
    on: Sequence[MistSheet] = ()
    lessen: int | None = None
    weaknesses: Sequence[str] = ()
    taken: Taken | None = None
    # Skip Effects on the foe or the scene, which another hero of the group has already applied.
    only_own: bool = False
    arrivals: Sequence[tuple[str, MistSheet]] = ()  # new copies, with the name the scene lists


class _Lessening(Payment):
    budget = 0
    used = 0
    applies = True
    raises = False

    def box_for(self, addition: Addition, tier: int) -> int:
        if self.raises and tier:
            return self.ledger.draft.now(addition.sheet).tier_above(addition.name, tier)
        return tier

    def settle(self, kind: EffectKind, units: int) -> tuple[int, dict[str, int]]:
        stopped = 0
        if self.applies:
            stopped = min(units, (self.budget - self.used) // kind.lessening)
        self.used += stopped * kind.lessening
        return units - stopped, {"lessened": stopped * kind.lessening}


def suffer(
    facing: Sequence[tuple[Participants, Consequences]],
    state: MistState,
    draft: Draft,
    description: str | None,
) -> Result[SufferResult]:
    """Apply Consequences to each hero in `facing`, lessened by that hero's own reaction Power.

    `state` and `draft` may already hold a reaction's changes, so that both are saved as one step.
    """
    who, coming = facing[0]
    ledger = Ledger(draft, coming.effects.get("limit"), in_scene=bool(who.scene))
    payments = [_suffer_one(*each, state, ledger) for each in facing]
    lessened, left = zip(*payments, strict=True)
    taken = coming.taken.due if coming.taken else []
    description = description or "; ".join(due["text"] for due in taken) or None
    group = []
    if len(facing) > 1:
        group = [each.hero.name for each, _ in facing if each.hero]
    facts: SufferResult = {
        **ledger.applied(description, who.hero_name),
        "lessened": sum(lessened),
        "power_left": left[0],
        "on": [sheet.name for sheet in coming.on] or group,
        "taken": taken,
        "due": due_for(state, who.key),
    }
    unspent = state.for_effects(who.key)
    to_spend = 0
    if unspent and unspent["seats"] == who.roles():
        to_spend = unspent["power"]
    return ledger.result(facts, state, suggestions.spending(who, to_spend))


def about_a_spared_hero(who: Participants, state: MistState, result: Result[Any]) -> list[Slip]:
    """Check Effects that go to the last hero to roll, if that roll had no Consequences.

    They are often meant for another hero, whose own roll was refused or not made at all.
    """
    is_hit = any(change.sheet.id == who.key for change in result.changes)
    if not (is_hit and who.party and state.was_spared(who.key)):
        return []
    name = who.hero_name
    question = f"{name} rolled last, with no Consequences. Is this for {name}?"
    return [Slip(question, *({"hero": hero.handle} for hero in who.party))]


def _suffer_one(
    who: Participants, coming: Consequences, state: MistState, ledger: Ledger
) -> tuple[int, int]:
    """Apply one hero's Consequences. Return the Power used to lessen them, and the Power left."""
    pool = state.for_lessening(who.key)
    power = pool["power"] if pool else 0
    lessening = _Lessening(Targeting(ledger.draft, who, coming.on, for_heroes=False), ledger)
    lessening.budget = power
    if coming.lessen is not None:
        lessening.budget = min(power, coming.lessen)
    taken = coming.taken or Taken()
    ledger.notes += taken.notes
    landings = taken.landings
    if coming.only_own:
        lessening.only = who.key
        landings = [each for each in landings if _may_land_on(each, who)]
    else:
        ledger.doubts += taken.doubts
    for landing in [*landings, Landing(coming.effects, coming.on)]:
        lessening.targeting.on = landing.on
        lessening.applies = landing.lessened
        lessening.raises = landing.raises
        lessening.apply(landing.effects)
    for name, sheet in coming.arrivals:
        ledger.draft.add_name(cast(Scene, who.scene), ("challenges",), name, f"{sheet.name} joins")
        ledger.record("add", sheet.name, who.scene)
        state.add_copy(sheet.id)
    lessening.apply(coming.effects, last=True)
    for typed in coming.weaknesses:
        _invoke_weakness(ledger, coming.on or who.friends, typed)

    left = power - lessening.used
    if pool and pool["only_lessens"] and left:
        ledger.notes.append(f"The reaction's other {left} Power lapses.")
        left = 0
    if pool:
        touched = pool["touched"] or bool(lessening.used)
        state.update(who.key, pool, pool | {"power": left, "touched": touched})
    if taken.due:
        met = [threat | {"met": True} for threat in state.due(who.key)]
        numbers = [due["number"] for due in taken.due]
        state.set_due(who.key, met, [*state.taken(who.key), *numbers])
    else:
        state.set_due(who.key, [])
    return lessening.used, left


def _may_land_on(landing: Landing, who: Participants) -> bool:
    return not landing.on or any(sheet.id == who.key for sheet in landing.on)


def _invoke_weakness(ledger: Ledger, sheets: Sequence[MistSheet], typed: str) -> None:
    said = mention(typed, sheets)
    weaknesses = [tag for tag in tags_of(said.scope(sheets)) if tag.kind == "weakness"]
    found = fits(said.name, weaknesses, held_name)
    if not found:
        raise none_fits("weakness", said.name, map(held_name, weaknesses))
    tag = only(said.name, found)
    ledger.record("weakness", tag.name, tag.sheet)
    playable(tag.sheet)
    ledger.notes += edits.mark_weakness(ledger.draft, tag)


def incoming(
    who: Participants, suffered: Sequence[str], tags: Sequence[str], scratched: Sequence[str]
) -> Effects:
    """Return the incoming Effects. A name in `suffered` is a status only if it has a tier."""
    for typed in suffered:
        if not has_tier(typed) and who.rules.is_status(split_sign(typed)[1]):
            raise Refusal(
                f"'{typed}' sounds like a status, and needs a tier, as in '{typed}-2'. "
                "If it is meant as a tag, use --suffer-tag."
            )
    statuses = [typed for typed in suffered if has_tier(typed)]
    others = [typed for typed in suffered if not has_tier(typed)]
    return Effects(statuses=statuses, tags=[*others, *tags], scratch=scratched)


def reaction(
    who: Participants,
    stored: State,
    invoked: Invoked,
    framing: Framing,
    fresh: bool,
    coming: Consequences | None,
) -> Check[Roll, ReactionResult]:
    invoked = in_card_order(who, invoked)
    spent = [] if fresh else MistState(stored).helped(who)
    again = [each.name for each in invoked.tags if each.helps and each.identity in spent]
    if again:
        raise Refusal(
            f"What helped the action cannot help its reaction too: {listed(again)}. "
            "Use other tags, or add --fresh if this is a new danger."
        )
    terms = Terms("reaction", who.rules, power=invoked.power)
    inputs = inputs_of(who, invoked, framing, terms)

    def settle(roll: Roll) -> Result[ReactionResult]:
        draft = Draft()
        state = MistState(stored)
        succeeds = roll.outcome == "success"
        state.record_reaction(who, roll.to_spend, only_lessens=not succeeds)
        notes = use_tags(draft, who, invoked) + terms.house_notes(roll)
        facts: ReactionResult = {
            **judged(inputs, roll),
            "power_gained": roll.to_spend,
            "effects": [],
            "limits": [],
            "overcome": [],
            "lessened": 0,
            "on": [],
            "taken": [],
            "due": due_for(state, who.key),
        }
        doubts: Sequence[Doubt] = ()
        if coming is None:
            follow_ups = _ways_to_suffer(who, facts["due"])
            follow_ups += suggestions.spending(who, roll.to_spend if succeeds else 0)
        else:
            suffered = suffer([(who, coming)], state, draft, framing.description)
            if not (coming.taken and coming.taken.due):
                state.leave_group(who.key)
            facts = {**facts, **suffered.facts}
            doubts = suffered.doubts
            notes = [*notes, *suffered.notes]
            follow_ups = list(suffered.follow_ups)
            if roll.outcome == "failure":
                facts["power_left"] = 0  # Any remaining Power belongs to an earlier reaction.
        return Result(
            facts,
            changes=draft.changes,
            state=state.changes,
            notes=notes,
            follow_ups=follow_ups,
            doubts=doubts,
        )

    if coming:
        # Do a dry run, so that --odds refuses the same requests as a real roll.
        suffer([(who, coming)], MistState(stored), Draft(), None)
    return Check(
        inputs,
        OUTCOMES,
        judge=terms.judge,
        settle=settle,
        warnings=warnings_of(who, invoked, framing),
        advice=partial(advice, who, invoked, terms),
    )


def _ways_to_suffer(who: Participants, due: list[Due]) -> list[FollowUp]:
    """Suggest taking what is due, or else a wound, unless the conflict is not a violent one."""
    follow_ups = suggestions.suffering(who, due)
    limits = [limit for sheet in who.opponents for limit in sheet.limits]
    is_nonviolent = limits and not any(limit.is_fed_by("hurt") for limit in limits)
    if follow_ups or is_nonviolent or not who.hero or who.hero.template:
        return follow_ups
    return [suggestions.for_hero(who, "suffer", status="hurt-2")]


def about_incoming_statuses(invoked: Invoked, typed_names: Sequence[str]) -> list[Question]:
    """Ask about each hindering status that is on no sheet, as it may be the Consequence."""
    loose = {fold(each.name) for each in invoked.statuses if not (each.helps or each.sheet)}
    questions = []
    for typed in typed_names:
        status = split_sign(typed)[1]
        if fold(split_tier(status)[0]) in loose:
            question = Question(
                f"Does '{status}' hinder this roll, or is it what is coming?",
                fields=["statuses", "against"],
                typed=typed,
                default=Meaning("It hinders the roll"),
                others=[Meaning("It is coming, and the roll lessens it", [], suffer=[status])],
            )
            questions.append(question)
    return questions
