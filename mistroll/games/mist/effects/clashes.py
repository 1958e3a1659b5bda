"""What two clones can clash over, the report of a clash, and the question about a lost change."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mistroll.engine.doubts import Answer, Unanswered
from mistroll.engine.follow_ups import command_line, command_words
from mistroll.engine.registry import command_at
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, ForTheNarrator, Meaning, Question, Refusal
from mistroll.games.mist.common.state import MistState
from mistroll.games.mist.sheets.keys import MEMBERS, THEME_TRACK
from mistroll.games.mist.sheets.mentions import SCENE
from mistroll.model.draft import Change
from mistroll.model.sheet import SECRETS, Sheet
from mistroll.model.state import State
from mistroll.names import fold, split_sign
from mistroll.phrases import counted, in_words
from mistroll.storage.journal import Fields
from mistroll.storage.merges import Clash, Subject, Touch, can_repeat, rename_of
from mistroll.yamledit.editor import same

MOST_REPORTED = 10
MOST_CHANGES_NAMED = 2

# The parts that are not entries. An entry's part is its path, with a slash before each step.
POWER = "power"
FILE = "file"
_POWER_KEY = "purses:"
_CHANGE_MEMBERS = ("scene add", "scene drop")


class Finding(NamedTuple):
    """A clash in words. `again` is the command that applies a lost change, if one was lost."""

    clash: Clash
    text: str
    again: FollowUp | None = None


# What a line changed


def touches(record: Fields) -> Iterator[Touch]:
    """Yield what a command did to each entry, file, hero's Power and the running scene."""
    command = _in_words(record)
    # A rename only moves the state to another name, which the other clone's lines follow.
    state = {} if rename_of(record) else record["state"]
    changes_scene = SCENE in state or record["call"]["command"] in _CHANGE_MEMBERS
    if changes_scene:
        yield Touch(("", SCENE), command)
    else:
        for file in record.get("files", ()):
            yield Touch((str(file["file"]), FILE), command)
    for key in state:
        if key.startswith(_POWER_KEY) and key != _POWER_KEY:
            yield Touch((key.removeprefix(_POWER_KEY), POWER), command)
    for edit in record["edits"]:
        kind = str(edit["kind"])
        own = [each for each in record["report"]["changes"] if each["file"] == edit["sheet"]]
        for change, again in _with_repeating_flags(own):
            entry = list(map(str, change["entry"]))
            if not (changes_scene and kind == SCENE and entry[0] in MEMBERS):
                subject = _subject(str(edit["sheet"]), entry)
                yield Touch(subject, command, kind, entry, change["after"], again)


def _subject(sheet_id: str, entry: Sequence[str]) -> Subject:
    return sheet_id, "".join(f"/{fold(step)}" for step in entry)


def _in_words(record: Fields) -> str:
    """Return a command's name, with its description or else its first changes or Effects."""
    report = record["report"]
    name = f"'{record['call']['command']}'"
    if report.get("action"):
        return f"{name} ({report['action']})"
    if record["call"]["command"] in ("scene start", "scene end"):
        return f"{name} ({report['scene']})"
    texts = [str(each["text"]) for each in report["changes"] if each["entry"][0] != SECRETS]
    if not texts:
        texts = [f"{each['effect']} {each['name']}" for each in report.get("effects") or ()]
    if texts:
        return f"{name} ({', '.join(texts[:MOST_CHANGES_NAMED])})"
    return name


def _with_repeating_flags(changes: Sequence[Fields]) -> Iterator[tuple[Fields, list[list[str]]]]:
    """Yield each of a sheet's changes, with the flags of `mark` that would make it once more.

    The improvement that a full Improve track earns counts as part of the change to the track.
    """
    by_entry = {tuple(change["entry"]): change for change in changes}
    for entry, change in by_entry.items():
        before = change["before"]
        after = change["after"]
        match entry:
            case ("themes", theme, "improvements") if ("themes", theme, "improve") in by_entry:
                continue
            case ("themes", theme, "improve"):
                marks = after - before
                if earned := by_entry.get(("themes", theme, "improvements")):
                    marks += THEME_TRACK * (earned["after"] - earned["before"])
                yield change, [["improve", str(theme)]] * min(marks, THEME_TRACK)
            case ("statuses", name):
                yield change, _status_flags(name, before, after)
            case _ if type(before) is int and type(after) is int:
                sign = "+" if after > before else "-"
                yield change, [["set", f"{'.'.join(entry)}{sign}={abs(after - before)}"]]
            case _:
                yield change, []


