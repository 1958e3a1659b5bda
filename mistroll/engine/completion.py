"""The values that Tab offers for a flag or an argument: sheets, paths and names on sheets."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mistroll.catalog import KINDS, MAIN_GAME
from mistroll.engine.declaration import Declaration, Field
from mistroll.engine.transaction import ROLES, Transaction
from mistroll.errors import Refusal
from mistroll.model.sheet import Sheet
from mistroll.names import fits, fold, split_sign
from mistroll.storage.paths import SUFFIXES

# Sheets are read to learn their game and kind. Reading more than this would make Tab slow.
MOST_READ = 60


class Candidate(NamedTuple):
    word: str
    about: str = ""  # a note for the menu, such as a tag's owner and value


class Completer:
    """A source of completions for a command's fields. `given` has the values typed so far."""

    def __init__(
        self,
        command: Declaration,
        transaction: Transaction,
        given: Mapping[str, list[str]],
        invoked: Sequence[str],
    ) -> None:
        self.command = command
        self.transaction = transaction
        self.given = given
        self.invoked = invoked

    def of(self, field: Field, word: str) -> list[Candidate]:
        found = matching(word, list(map(Candidate, field.choices)))
        for what in field.option.complete.split():
            role = what.removeprefix("any-")
            if what == "path":
                found += paths_starting(word, ("",))
            elif role in (*ROLES, *KINDS, "sheet", "member"):
                if "/" in word:
                    found += paths_starting(word, SUFFIXES)
                else:
                    found += self.sheets(what, role, word)
            elif what == "invoked":
                found += matching(word, list(map(Candidate, self.invoked)))
            elif what != "new-status" or not found:
                sign, rest = split_sign(word)
                for each in self.held(what, rest, sign):
                    found.append(each._replace(word=sign + each.word))
        return found

    def sheets(self, what: str, role: str, word: str) -> list[Candidate]:
        """Return the sheets to offer for a role."""
        return self.sheets_in_folder(role, word)

    def sheets_in_folder(self, role: str, word: str) -> list[Candidate]:
        finder = self.transaction.sheets.finder
        shared = [files[0] for files in finder.library.values()]
        paths = {path.stem: path for path in finder.examples + shared + finder.own}
        found = matching(word, list(map(Candidate, sorted(paths))))
        if len(found) > MOST_READ:
            return found
        kinds = {"with": ["hero", "fellowship"], "scene": ["scene", "journey"]}.get(role, [role])
        system = self.command.system
        suitable = []
        likely = []
        for path in finder.sheets_among(paths[each.word] for each in found):
            try:
                sheet = self.transaction.at(path, "" if role == "scene" else role)
            except Refusal:
                if self.command.path == "validate":
                    suitable.append(Candidate(path.stem, "broken"))
                continue
            fits_role = role in ("challenge", "sheet") or sheet.kind in kinds
            if fits_role and system in (None, sheet.system):
                candidate = Candidate(path.stem, f"{sheet.name}, {sheet.kind}")
                suitable.append(candidate)
                if sheet.kind == role:
                    likely.append(candidate)
        # A hero can be a challenge too, but is offered only when no challenge matches.
        if likely and role == "challenge":
            return likely
        return suitable

    def held(self, what: str, word: str, sign: str) -> list[Candidate]:
        """Return matching names from the list `what`, such as "spells", of the named sheets."""
        held = []
        for sheet in self.named_sheets():
            held += [(sheet, Candidate(name, sheet.name)) for name in sheet.offers(what)]
        return qualified(word, held, tells_apart=False)

    def named_sheets(self) -> list[Sheet]:
        """Return the sheets that the line names, and the defaults for the other roles."""
        named: dict[str, list[str]] = {}
        for name, field in self.command.fields.items():
            role = field.option.complete.partition(" ")[0]
            if role == "sheet":
                role = "hero"
            named.setdefault(role, []).extend(self.given.get(name, ()))
        sheets = []
        for role in dict.fromkeys((*ROLES, *KINDS)):
            if role not in named:
                continue
            typed = [self.transaction.sheet(each, role) for each in named[role]]
            sheets += typed or self.transaction.defaults(role, self.command.system or MAIN_GAME)
        return sheets


def matching(word: str, among: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates that start with `word`, or else match by the start of any word."""
    start = fold(word)
    if word.endswith(" "):
        start += " "
    starting = [each for each in among if f"{fold(each.word)} ".startswith(start)]
    return starting or fits(word, among, lambda each: each.word)


def qualified(
    word: str, held: Sequence[tuple[Sheet, Candidate]], tells_apart: bool
) -> list[Candidate]:
    """Return matching names, with `SHEET/` if typed or if `tells_apart` and a name is shared."""
    prefix = word.rpartition("/")[0]
    if prefix:
        theirs = [each for sheet, each in held if sheet.unqualified(word) != word]
        if theirs:
            found = matching(word[len(prefix) + 1 :], theirs)
            return [each._replace(word=f"{prefix}/{each.word}") for each in found]
    owners: dict[str, set[str]] = {}
    for sheet, each in held:
        owners.setdefault(fold(each.word), set()).add(sheet.id)
    fitting = set(matching(word, [each for _, each in held]))
    offered = []
    for sheet, each in held:
        if each not in fitting:
            continue
        if tells_apart and len(owners[fold(each.word)]) > 1:
            offered.append(each._replace(word=f"{sheet.handle}/{each.word}"))
        else:
            offered.append(each)
    return offered


def paths_starting(word: str, suffixes: tuple[str, ...]) -> list[Candidate]:
    """Return the folders, and the files with one of the suffixes, that complete a path."""
    folder, slash, start = word.rpartition("/")
    try:
        entries = list(os.scandir(os.path.expanduser(folder + slash) or "."))
    except OSError:
        return []
    found = []
    for entry in entries:
        is_hidden = entry.name.startswith(".") and not start
        if is_hidden or not entry.name.startswith(start):
            continue
        path = folder + slash + entry.name
        if entry.is_dir():
            found.append(Candidate(f"{path}/"))
        elif entry.name.lower().endswith(suffixes):
            found.append(Candidate(path))
    return sorted(found)
