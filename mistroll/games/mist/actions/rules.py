"""Actions: Simple, Quick and Detailed, pushing your luck after one, and sacrifices."""

from functools import partial
from typing import NamedTuple

from mistroll.dice.source import Dice
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.games.mist.actions.judge import OUTCOMES, Roll, Terms, outcome_of
from mistroll.games.mist.actions.power import Invoked, in_card_order
from mistroll.games.mist.actions.rolling import (
    Framing,
    advice,
    inputs_of,
    judged,
    lapsing,
    use_tags,
    warnings_of,
)
from mistroll.games.mist.common import suggestions
from mistroll.games.mist.common.due import bring_due, conclude, threatening
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import Outcome, Price
from mistroll.games.mist.common.results import (
    ActionResult,
    Fate,
    PushResult,
    RollInputs,
    SacrificeInputs,
    SacrificeResult,
)
from mistroll.games.mist.common.state import SOJOURN_POWER, MistState, take_up
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.model.draft import Draft
from mistroll.model.results import Check, Result
from mistroll.model.state import State
from mistroll.names import words
from mistroll.phrases import in_words

# How many words of a description are searched to guess which limit the action is aimed at.
MOST_CUES = 12

FATES: dict[str, Fate] = {"success": "miracle", "mixed": "fate", "failure": "in-vain"}
LEVELS: tuple[Price | None, ...] = (None, "painful", "scarring", "grave")


class SacrificeRoll(NamedTuple):
    outcome: Fate
    dice: tuple[int, int]
    total: int


def simple(
    who: Participants, stored: State, invoked: Invoked, framing: Framing, outcome: Outcome
) -> Result[ActionResult]:
    if any(each.burned for each in invoked.tags):
        raise Refusal(
            "A Simple action rolls no dice, so there is nothing to --burn for. Use --tag."
        )
    invoked = in_card_order(who, invoked)
    state = MistState(stored)
    inputs = inputs_of(who, invoked, framing, Terms("quick", who.rules))
    doubts = lapsing(who, state)
    facts = _finish_action(who, state, invoked, inputs, Roll(outcome))
    warnings = warnings_of(who, invoked, framing)
    follow_ups = _follow_ups(who, facts)
    return Result(
        facts, state=state.changes, warnings=warnings, follow_ups=follow_ups, doubts=doubts
    )


def action(
    who: Participants,
    stored: State,
    invoked: Invoked,
    framing: Framing,
    terms: Terms,
    free: bool = False,
) -> Check[Roll, ActionResult]:
    """Prepare a Quick or Detailed action. The Power in `terms` is replaced by the count here."""
    if who.together and len(who.actors) < 2:
        raise UsageError("--together needs a hero, and other heroes --with them.")
    before = MistState(stored)
    has_camp_cost = False
    if (stay := before.stay) and who.hero and terms.kind == "detailed":
        for hero in who.actors:
            has_camp_cost |= take_up(before, hero, "action", free=free)
        invoked = invoked._replace(sojourn=SOJOURN_POWER.get(stay, 0))
    elif terms.no_roll or free:
        raise Refusal("--no-roll and --free are for a hero in a camp. See 'mistroll camp start'.")
    activity = len(before.activities(who.key)) if before.changes else 0
    invoked = in_card_order(who, invoked)
    terms = terms._replace(power=invoked.power)
    terms.check()
    inputs = inputs_of(who, invoked, framing, terms)

    def settle(roll: Roll) -> Result[ActionResult]:
        draft = Draft()
        state = MistState(stored.changed(before.changes))
        notes = use_tags(draft, who, invoked) + terms.house_notes(roll) + _lapse_notes(who, state)
        pending = threatening(who, state, inputs)
        doubts = lapsing(who, state)
        facts = _finish_action(who, state, invoked, inputs, roll, has_camp_cost=has_camp_cost)
        facts["activity"] = activity
        follow_ups = _follow_ups(who, facts)
        if roll.outcome == "success" and not terms.no_roll:
            state.set_pushable(who.key, {**facts, "threats": pending, "pushed": terms.kind})
            follow_ups.append(suggestions.for_hero(who, "push"))
        if facts["power_left"] and all(each.command != "spend" for each in follow_ups):
            notes += map(_limits_note, suggestions.pressable(who))
        return Result(
            facts,
            changes=draft.changes,
            state=before.changes | state.changes,
            notes=notes,
            follow_ups=follow_ups,
            doubts=doubts,
        )

    return Check(
        inputs,
        OUTCOMES,
        terms.judge,
        settle,
        warnings=warnings_of(who, invoked, framing),
        advice=partial(advice, who, invoked, terms),
    )


