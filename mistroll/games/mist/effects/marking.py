"""The rules of `mark`, which edits sheets for free outside a roll."""

from collections.abc import Callable, Sequence
from typing import Annotated

from mistroll.errors import Refusal, UsageError
from mistroll.games.mist.common.participants import Participants
from mistroll.games.mist.common.requests import OnFlags
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.effects.kinds import Effects, Payment
from mistroll.games.mist.effects.ledger import Addition, Ledger, MarkResult
from mistroll.games.mist.effects.targeting import Targeting
from mistroll.games.mist.sheets import edits
from mistroll.games.mist.sheets.keys import THEME_TRACK
from mistroll.games.mist.sheets.mentions import Mention, held_name, mention, new_name, only
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.model.annotations import NEW_TAGS
from mistroll.model.draft import Draft, add_bundle, playable
from mistroll.model.hiding import HIDDEN, Hidden, HiddenList, Hideable
from mistroll.model.requests import Answering, Assignments, HeroFlag, Option, Texts
from mistroll.model.results import Result
from mistroll.model.shapes import as_bundle
from mistroll.model.state import State
from mistroll.names import (
    closest,
    fits,
    fold,
    none_fits,
    split_pair,
    split_sign,
    split_tier,
    too_many,
)

Resolver = Callable[[MistSheet], HiddenList]


class Upkeep(Answering, total=False):
    """The edits that only `mark` can make."""

    improve: Annotated[Texts, Option("--improve THEME", "Mark Improve.", complete="themes")]
    milestone: Annotated[Texts, Option("--milestone THEME", "Mark a Milestone.", complete="themes")]
    abandon: Annotated[Texts, Option("--abandon THEME", "Mark Abandon.", complete="themes")]
    backpack: Annotated[Texts, Option("--backpack NAME", "Put a tag in the backpack."), NEW_TAGS]
    theme: Annotated[
        str | None,
        Option("--theme THEME", "Where a new --tag goes; -NAME is a weakness.", complete="themes"),
    ]
    remove: Annotated[
        Texts,
        Option(
            "--remove NAME", "Take a tag or status off the sheet.", complete="removable statuses"
        ),
    ]
    link: Annotated[Texts, Option("--link STATUS=LIMIT", "Make a status feed a limit.")]
    merge: Annotated[
        Texts, Option("--merge STATUS=STATUS", "Stack the first on the second's track.")
    ]
    hide: Annotated[
        Texts,
        Option(
            "--hide NAME",
            "Hide a member, a tag or a status from players.",
            complete="tags statuses member",
        ),
    ]
    reveal: Annotated[Texts, Option("--reveal NAME", "Stop hiding it.", complete="hidden")]
    reset: Annotated[bool, Option("--reset", "Go back to how it first joined a scene.")]
    recover_all: Annotated[bool, Option("--recover-all", "Bring back every scratched tag.")]
    clear_story: Annotated[bool, Option("--clear-story", "Remove every story tag.")]
    clear_statuses: Annotated[bool, Option("--clear-statuses", "Remove every status.")]


class Mark(Effects, Upkeep, total=False):
    on: OnFlags
    hero: HeroFlag
    set: Assignments


def mark(
    sheets: Sequence[MistSheet],
    around: Participants,
    stored: State,
    request: Mark,
    draft: Draft,
    resolve: Resolver,
) -> Result[MarkResult]:
    """Edit the sheets. `around` has only the scene and house rules; `draft` may hold changes."""
    if request["theme"] is not None and not request["tags"]:
        raise UsageError("--theme says where a new --tag goes. Add the --tag.")
    ledger = Ledger(draft, request["limit"], in_scene=bool(around.scene))
    parts = {sheet.id: _upkeep_for(request, sheet, sheets) for sheet in sheets}
    for sheet in sheets:
        _clear(ledger, playable(draft.now(sheet)), parts[sheet.id])
    for typed in request["remove"]:
        said = mention(typed, sheets)
        scope = [draft.now(sheet) for sheet in said.scope(sheets)]
        holders = [sheet for sheet in scope if _removable(sheet, said)]
        for sheet in holders or scope:
            _remove(ledger, sheet, said)
    payment = Payment(Targeting(ledger.draft, around, sheets, for_heroes=None), ledger)
    if request["theme"] is None:
        payment.apply(request)
    else:
        payment.apply(request | {"tags": ()})  # The tags go into the theme, below.
    payment.apply(request, last=True)
    for sheet in sheets:
        _apply_additions(ledger, draft.now(sheet), parts[sheet.id], request["tags"])
        _hide_and_reveal(draft, draft.now(sheet), parts[sheet.id], resolve)
    facts: MarkResult = {**ledger.applied(), "sheets": [sheet.name for sheet in sheets]}
    return ledger.result(facts, MistState(stored))