def _status_flags(name: str, before: Any, after: Any) -> list[list[str]]:
    old = _marks_of(before)
    new = _marks_of(after)
    fall = max(old, default=0) - max(new, default=0)
    if fall > 0:
        return [["reduce", f"{name}-{fall}"]]
    return [["status", f"{after['sign']}{name}-{tier}"] for tier in sorted(new - old)]


def _marks_of(status: Any) -> set[int]:
    if not status:
        return set()
    return set(status["marks"])


# Reports


def reports(
    transaction: Transaction, clashes: Sequence[Clash], state: State, *, with_questions: bool
) -> list[tuple[Clash, str]]:
    """Return a message for each of the first few clashes, and then one that counts the rest."""
    messages = []
    for finding in _findings(transaction, clashes, state):
        if finding.again is None:
            messages.append((finding.clash, finding.text))
        elif with_questions:
            way_out = "The next command that saves with this sheet asks whether to apply it again."
            messages.append((finding.clash, f"{finding.text} {way_out}"))
    rest = messages[MOST_REPORTED:]
    if rest:
        first_left_out, _ = rest[0]
        count = counted(len(rest), "more clash", "more clashes")
        messages[MOST_REPORTED:] = [(first_left_out, f"The merge left {count}.")]
    return messages


def _findings(
    transaction: Transaction, clashes: Sequence[Clash], state: State
) -> Iterator[Finding]:
    for clash in clashes:
        # The sheet may be gone or broken, and the journal's values may have any shape.
        with suppress(Refusal, OSError, LookupError, TypeError, ValueError):
            yield _finding(transaction, clash, state)


def _finding(transaction: Transaction, clash: Clash, state: State) -> Finding:
    again = None
    if clash["part"] == SCENE:
        subject = "the running scene"
        holds = _scene_now(transaction, state)
    elif clash["part"] == FILE:
        path = transaction.paths.path_of(clash["sheet"])
        subject = transaction.paths.label(path)
        holds = "The file is as git left it" if transaction.sheets.exists(path) else "It is gone"
    elif clash["part"] == POWER:
        hero = _read(transaction, clash["sheet"], "hero")
        subject = f"{hero.name}'s Power"
        holds = f"{hero.name} has {_power_of(state, hero)} Power left"
    else:
        sheet = _read(transaction, clash["sheet"], clash["kind"])
        subject = _entry_in_words(sheet, clash["entry"])
        value = sheet.at(tuple(clash["entry"]))
        holds = _value_in_words(clash["entry"], value)
        again = _lost_change(clash, sheet, value)
    earlier = clash["earlier"]["command"]
    later = clash["later"]["command"]
    text = f"Two clones changed {subject}, one with {earlier} and one with {later}. {holds}."
    return Finding(clash, text, again)


def _read(transaction: Transaction, sheet_id: str, kind: str) -> Sheet:
    """Return a sheet without giving its warnings, since the command may not be using it."""
    path = transaction.paths.path_of(sheet_id)
    reading = transaction.sheets.reading(path, kind)
    return reading.model(transaction.sheets.finder.origin(path), reading.data)


def _scene_now(transaction: Transaction, state: State) -> str:
    running = state.values.get(SCENE)
    if not running:
        return "No scene is running now"
    scene = _read(transaction, running["sheet"], SCENE)
    members = [name for key in MEMBERS for name in scene.data[key]]
    return f"{scene.name} is running now, with {in_words(members) or 'no members'}"


def _power_of(state: State, hero: Sheet) -> int:
    stored = MistState(state)
    pool = stored.for_effects(hero.id) or stored.for_lessening(hero.id)
    return pool["power"] if pool else 0


