"""Resolves the names that a roll invokes into tags and statuses. Nothing after it reads a name."""

from collections.abc import Sequence

from mistroll.errors import Refusal, UsageError, follow_up
from mistroll.games.mist.held import Status, Tag
from mistroll.games.mist.mentions import Mention, held_name, mention, only, owners_of, sheets_called
from mistroll.games.mist.participants import Participants, statuses_of, tags_of
from mistroll.games.mist.power import Invoked, InvokedStatus, InvokedTag
from mistroll.games.mist.requests import Invocation
from mistroll.games.mist.sheet import MistSheet
from mistroll.games.mist.statuses import has_tier, side_of, with_tier
from mistroll.names import fits, fold, hint, listed, near_misses

MIGHT = {"favored": 3, "extremely-favored": 6, "imperiled": -3, "extremely-imperiled": -6}


def resolve(who: Participants, typed: Invocation) -> Invoked:
    resolver = _Resolver(who)
    against = [resolver.opposing(name) for name in typed["against"]]
    tags = [resolver.tag(mention(name, who.sheets)) for name in typed["tags"]]
    tags += [each for each in against if isinstance(each, InvokedTag)]
    statuses = [resolver.status(mention(name, who.sheets)) for name in typed["statuses"]]
    statuses += [each for each in against if isinstance(each, InvokedStatus)]
    named = {(each.sheet, fold(each.name)) for each in statuses}
    left_out = [s for s in statuses_of(who.sheets) if (s.sheet, fold(s.name)) not in named]
    if typed["all_statuses"]:
        statuses += [resolver.status(Mention("", each.name, each.sheet)) for each in left_out]
        left_out = []
    return Invoked(
        resolver.with_burn(tags, typed["burn"]),
        statuses,
        left_out,
        MIGHT.get(typed["might"] or "", 0),
        typed["might"] or "",
        typed["modifier"],
        resolver.warnings,
    )