def push(who: Participants, stored: State) -> Result[PushResult]:
    state = MistState(stored)
    pushable = state.pushable(who.key)
    if pushable is None:
        raise Refusal(
            f"{who.hero_name or 'The hero'} has nothing to push. Luck is pushed once, after a "
            "Quick or Detailed success and before that hero's next roll."
        )
    state.set_pushable(who.key, None)
    state.set_spared(who.key, is_spared=False)
    revived = bring_due(who, state, pushable["threats"], pushable["consequence_shift"])
    left = 0
    if pool := state.of_action(who.key):
        left = pool["power"] + 1
        state.update(who.key, pool, pool | {"power": left})
    facts: PushResult = {
        **pushable,
        **revived,
        "outcome": "mixed",
        "consequences": True,
        "power_left": left,
    }
    return Result(facts, state=state.changes, follow_ups=_follow_ups(who, facts))


def sacrifice(
    who: Participants,
    stored: State,
    framing: Framing,
    level: Price,
    typed_theme: str | None,
    modifier: int,
) -> Check[SacrificeRoll, SacrificeResult]:
    hero = who.hero
    theme = None
    if typed_theme is not None:
        if hero is None:
            raise Refusal("--theme needs a hero's sheet. Name it with --hero.")
        theme = hero.theme_named(typed_theme)
    plain = inputs_of(who, Invoked(modifier=modifier), framing, Terms("quick", who.rules))
    inputs: SacrificeInputs = {**plain, "level": level, "theme": theme}

    def judge(dice: Dice) -> SacrificeRoll:
        faces = dice.roll(6), dice.roll(6)
        total = sum(faces) + modifier
        return SacrificeRoll(FATES[outcome_of(total, who.rules)], faces, total)

    def settle(roll: SacrificeRoll) -> Result[SacrificeResult]:
        draft = Draft()
        state = MistState(stored)
        price: Price | None = level
        if roll.outcome == "miracle":
            price = LEVELS[LEVELS.index(level) - 1]
        if hero and theme and price == "painful":
            for tag in hero.tags:
                if tag.theme == theme and tag.kind != "weakness":
                    edits.scratch(draft, tag)
        doubts = lapsing(who, state)
        state.acted(who, ())
        consequences = framing.ignore_threat or roll.outcome == "in-vain"
        facts: SacrificeResult = {
            **inputs,
            "dice": list(roll.dice),
            "total": roll.total,
            "outcome": roll.outcome,
            "special": None,
            "consequences": consequences,
            "power_left": 0,
            "price": price,
            **conclude(who, state, inputs, consequences),
        }
        follow_ups = []
        if hero and price in ("painful", None) and theme is None:
            follow_ups += [FollowUp("amend", theme=name) for name in hero.offers("themes")]
        if consequences:
            follow_ups += suggestions.after_consequences(who, facts)
        payments = []
        if hero and theme and price is None:
            payments = _offers_to_scratch(hero, theme)
        return Result(
            facts,
            changes=draft.changes,
            state=state.changes,
            follow_ups=payments + follow_ups,
            offers_all=bool(payments),
            doubts=doubts,
        )

    return Check(inputs, tuple(FATES.values()), judge, settle)


def _offers_to_scratch(hero: MistSheet, theme: str) -> list[FollowUp]:
    """Return a command for each power tag of a theme that can still be scratched."""
    return [
        FollowUp("mark", hero.handle, scratch=tag.name)
        for tag in hero.tags
        if tag.theme == theme and tag.kind != "weakness" and not tag.scratched
    ]


def _finish_action(
    who: Participants,
    state: MistState,
    invoked: Invoked,
    inputs: RollInputs,
    roll: Roll,
    *,
    has_camp_cost: bool = False,
) -> ActionResult:
    state.acted(who, [each.identity for each in invoked.tags if each.helps], roll.to_spend)
    rolled = judged(inputs, roll)
    rolled["consequences"] |= inputs["ignore_threat"] or has_camp_cost
    if who.party:  # With one hero, there is no doubt about who suffers.
        state.set_spared(who.key, is_spared=not rolled["consequences"])
    return {**rolled, **conclude(who, state, inputs, rolled["consequences"]), "activity": 0}


def _follow_ups(who: Participants, facts: ActionResult) -> list[FollowUp]:
    follow_ups = []
    if facts["power_left"]:
        cues = list(words(facts["action"] or "")[:MOST_CUES])
        for factor in facts["factors"]:
            if factor["kind"] == "status" and factor["value"] > 0:
                cues.append(factor["name"])
        follow_ups += suggestions.spending(who, facts["power_left"], cues)
    if facts["consequences"]:
        follow_ups += suggestions.after_consequences(who, facts)
    return follow_ups


def _lapse_notes(who: Participants, state: MistState) -> list[str]:
    """Return a note if the last action left Power unspent, or Consequences with none taken."""
    pool = state.of_action(who.key)
    left = []
    if pool and pool["power"]:
        left.append(f"{pool['power']} Power")
    if state.due(who.key) and not state.taken(who.key):
        left.append("untaken Consequences")
    if not left:
        return []
    return [f"Lapsed from before: {in_words(left)}."]


def _limits_note(sheet: MistSheet) -> str:
    tracks = (
        f"{limit.name} {limit.tier}/{limit.most}" for limit in sheet.limits if limit.can_overcome
    )
    return f"To spend on {sheet.name}: {', '.join(tracks)}"
