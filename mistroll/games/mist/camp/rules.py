"""Camp: each hero's activities, resting and reflecting."""

from collections.abc import Sequence

from mistroll.errors import Slip
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.state import SOJOURN_POWER, MistState, take_up
from mistroll.games.mist.effects.kinds import Payment
from mistroll.games.mist.effects.ledger import Applied, Ledger
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.kinds import Fellowship, Hero
from mistroll.games.mist.sheets.mentions import held_name, mention, owners_of
from mistroll.model.draft import Draft, playable
from mistroll.model.results import Result
from mistroll.model.state import State
from mistroll.names import pick
from mistroll.phrases import in_words


class ActivityResult(Applied):
    activities: list[str]  # the hero's activities in this camp, including the latest
    consequences: bool


def rest(
    who: Participants, hero: Hero, stored: State, heal: int, reduce: Sequence[str], free: bool
) -> Result[ActivityResult]:
    ledger = Ledger(Draft())
    for tag in playable(hero).tags:
        if tag.kind == "power" and tag.scratched:
            ledger.recover(tag)
    targeting = Targeting(ledger.draft, who, [hero], for_heroes=None)
    Payment(targeting, ledger).apply({"reduce": reduce})
    for status in ledger.draft.now(hero).statuses:
        if heal and status.good is False:
            ledger.reduce(status, heal)
    return _record_activity(ledger, who, hero, stored, "rest", free)


def unhealed(hero: Hero) -> list[Slip]:
    """Return a doubt about a rest that leaves the hero's bad statuses as they are."""
    bad = in_words([f"{each.name}-{each.tier}" for each in hero.statuses if each.good is False])
    if not bad:
        return []
    return [Slip(f"Should {hero.name} keep {bad} after resting?", {"heal": 1})]


def reflect(
    who: Participants, hero: Hero, stored: State, typed: str, free: bool
) -> Result[ActivityResult]:
    owners = [hero, *(sheet for sheet in who.allies if isinstance(sheet, Fellowship))]
    said = mention(typed, owners)
    ledger = Ledger(Draft())
    themes = [(sheet, name) for sheet in said.scope(owners) for name in sheet.offers("themes")]
    sheet, theme = pick(said.name, themes, f"theme of {owners_of(owners)}", lambda pair: pair[1])
    if MistState(stored).stay in SOJOURN_POWER:
        edits.earn_improvements(ledger.draft, playable(sheet), theme, 1)
    else:
        edits.improve(ledger.draft, playable(sheet), theme)
    return _record_activity(ledger, who, hero, stored, "reflect", free)


def expire(draft: Draft, heroes: Sequence[Hero], keep: Sequence[str]) -> None:
    """Remove the heroes' story tags, except the tags named in `keep`."""
    tags = [tag for hero in heroes for tag in hero.every_tag if tag.kind == "story"]
    kept = []
    for typed in keep:
        said = mention(typed, heroes)
        theirs = [tag for tag in tags if tag.sheet in said.scope(heroes)]
        name = pick(said.name, list(dict.fromkeys(map(held_name, theirs))), "story tag")
        kept += [tag for tag in theirs if tag.name == name]
    for tag in tags:
        if tag not in kept:
            edits.scratch(draft, tag, "expired")


def _record_activity(
    ledger: Ledger, who: Participants, hero: Hero, stored: State, activity: str, free: bool
) -> Result[ActivityResult]:
    state = MistState(stored)
    consequences = take_up(state, hero, activity, free)
    state.acted(who, ())
    facts: ActivityResult = {
        **ledger.applied(None, hero.name),
        "activities": state.activities(hero.id),
        "consequences": consequences,
    }
    return ledger.result(facts, state)
