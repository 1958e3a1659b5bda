"""What Tab offers for the word under the cursor."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from mistroll.cli import routes
from mistroll.cli.grammar import Command, Field, split_flag
from mistroll.cli.session import Call, Session
from mistroll.errors import Refusal
from mistroll.names import fits, fold, split_sign
from mistroll.storage.finder import SUFFIXES
from mistroll.systems.sheet import Sheet
from mistroll.table import Table

ROLES = ("hero", "challenge", "with", "map")
# Sheets are read to learn their game and kind. Past this many, Tab would be slow.
MOST_READ = 60
# A word that ends so is not finished, and no space should follow it.
OPEN_ENDINGS = ("/", "-")


def candidates(
    before: Sequence[str], word: str, after: Sequence[str], session: Session
) -> list[str]:
    """Whole words to put in the place of `word`. Whatever is wrong, it is silent."""
    try:
        found = _for_line([each for each in before if each != "help"], word, after, session)
    except (Refusal, OSError):
        return []
    return [each for each in dict.fromkeys(found) if each.isprintable()]


def _for_line(before: list[str], word: str, after: Sequence[str], session: Session) -> list[str]:
    game = before.pop(0) if before and before[0] in routes.OTHER_GAMES else ""
    names = list(routes.commands_of(game) if game else routes.MODULES)
    if not before:
        more = [] if game else [*routes.OTHER_GAMES, *routes.ALIASES]
        offered = ["--help", "--version"] if word.startswith("-") else sorted(names + more)
        return [name for name in offered if name.startswith(word)]
    name = routes.ALIASES.get(before[0], before[0])
    if name not in names:
        return []
    line = _Line(routes.command_at(f"{game} {name}".strip()), session)
    pending, place = line.read(before[1:])
    line.read([*([pending.label] if pending else []), "", *after])
    flag, joined, value = split_flag(word)
    if not pending and joined and flag in line.flags:
        return [f"{flag}={each}" for each in line.values(line.flags[flag], value)]
    field = pending or (None if word.startswith("-") else line.argument(place))
    if field and (pending or field.choices or field.spec.offers):
        return line.values(field, word)
    return [each for each in (*line.flags, "--help") if each.startswith(word) and each[1] == "-"]


class _Line:
    """A command line that is not finished, and need not be right."""

    def __init__(self, command: Command, session: Session) -> None:
        self.command, self.session = command, session
        self.table = Table(session.store, [])
        self.flags = dict(command.flags)
        self.given: dict[str, list[str]] = {}
        self.invoked: list[str] = []
        self._placed = 0
        if command.path == "amend":
            self._take_on_the_latest_roll()

    def argument(self, place: int) -> Field | None:
        fields = self.command.arguments
        return (
            fields[place] if place < len(fields) else next((f for f in fields if f.repeats), None)
        )

    def read(self, args: Sequence[str]) -> tuple[Field | None, int]:
        """Returns the flag that still waits for its value, and how many arguments there were."""
        pending = None
        for arg in args:
            name, joined, value = split_flag(arg)
            if pending or not arg.startswith("-"):
                field, value = pending or self.argument(self._placed), arg
                self._placed += not pending
                pending = None
            else:
                field = self.flags.get(name)
                pending = field if field and field.type is not bool and not joined else None
            if field and value:
                self.given.setdefault(field.name, []).append(value)
        return pending, self._placed

    def values(self, field: Field, word: str) -> list[str]:
        found = _matching(word, field.choices)
        for what in (field.spec.offers or "").split():
            if what == "path":
                found += _paths(word, ("",))
            elif what in (*ROLES, "sheet"):
                found += _paths(word, SUFFIXES) if "/" in word else self._sheet_names(what, word)
            elif what == "invoked":
                found += _matching(word, self.invoked)
            elif what != "new-status" or not found:
                sign, rest = split_sign(word)
                found += [sign + name for name in self._held(what, rest)]
        return found

    def _take_on_the_latest_roll(self) -> None:
        from mistroll.cli.amending import pieces
        from mistroll.history import latest

        record = latest(self.table, "amend").record
        self.command = routes.command_at(record["call"]["command"])
        self.flags = self.command.flags | self.flags
        given = record["call"]["given"]
        self.given = {k: v if isinstance(v, list) else [v] for k, v in given.items()}
        self.table.found |= record["call"]["found"]
        self.invoked = [piece.name for piece in pieces(self.command, given, record["report"])]

    def _sheet_names(self, role: str, word: str) -> list[str]:
        finder = self.table.shelf.finder
        paths = {path.stem: path for path in finder.examples + finder.own}
        names = _matching(word, sorted(paths))
        if len(names) > MOST_READ:
            return names
        kinds = {"hero": ["hero"], "map": ["map"], "with": ["hero", "fellowship"]}.get(role)
        system, suitable = self.command.system, []
        for name in names:
            try:
                sheet = self.table.at(paths[name], role)
            except Refusal:
                suitable += [name] if self.command.path == "validate" else []
                continue
            if system in (None, sheet.system) and (not kinds or sheet.kind in kinds):
                suitable.append(name)
        return suitable

    def _held(self, what: str, word: str) -> list[str]:
        sheets = list(self._sheets())
        if what == "new-status":
            from mistroll.systems.mist.statuses import built_in

            known = [name for sheet in sheets for name in sheet.offers("statuses")]
            known += sorted(name.replace(" ", "-") for name in built_in()) if word else []
            return [f"{name}-" for name in known if fold(name).startswith(fold(word))]
        if what == "burnable":
            sheets = [sheet for sheet in sheets[:1] if sheet.kind == "hero"]
        held = [(sheet, name) for sheet in sheets for name in dict.fromkeys(sheet.offers(what))]
        uses = Counter(fold(name) for _, name in held)
        qualified = [f"{sheet.handle}/{name}" for sheet, name in held]
        if "/" in word and (
            found := [each for each in qualified if fold(each).startswith(fold(word))]
        ):
            return found
        several = what != "limits" and self.command.system == "mist" and self.command.path != "mark"
        names = [
            full if uses[fold(name)] > 1 and several else name
            for full, (_, name) in zip(qualified, held, strict=True)
        ]
        return _matching(word, names)

    def _sheets(self) -> Iterator[Sheet]:
        """Those that the line names, and the defaults for those that it does not."""
        fields, seated = self.command.fields, set[str]()
        if bundle := self.command.bundles.get("seating"):
            given = {
                k: v if fields[k].repeats else v[-1] for k, v in self.given.items() if k in fields
            }
            seating = bundle(Call(self.command.path, self.command.system, given, self.session))
            if "on" not in given:
                yield from seating.cast(self.table).sheets  # type: ignore[attr-defined]
                return
        roles = {
            name: f.spec.offers for name, f in fields.items() if f.spec.offers in (*ROLES, "sheet")
        }
        for name, role in roles.items():
            for typed in self.given.get(name, ()) if not bundle or name == "on" else ():
                seated.add("hero" if role == "sheet" else str(role))
                yield self.table.sheet(typed, str(role))
        for role in ROLES:
            if role in roles.values() and role not in seated and not bundle:
                yield from self.table.defaults(role, self.command.system or "mist")


def _matching(word: str, names: Sequence[str]) -> list[str]:
    """By their start if any starts so, and else by the start of any of their words."""
    start = fold(word) + " " * word.endswith(" ")
    return [name for name in names if f"{fold(name)} ".startswith(start)] or fits(word, names)


def _paths(word: str, suffixes: tuple[str, ...]) -> list[str]:
    folder, slash, start = word.rpartition("/")
    try:
        entries = list(os.scandir(os.path.expanduser(folder + slash) or "."))
    except OSError:
        return []
    return sorted(
        f"{folder}{slash}{entry.name}{'/' * entry.is_dir()}"
        for entry in entries
        if entry.name.startswith(start) and (start or not entry.name.startswith("."))
        if entry.is_dir() or entry.name.lower().endswith(suffixes)
    )
