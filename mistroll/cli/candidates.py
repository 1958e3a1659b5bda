"""What Tab offers for the word under the cursor."""

import os
from collections import Counter
from collections.abc import Sequence

from mistroll.campaign.transaction import ROLES, Transaction
from mistroll.cli import routes
from mistroll.cli.call import Session
from mistroll.cli.grammar import Command, Flag, split_flag
from mistroll.errors import Refusal
from mistroll.games import KINDS, MAIN_GAME
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold, split_sign
from mistroll.storage.finder import SUFFIXES

# Sheets are read to learn their game and kind. Past this many, Tab would be slow.
MOST_READ = 60
# A word that ends so is not finished, and no space should follow it.
OPEN_ENDINGS = ("/", "-")


def candidates(
    before: Sequence[str], word: str, after: Sequence[str], session: Session
) -> list[str]:
    """Whole words to put in the place of `word`. Whatever is wrong, it is silent."""
    words = list(before[1:] if before and before[0] == "help" else before)
    try:
        found = _for_line(words, word, after, session)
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
    line = _PartialLine(routes.command_at(f"{game} {name}".strip()), session)
    pending, place = line.read(before[1:])
    line.read([*([pending.label] if pending else []), "", *after])
    flag, joined, value = split_flag(word)
    if not pending and joined and flag in line.flags:
        return [f"{flag}={each}" for each in line.values(line.flags[flag], value)]
    field = pending or (None if word.startswith("-") else line.argument(place))
    if field and (pending or field.choices or field.offers):
        return line.values(field, word)
    return [each for each in (*line.flags, "--help") if each.startswith(word) and each[1] == "-"]


class _PartialLine:
    """A command line that is not finished, and need not be right."""

    def __init__(self, command: Command, session: Session) -> None:
        self.command, self.session = command, session
        self.transaction = Transaction(session.context, command.path, command.system, "peek")
        self.flags = dict(command.flags)
        self.given: dict[str, list[str]] = {}
        self.invoked: list[str] = []
        self._placed = 0
        if command.path == "amend":
            self._take_on_the_latest_roll()

    def argument(self, place: int) -> Flag | None:
        fields = self.command.arguments
        return (
            fields[place] if place < len(fields) else next((f for f in fields if f.repeats), None)
        )

    def read(self, args: Sequence[str]) -> tuple[Flag | None, int]:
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
                self.given.setdefault(field.field, []).append(value)
        return pending, self._placed

    def values(self, field: Flag, word: str) -> list[str]:
        found = _matching(word, field.choices)
        for what in field.offers.split():
            if what == "path":
                found += _paths(word, ("",))
            elif what in (*ROLES, *KINDS, "sheet"):
                found += _paths(word, SUFFIXES) if "/" in word else self._sheet_names(what, word)
            elif what == "invoked":
                found += _matching(word, self.invoked)
            elif what != "new-status" or not found:
                sign, rest = split_sign(word)
                found += [sign + name for name in self._held(what, rest)]
        return found

    def _take_on_the_latest_roll(self) -> None:
        from mistroll.campaign.amending import latest_roll, pieces

        roll = latest_roll(self.transaction)
        self.command = routes.command_at(roll.method.path)
        self.flags = self.command.flags | self.flags
        self.given = {k: v if isinstance(v, list) else [v] for k, v in roll.request.items()}
        self.transaction.path = self.command.path
        self.transaction.found |= roll.line.record["call"]["found"]
        self.invoked = [
            piece.name
            for piece in pieces(roll.request, roll.report)
            if piece.typed or not isinstance(roll.request[piece.field], list | str)
        ]

    def _sheet_names(self, role: str, word: str) -> list[str]:
        finder = self.transaction.sheets.finder
        paths = {path.stem: path for path in finder.examples + finder.own}
        names = _matching(word, sorted(paths))
        if len(names) > MOST_READ:
            return names
        names = [path.stem for path in finder.sheets_among(paths[name] for name in names)]
        kinds = {"with": ["hero", "fellowship"], "challenge": [], "sheet": []}.get(role, [role])
        system, suitable, likely = self.command.system, [], []
        for name in names:
            try:
                sheet = self.transaction.at(paths[name], role)
            except Refusal:
                suitable += [name] if self.command.path == "validate" else []
                continue
            if system in (None, sheet.system) and (not kinds or sheet.kind in kinds):
                suitable.append(name)
                likely += [name] if sheet.kind == role else []
        # A hero can be a challenge too, but is offered as one only when no challenge fits.
        return likely if likely and role == "challenge" else suitable

    def _held(self, what: str, word: str) -> list[str]:
        sheets = self._sheets()
        if what == "new-status":
            from mistroll.games.mist.statuses import built_in

            known = [name for sheet in sheets for name in sheet.offers("statuses")]
            known += sorted(name.replace(" ", "-") for name in built_in()) if word else []
            return [f"{name}-" for name in known if fold(name).startswith(fold(word))]
        if what == "burnable":
            sheets = [sheet for sheet in sheets[:1] if sheet.kind == "hero"]
        held = [(sheet, name) for sheet in sheets for name in dict.fromkeys(sheet.offers(what))]
        uses = Counter(fold(name) for _, name in held)
        prefix = word.rpartition("/")[0]
        if prefix and (theirs := [name for sheet, name in held if sheet.unqualified(word) != word]):
            return [f"{prefix}/{name}" for name in _matching(word[len(prefix) + 1 :], theirs)]
        qualified = [f"{sheet.handle}/{name}" for sheet, name in held]
        several = (
            what != "limits" and self.command.system == MAIN_GAME and self.command.path != "mark"
        )
        names = [
            full if uses[fold(name)] > 1 and several else name
            for full, (_, name) in zip(qualified, held, strict=True)
        ]
        return _matching(word, names)

    def _sheets(self) -> list[Sheet]:
        """Those that the line names, and the defaults for those that it does not."""
        fields = self.command.fields
        if "on" in self.given:
            return [self.transaction.sheet(typed) for typed in self.given["on"]]
        if self.command.system == MAIN_GAME and "allies" in fields:
            from mistroll.campaign.participants import participants
            from mistroll.games.mist.requests import Who

            who = Who(
                hero=next(reversed(self.given.get("hero", ())), None),
                challenges=self.given.get("challenges", ()),
                no_challenge=False,
                allies=self.given.get("allies", ()),
            )
            return list(participants(self.transaction, who).sheets)
        roles = {name: f.offers.partition(" ")[0] for name, f in fields.items()}
        roles = {name: "hero" if role == "sheet" else role for name, role in roles.items()}
        sheets = []
        for role in (each for each in dict.fromkeys((*ROLES, *KINDS)) if each in roles.values()):
            named = [
                typed for name in roles if roles[name] == role for typed in self.given.get(name, ())
            ]
            sheets += [self.transaction.sheet(typed, role) for typed in named]
            sheets += (
                [] if named else self.transaction.defaults(role, self.command.system or MAIN_GAME)
            )
        return sheets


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
