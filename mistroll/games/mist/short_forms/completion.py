"""Tab completion for Legend in the Mist: the scene's members, and the names a roll can use."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from mistroll.caching import cached_property
from mistroll.engine.command import ShortForm
from mistroll.engine.completion import Candidate, Completer, matching, qualified
from mistroll.errors import Refusal
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.loading import Loader, Scope
from mistroll.games.mist.common.participants import Participants, statuses_of
from mistroll.games.mist.common.requests import MIGHT_WORDS, Who
from mistroll.games.mist.sheets.keys import TYPES
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.games.mist.sheets.sheet import MistSheet, Status, Tag
from mistroll.games.mist.sheets.statuses import built_in, statuses_for
from mistroll.games.mist.short_forms.commands import TAKE, R, S, T
from mistroll.names import closeness, fold, split_sign

SHEET_FIELDS = ("hero", "challenges", "allies", "on", "sheets", "challenge", "foe")
INVOKED_FIELDS = ("tags", "statuses", "burn", "against", "mights")


class ReachCompleter(Completer):
    @cached_property
    def loader(self) -> Loader:
        return Loader(self.transaction)

    def sheets(self, what: str, role: str, word: str) -> list[Candidate]:
        """Offer only a running scene's members, unless `what` starts with `any-`."""
        if what == role and role != "scene":
            members = self.members(role)
            if members is not None:
                return matching(word, members)
        return self.sheets_in_folder(role, word)

    def members(self, role: str) -> list[Candidate] | None:
        """Return the scene's members for a role, or None if the folder's sheets apply instead."""
        stage = self.loader.stage
        if stage is None:
            return [] if role == "member" else None
        sheets: list[MistSheet] = []
        if role not in ("hero", "with"):
            sheets += sorted(stage.foes, key=lambda foe: foe.overcome)
        if role != "challenge":
            sheets += dict.fromkeys([*stage.spotlight(self.loader.state), *stage.heroes])
        if role not in ("hero", "challenge"):
            sheets += stage.allies
        found = [_member_candidate(sheet) for sheet in sheets]
        if role == "sheet" or (role == "challenge" and self.command.scope is Scope.THREATENING):
            found.append(Candidate(SCENE, stage.scene.name))
        return found

    def held(self, what: str, word: str, sign: str) -> list[Candidate]:
        if what == "might-words":
            return matching(word, list(map(Candidate, MIGHT_WORDS)))
        if what == "theme-types":
            types = [Candidate(name, might or "any") for might in TYPES for name in TYPES[might]]
            return matching(word, types)
        if what == "due":
            due = due_for(self.loader.state, self.who.key)
            return matching(word, [Candidate(str(each["number"]), each["text"]) for each in due])
        if what == "new-status":
            return [each._replace(word=f"{each.word}-") for each in self.new_statuses(word)]
        tells_apart = what != "limits" and self.command.scope is not Scope.NAMED_SHEETS
        return qualified(word, list(self.on_sheets(what, sign)), tells_apart=tells_apart)

    @cached_property
    def said(self) -> dict[str, list[str]]:
        """The names typed so far, by field. A short form is expanded as far as its words parse."""
        given = {
            name: typed
            for name, typed in self.given.items()
            if name in (*SHEET_FIELDS, *INVOKED_FIELDS)
        }
        if not isinstance(self.command, ShortForm):
            return given
        words = self.given["words"]
        flags = {
            name: typed[-1] if name in ("hero", "challenge") else typed
            for name, typed in given.items()
        }
        for length in range(len(words), max(0, len(words) - 3), -1):
            with suppress(Refusal):
                typed = flags | {"suffer": [], "words": words[:length]}
                request = self.command.expand(self.transaction, typed)
                return _names_by_field(request)
        return given

    @cached_property
    def who(self) -> Participants:
        said = self.said
        who = Who(
            hero=next(reversed(said.get("hero", ())), None),
            challenges=said.get("challenges", ()),
            no_hero=False,
            no_challenge=False,
            allies=said.get("allies", ()),
        )
        return self.loader.participants(who, asks=False)

    @cached_property
    def _usable_sheets(self) -> Sequence[MistSheet]:
        """The sheets whose tags and other names the command can use, the acting hero's first."""
        said = self.said
        if named := [*said.get("on", ()), *said.get("sheets", ())]:
            return self.loader.bearers(Participants(self.loader.rules), named)
        if self.command.scope is Scope.NAMED_SHEETS and "hero" in said:
            return [self.loader.called(said["hero"][0], "hero")]
        if self.command.scope is Scope.THREATENING:
            with suppress(Refusal):
                if foes := [*said.get("challenge", ()), *said.get("foe", ())]:
                    return [self.loader.called(foes[0], "challenge")]
            return [each for each in self.who.reach if each.threats]
        if self.command.scope is Scope.NAMED_SHEETS:
            return self.who.friends[:1]
        return self.who.reach

    def on_sheets(self, what: str, sign: str) -> Iterator[tuple[MistSheet, Candidate]]:
        who = self.who
        sheets = self._usable_sheets
        if what == "burnable":
            sheets = [each for each in sheets[:1] if each.kind == "hero"]
        for sheet in sheets:
            only_lends = sheet in who.party and not self.said.keys() & {"on", "sheets"}
            held: list[Tag | Status] = [*sheet.statuses] if what == "statuses" else [*sheet.tags]
            by_name = {
                each.name: each for each in held if not only_lends or each in who.tags_in([sheet])
            }
            for name in dict.fromkeys(sheet.offers(what)):
                if name in by_name and what in ("tags", "statuses"):
                    value = _signed_value(who, by_name[name], sign)
                    yield sheet, Candidate(name, f"{sheet.name} {value}")
                elif not only_lends:
                    yield sheet, Candidate(name, sheet.name)

    def new_statuses(self, word: str) -> list[Candidate]:
        """Return status names to offer, starting with those that feed a likely target's limits."""
        named = self.said.keys() & {"on", "sheets"}
        targets: Sequence[MistSheet] = ()
        if named:
            targets = self._usable_sheets
        elif self.command.scope is Scope.UNSPENT_POWER:
            targets = self.who.opponents
            if self.who.scene and not self.who.challenges:
                targets = [self.who.scene, *targets]
        found = list(_statuses_for_limits(targets))
        near = self._usable_sheets if named else self.who.sheets
        for status in statuses_of(near):
            found.append(Candidate(status.name, f"{status.sheet.name} has tier {status.tier}"))
        if word:
            for name, good in sorted(built_in().items()):
                found.append(Candidate(name.replace(" ", "-"), "good" if good else "bad"))
        return [each for each in found if fold(each.word).startswith(fold(word))]