def _upkeep_for(upkeep: Upkeep, sheet: MistSheet, sheets: Sequence[MistSheet]) -> Upkeep:
    """Return the part of `upkeep` for `sheet`. A SHEET/NAME entry applies only to that sheet."""

    def own(typed: Sequence[str]) -> list[str]:
        mentions = [mention(each, sheets) for each in typed]
        return [said.sign + said.name for said in mentions if said.sheet in (None, sheet)]

    theme = None
    if upkeep["theme"] and (themes := own([upkeep["theme"]])):
        theme = themes[0]
    return upkeep | Upkeep(
        improve=own(upkeep["improve"]),
        milestone=own(upkeep["milestone"]),
        abandon=own(upkeep["abandon"]),
        backpack=own(upkeep["backpack"]),
        link=own(upkeep["link"]),
        merge=own(upkeep["merge"]),
        hide=own(upkeep["hide"]),
        reveal=own(upkeep["reveal"]),
        theme=theme,
    )


def _clear(ledger: Ledger, sheet: MistSheet, upkeep: Upkeep) -> None:
    """Apply --recover-all and the --clear flags. Call this first, so that additions survive."""
    if upkeep["recover_all"]:
        for name in sheet.data["scratched"]:
            edits.recover(ledger.draft, sheet, name)
    if upkeep["clear_story"]:
        for tag in sheet.every_tag:
            if tag.kind == "story":
                _remove_tag(ledger.draft, tag)
    if upkeep["clear_statuses"]:
        for status in sheet.statuses:
            ledger.reduce(status, status.tier)


def _apply_additions(ledger: Ledger, sheet: MistSheet, upkeep: Upkeep, tags: Sequence[str]) -> None:
    if upkeep["theme"] is not None:
        theme = sheet.theme_named(upkeep["theme"])
        for said in map(new_name, tags):
            good = said.sign != "-"
            key = "tags" if good else "weaknesses"
            ledger.give_tag(Addition(sheet, said.name, good=good), ("themes", theme, key))
    for said in map(new_name, upkeep["backpack"]):
        if said.sign == "-":
            raise Refusal(f"A backpack holds helpful tags. For a burden, use --tag '-{said.name}'.")
        item = as_bundle(said.name)
        if item.parts:
            add_bundle(ledger.draft, sheet, ("backpack",), item)
        else:
            ledger.give_tag(Addition(sheet, said.name, good=True), ("backpack",))
    for typed in upkeep["improve"]:
        edits.improve(ledger.draft, sheet, sheet.theme_named(typed))
    for typed in upkeep["milestone"]:
        _advance_track(ledger, sheet, sheet.theme_named(typed), "milestone")
    for typed in upkeep["abandon"]:
        _advance_track(ledger, sheet, sheet.theme_named(typed), "abandon")
    for typed in upkeep["link"]:
        _link_status(ledger, sheet, typed)
    for typed in upkeep["merge"]:
        _merge_statuses(ledger, ledger.draft.now(sheet), typed)


def _link_status(ledger: Ledger, sheet: MistSheet, typed: str) -> None:
    status, limit = split_pair(typed, "--link takes STATUS=LIMIT, such as scorched=harm")
    _, unsigned = split_sign(status)
    name, _ = split_tier(unsigned)
    held = fits(name, ledger.draft.now(sheet).statuses, held_name)
    if len(held) == 1:
        name = held[0].name
    ledger.link(sheet, name, limit)


def _merge_statuses(ledger: Ledger, sheet: MistSheet, typed: str) -> None:
    first, second = split_pair(typed, "--merge takes two statuses, such as hurt=wounded")
    status = sheet.pick(split_tier(first)[0], sheet.statuses, "status", held_name)
    into = sheet.pick(split_tier(second)[0], sheet.statuses, "status", held_name)
    ledger.merge(status, into)


def _hide_and_reveal(draft: Draft, sheet: MistSheet, upkeep: Upkeep, resolve: Resolver) -> None:
    if not (upkeep["hide"] or upkeep["reveal"]):
        return
    if HIDDEN not in sheet.data:
        raise Refusal(f"{sheet.name} is a {sheet.kind}. Only a scene or a challenge hides names.")
    for typed in upkeep["hide"]:
        candidates = resolve(draft.now(sheet)).own
        for each in _with_copies(typed, candidates, f"member, tag or status of {sheet.name}"):
            _hide(draft, sheet, each.written)
    for typed in upkeep["reveal"]:
        _reveal(draft, sheet, typed, resolve(draft.now(sheet)))