def _entry_in_words(sheet: Sheet, entry: Sequence[str]) -> str:
    if entry[0] == SECRETS:
        return f"{sheet.name}'s {SECRETS}"
    return f"{sheet.name}'s {' / '.join(entry)}"


def _value_in_words(entry: Sequence[str], value: Any) -> str:
    if entry[0] == SECRETS:
        return "The sheet is as git left it"
    if value is None:
        return "The sheet does not have it now"
    if entry[0] == "statuses" and isinstance(value, dict):
        return f"It is now {split_sign(value['name'])[1]}-{max(value['marks'])}"
    if isinstance(value, list | dict):
        return "The sheet has it now"
    return f"It is now {value!r}"


def _lost_change(clash: Clash, sheet: Sheet, value: Any) -> FollowUp | None:
    """Return the command that applies one side's changes, if the entry has only the other's."""
    if same(value, clash["later"]["after"]):
        lost = clash["earlier"]
    elif same(value, clash["earlier"]["after"]):
        lost = clash["later"]
    else:
        return None  # The user combined the two sides by hand.
    flags: dict[str, list[str]] = {}
    for flag, text in lost["again"]:
        flags.setdefault(flag, []).append(text)
    is_used_up = not (value or lost["after"] or "improve" in flags)
    if not flags or is_used_up or (not value and "reduce" in flags):
        return None
    again = FollowUp("mark", sheet.handle)
    again.flags |= flags
    return again


# The question


def settle(
    transaction: Transaction, loaded: Collection[str], changes: Sequence[Change]
) -> list[Subject]:
    """Ask about the loaded sheets' lost changes, and return the subjects that are now answered.

    With `--yes`, a lost change is left. To apply it again, the answer is a `mark` with `--yes`.
    """
    clashes = [
        clash
        for clash in transaction.records.summary.clashes
        if clash["sheet"] in loaded and can_repeat(clash)
    ]
    changed = {_subject(change.sheet.id, change.entry) for change in changes}
    changed_clashes = [clash for clash in clashes if (clash["sheet"], clash["part"]) in changed]
    context = transaction.context
    if context.audience or context.peeks:
        if context.audience and _lost(transaction, changed_clashes):
            raise ForTheNarrator(
                "The Narrator has a question to answer about that first. Ask them."
            )
        return []
    if not transaction.takes_defaults:
        if lost := _lost(transaction, clashes):
            raise _question(transaction, lost)
    elif transaction.path == "mark" and changed_clashes:
        clashes = changed_clashes  # Applying one change again is no answer about the others.
    return [(clash["sheet"], clash["part"]) for clash in clashes]


def _lost(transaction: Transaction, clashes: Sequence[Clash]) -> list[tuple[str, FollowUp]]:
    """Return the words for each clash that lost a change, and the command that applies it."""
    findings = _findings(transaction, clashes, transaction.state)
    return [(finding.text, finding.again) for finding in findings if finding.again]


def _question(transaction: Transaction, lost: Sequence[tuple[str, FollowUp]]) -> Unanswered:
    shown = lost[:MOST_REPORTED]
    lines = [text for text, _ in shown]
    if rest := len(lost) - len(shown):
        lines.append(f"The merge left {counted(rest, 'more clash', 'more clashes')}.")
    lines.append("Was that one event, or two?")
    label = "One event: leave it, and go on"
    if len(lost) > 1:
        lines[-1] = "Was each one event, or two?"
        label = "One event each: leave them all, and go on"
    answers = _answers_as_typed(transaction, Meaning(label))
    for _, again in shown:
        label = f"Two events: run '{command_line(again)}' now, and repeat this command afterwards"
        again.flags["yes"] = True
        answers.append(Answer(label, command_words(again)))
    return Unanswered("\n".join(lines), answers, has_default=True)


def _answers_as_typed(transaction: Transaction, meaning: Meaning) -> list[Answer]:
    """Return the answer that plays the transaction's own line with `--yes`."""
    transaction.ask(Question(meaning.label, fields=(), typed=None, default=meaning))
    try:
        if command := command_at(transaction.path):
            command.doubts(transaction).raise_questions()
    except Unanswered as question:
        return list(question.answers)
    return []