class MistCompleter(ReachCompleter):
    def held(self, what: str, word: str, sign: str) -> list[Candidate]:
        if what != "words":
            return super().held(what, word, sign)
        if self.command is T:
            return _complete_threat(self, word)
        if self.command in (S, TAKE):
            return _complete_effects(self, word, sign)
        return _complete_roll(self, word, sign)


def _complete_threat(line: ReachCompleter, word: str) -> list[Candidate]:
    if not line.given["words"]:
        return line.sheets("challenge", "challenge", word) or line.held("threats", word, "")
    threats = [each for _, each in line.on_sheets("threats", "")]
    if rests := _continuations(line, word, threats):
        return rests
    if len(line.given["words"]) > 1:
        return line.sheets("hero", "hero", word)
    return matching(word, threats)


def _complete_effects(line: ReachCompleter, word: str, sign: str) -> list[Candidate]:
    bearers = []
    if word and not line.given["words"]:
        bearers = line.sheets("sheet", "sheet", word)
    if line.command is S:
        return line.new_statuses(word) + bearers
    return line.held("due", word, sign) + line.held("new-status", word, sign) + bearers


def _complete_roll(line: ReachCompleter, word: str, sign: str) -> list[Candidate]:
    said = line.said
    who = line.who
    reacts = line.command is R
    found = []
    if reacts and not said.get("take"):
        found += line.held("due", word, sign)
    leading = not (sign or said.keys() & set(INVOKED_FIELDS))
    if leading and not who.hero:
        found += line.sheets("hero", "hero", word)
    if leading and not reacts and (who.hero or word) and not who.challenges:
        found += line.sheets("challenge", "challenge", word)
    if found and not who.hero and not word:
        return found
    used = [split_sign(typed)[1] for name in INVOKED_FIELDS for typed in said.get(name, ())]
    held = [pair for what in ("tags", "statuses", "mights") for pair in line.on_sheets(what, sign)]
    fresh = [
        (sheet, each)
        for sheet, each in held
        if not any(closeness(sheet.unqualified(typed), each.word) for typed in used)
    ]
    rests = _continuations(line, word, [each for _, each in held])
    return found + (rests or qualified(word, fresh, tells_apart=True))


def _continuations(line: ReachCompleter, word: str, among: Sequence[Candidate]) -> list[Candidate]:
    """Return the remaining words of each name whose first words are already on the line."""
    if not (word and line.given["words"]):
        return []
    for count in (3, 2, 1):
        start = fold(" ".join(line.given["words"][-count:]))
        prefix = f"{start} {fold(word)}"
        found = [each for each in among if fold(each.word).startswith(prefix)]
        if found:
            typed = len(start.split())
            return [each._replace(word=" ".join(each.word.split()[typed:])) for each in found]
    return []


def _member_candidate(sheet: MistSheet) -> Candidate:
    parts = [part for part in (sheet.name, sheet.state()) if part]
    return Candidate(sheet.handle, ", ".join(parts))


def _names_by_field(request: Mapping[str, object]) -> dict[str, list[str]]:
    """Return the request's texts and lists, with each single text as a list of one."""
    names = {}
    for field, value in request.items():
        if isinstance(value, str):
            names[field] = [value]
        elif isinstance(value, list):
            names[field] = value
    return names


def _statuses_for_limits(sheets: Sequence[MistSheet]) -> Iterator[Candidate]:
    for sheet in sheets:
        for limit in sheet.limits:
            if limit.most:
                for name in statuses_for(limit):
                    yield Candidate(name, f"{sheet.name} {limit.name} {limit.tier}/{limit.most}")


def _signed_value(who: Participants, held: Tag | Status, sign: str) -> str:
    size = held.tier or 1
    if sign:
        helps = sign == "+"
    elif held.good is None:
        return f"±{size}"
    else:
        helps = held.good != who.opposes(held.sheet)
    return f"+{size}" if helps else f"-{size}"