def _hide(draft: Draft, sheet: MistSheet, name: str) -> None:
    if not draft.at(sheet, (HIDDEN, name)):
        draft.set(sheet, (HIDDEN, name), [name], f"{name}: hidden from players")


def _reveal(draft: Draft, sheet: MistSheet, typed: str, hidden: HiddenList) -> None:
    """Reveal a thing. An entry that hides other things too gives way to their whole names."""
    candidates = []
    for entry in hidden.entries:
        # An entry that fits nothing can still be taken off the list.
        candidates += hidden.meant_by(entry) or [Hideable(entry, Hidden("", "", entry))]
    is_an_entry = bool(hidden.sheet.at((HIDDEN, typed)))
    if is_an_entry:
        revealed = hidden.meant_by(typed)
        entries: dict[str, list[str]] = {name: [] for name in fits(typed, hidden.entries)}
    else:
        revealed = _with_copies(typed, candidates, f"hidden name of {sheet.name}")
        entries = {each.written: [] for each in revealed if each.written in hidden.entries}
    things = {each.thing for each in revealed}
    entries |= hidden.split(lambda each: each.thing in things)
    for entry in entries:
        draft.set(sheet, (HIDDEN, entry), None, f"{entry}: revealed")
    for entry, others in entries.items():
        if others and revealed:
            draft.set(sheet, (HIDDEN, entry), None, f"{revealed[0].written}: revealed")
        for name in others:
            _hide(draft, sheet, name)


def _with_copies(typed: str, candidates: Sequence[Hideable], what: str) -> list[Hideable]:
    """Return what fits a name, and refuse unless that is one thing or copies of one sheet."""
    found = closest(candidates, lambda each: each.closeness(typed))
    if not found:
        raise none_fits(what, typed, (each.written for each in candidates))
    originals = {fold(split_tier(each.written)[0]) for each in found}
    if len(originals) > 1:
        raise too_many(typed, dict.fromkeys(each.written for each in found))
    return found


def _advance_track(ledger: Ledger, sheet: MistSheet, theme: str, track: str) -> None:
    entry = ("themes", theme, track)
    title = track.capitalize()
    marks = ledger.draft.now(sheet).at(entry) + 1
    if marks > THEME_TRACK:
        verb = "evolve" if track == "milestone" else "replace"
        raise Refusal(f"The {title} track of '{theme}' is full. Use 'mistroll theme {verb}'.")
    ledger.draft.set(sheet, entry, marks, f"{theme}: {title} {marks}/{THEME_TRACK}")


def _removable(sheet: MistSheet, said: Mention) -> list[Tag | Status]:
    held: list[Tag | Status] = [*sheet.tags, *sheet.statuses]
    found = fits(said.name, held, held_name)
    found = found or [*fits(split_tier(said.name)[0], sheet.statuses, held_name)]
    if not said.sign:
        return found
    good = said.sign == "+"
    return [each for each in found if each.good == good] or found


def _remove(ledger: Ledger, sheet: MistSheet, said: Mention) -> None:
    found = _removable(sheet, said)
    if not found:
        names = [*sheet.offers("removable"), *sheet.offers("statuses")]
        raise none_fits(f"tag or status of {sheet.name}", said.name, names)
    target = only(said.name, found)
    if isinstance(target, Status):
        ledger.reduce(target, target.tier)
    elif target.key:
        _remove_tag(ledger.draft, target)
    elif target.story_theme:
        raise Refusal(
            f"'{target.name}' is part of the item '{target.story_theme}'. Remove that, and write "
            "it anew with 'mistroll theme add' and --story."
        )
    else:
        raise Refusal(f"'{target.name}' is a theme's title. Use 'mistroll theme replace'.")


def _remove_tag(draft: Draft, tag: Tag) -> None:
    sheet = tag.sheet
    text = f"{tag.name}: removed"
    if tag.kind == "relationship" and len(draft.now(sheet).at(tag.key)) < 2:
        draft.set(sheet, tag.key[:-1], None, text)
    elif tag.key == ("story_themes",):
        draft.set(sheet, (*tag.key, tag.written), None, text)
    else:
        draft.remove_name(sheet, tag.key, tag.written, text)
    removed = [tag]
    if tag.story_theme == tag.name:
        removed += [each for each in sheet.tags if each.story_theme == tag.name]
    for gone in removed:
        if not gone.scratched:
            continue
        still_scratched = {fold(each.name) for each in draft.now(sheet).tags if each.scratched}
        if fold(gone.name) not in still_scratched:
            edits.recover(draft, sheet, gone.name, "off the scratched list")