class _Resolver:
    def __init__(self, who: Participants) -> None:
        self.who = who
        self.warnings: list[str] = []

    def opposing(self, typed: str) -> InvokedTag | InvokedStatus:
        said = mention(typed, self.who.sheets)
        if said.sign == "+":
            raise UsageError(
                f"`against=` always hinders, so '{typed}' cannot have a +. Use `tags=`."
            )
        said, scope = said._replace(sign="-"), said.scope(self.who.sheets)
        held: list[Tag | Status] = [*tags_of(scope), *statuses_of(scope)]
        found = fits(said.name, held, held_name)
        statuses = [each for each in found if isinstance(each, Status)]
        if statuses and len(statuses) < len(found):
            only(said.name, found)
        is_tag = any(fold(each.name) == fold(said.name) for each in found)
        if statuses or (has_tier(said.name) and not is_tag):
            return self.status(said)
        if not found and side_of("", said.name) is not None:
            self.warnings.append(
                f"'{said.name}' counts as a tag. A status needs a tier: {said.name}-2."
            )
        return self.tag(said)

    def tag(self, said: Mention) -> InvokedTag:
        scope = said.scope(self.who.sheets)
        found = fits(said.name, tags_of(scope), held_name)
        if not found:
            return self._scene_tag(said, scope)
        if said.sign and len({(each.sheet.id, fold(each.name)) for each in found}) == 1:
            found = [each for each in found if self._helps(each) == (said.sign == "+")] or found
        tag = only(said.name, found)
        if tag.scratched:
            raise Refusal(
                f"'{tag.name}' is scratched. Leave it out, or bring it back:",
                follow_ups=[follow_up("mark", tag.sheet.handle, recover=tag.name)],
            )
        return InvokedTag(tag.name, said.sign == "+" if said.sign else self._helps(tag), tag)

    def with_burn(self, tags: list[InvokedTag], burns: Sequence[str]) -> list[InvokedTag]:
        if not burns:
            return tags
        if len(burns) > 1:
            raise Refusal(f"A roll can burn only one tag, not {listed(burns)}. Pick one.")
        said, hero = mention(burns[0], self.who.sheets), self.who.hero
        found = fits(said.name, tags_of(said.scope(self.who.sheets)), held_name)
        if hero and any(tag.sheet is hero for tag in found):
            # Where the name is a weakness too, it is the power tag that burns.
            helpful = any(tag.good for tag in found if tag.sheet is hero)
            said = said._replace(sheet=hero, sign=said.sign or "+" * helpful)
        factor = self.tag(said)
        earlier = next((each for each in tags if each.identity == factor.identity), factor)
        burned = factor._replace(burned=True, helps=factor.helps and earlier.helps)
        return [*(each for each in tags if each is not earlier), burned]

    def status(self, said: Mention) -> InvokedStatus:
        scope = said.scope(self.who.sheets)
        held = statuses_of(scope)
        whole = any(fold(each.name) == fold(said.name) for each in held)
        name, tier = (said.name, None) if whole else with_tier(said.name)
        sheet, good = said.sheet, side_of("", name)
        if found := fits(name, held, held_name):
            status = only(name, found)
            name, tier, sheet, good = status.name, tier or status.tier, status.sheet, status.good
        elif tier is None:
            close = near_misses(name, map(held_name, held))
            meant = f" Did you mean {listed(close, 'or')}?" if close else ""
            lacks = f"{sheet.name} does not have" if sheet else "No sheet in play has"
            raise Refusal(
                f"{lacks} the status '{name}', so it needs a tier: '{name}-2'.{meant}",
                "unknown",
                close,
            )
        else:
            good = sheet.presumed_good if good is None and sheet else good
            self._doubt(said, name, [each.name for each in held if good is None], scope)
        if said.sign:
            return InvokedStatus(name, said.sign == "+", tier, sheet)
        if good is None:
            raise Refusal(
                f"Does '{name}' help or hinder? Sign it: '+{name}-{tier}' helps this roll, "
                f"and '-{name}-{tier}' hinders it.",
                "ambiguous",
                [f"+{name}-{tier}", f"-{name}-{tier}"],
            )
        return InvokedStatus(name, good != bool(sheet and self.who.opposes(sheet)), tier, sheet)

    def _helps(self, tag: Tag) -> bool:
        return tag.good != self.who.opposes(tag.sheet)

    def _scene_tag(self, said: Mention, scope: Sequence[MistSheet]) -> InvokedTag:
        names = [tag.name for tag in tags_of(scope) if not tag.scratched]
        if scope and (said.sheet or not said.sign):
            if has_tier(said.name) or fits(said.name, statuses_of(scope), held_name):
                advice = "If it is a status, use `statuses=`."
            elif "," in said.name:
                advice = "Commas belong to a name, so give each tag its own `tags=`."
            else:
                advice = hint(said.name, names)
            owners = owners_of(scope)
            raise Refusal(
                f"No tag of {owners} fits '{said.name}'. {advice}\n"
                f"For a tag of the scene, sign it: '+{said.name}' or '-{said.name}'.",
                "unknown",
                near_misses(said.name, names) or names,
            )
        if has_tier(said.name) and not said.in_scene:
            self.warnings.append(f"'{said.name}' counts as a tag. For a status, use `statuses=`.")
        self._doubt(said, said.name, names, scope)
        return InvokedTag(said.name, said.sign != "-")

    def _doubt(
        self, said: Mention, name: str, names: list[str], scope: Sequence[MistSheet]
    ) -> None:
        """A signed name that fits nothing is taken at its word, but it may be a slip."""
        if not said.sign or said.sheet or said.in_scene:
            return
        if close := near_misses(name, names):
            self.warnings.append(
                f"'{name}' counts as part of the scene. Did you mean '{close[0]}'?"
            )
        elif owners := sheets_called(name, scope):
            self.warnings.append(
                f"'{name}' counts as part of the scene, not as {owners[0].name}'s sheet. "
                f"For one of its tags, write '{owners[0].handle}/TAG'."
            )
        elif fold(name) in self.who.offstage:
            self.warnings.append(
                f"'{name}' counts as part of the scene. "
                "To load the sheet of that name, use `challenge=`."
            )
