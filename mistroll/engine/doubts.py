"""Settles a command's doubts before anything is saved.

A question refuses the line with a whole line for each meaning, unless `--yes` takes its default.
A likely slip is confirmed at the prompt, and is a warning everywhere else.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from mistroll.catalog import MAIN_GAME, kinds_of
from mistroll.engine.declaration import YES, Declaration
from mistroll.engine.follow_ups import command_words, shell_line
from mistroll.engine.transaction import Transaction
from mistroll.errors import Doubt, FollowUp, Meaning, Question, Refusal, Slip, Unconfirmed
from mistroll.model.annotations import NEW_TAGS
from mistroll.model.requests import (
    AnsweredAssignment,
    Request,
    TypedText,
    names_between_commas,
    one_tag_or_several,
)
from mistroll.model.shapes import Names, Record, Records, Shape
from mistroll.names import fits, fold
from mistroll.phrases import listed

# Dice at the end of a description, as in "leap the stall 3,4" or "leap the stall 3 4".
_DICE_AT_THE_END = r"(?:^|\s)([1-9]\d?(?:, ?[1-9]\d?)+|[1-6] [1-6])$"
# A modifier at the end of a description, as in "leap the stall +2".
_MODIFIER_AT_THE_END = r"(?:^|\s)([+-]\d{1,2})$"
_STATUS_FIELDS = ("statuses", "against", "reduce", "suffer")
_TAG_FIELDS = ("tags", "weaknesses", "single_use", "backpack")
# The equals sign in "tired=2" or "tired = 2, hurt-1".
_EQUALS_BEFORE_A_TIER = r" ?=[ -]?(?=(?:\d|max)(?:,|$))"
# A tag that may be meant as a status: "tired=2" or "tired: 2".
_TAG_WITH_A_TIER = re.compile(r"(.*[^\W\d]) ?[=:] ?([1-6])")
# The path, the operator and the value of an assignment that adds or replaces: "tags+=a, b".
_ASSIGNMENT = r"([^=]*[^=+-])(\+?=)(.*)"


class Answer(NamedTuple):
    """A meaning in words, and the words of the command line that plays it."""

    label: str
    words: list[str]


class Unanswered(Refusal):
    """A line was refused for a question. `choices` has a whole line for each of the `answers`."""

    def __init__(self, question: str, answers: Sequence[Answer], *, has_default: bool) -> None:
        choices = [shell_line(answer.words) for answer in answers]
        if not choices:
            way_out = "Nothing was saved."
        elif has_default:
            way_out = "Nothing was saved. Use one of these, or add --yes for the first:"
        else:
            way_out = "Nothing was saved. Use one of these:"
        super().__init__("\n  ".join([f"{question}\n{way_out}", *choices]), "ambiguous", choices)
        self.question = question
        self.answers = answers
        self.has_default = has_default

    def with_flags(self, flags: Sequence[str]) -> "Unanswered":
        """Return the question with more flags on each line, such as the typed `--dry-run`."""
        answers = [each._replace(words=_with_flags(each.words, flags)) for each in self.answers]
        return Unanswered(self.question, answers, has_default=self.has_default)


class Doubts:
    """The doubts of one run of a command. `allowed` has the fields that a seat may give."""

    def __init__(
        self, command: Declaration, transaction: Transaction, allowed: Collection[str] | None
    ) -> None:
        self._command = command
        self._transaction = transaction
        self._allowed = allowed

    @contextmanager
    def before_refusals(self) -> Iterator[None]:
        """Ask a waiting question in place of a refusal, which its default may have caused."""
        try:
            yield
        except Question as question:
            self._transaction.ask(question)
            self.raise_questions()
            raise
        except Refusal as refusal:
            if not isinstance(refusal, Unanswered):
                self.raise_questions()
            raise

    def look_at_the_request(self) -> None:
        """Add the questions that the typed words raise, whatever the sheets contain."""
        request = self._transaction.request
        for name in _STATUS_FIELDS:
            check_tiers(request.get(name, ()))
        self._transaction.ask(*_about_tags_with_tiers(self._command, request))
        self._transaction.ask(*_about_assigned_tags(request.get("set", ())))
        for name, value in request.items():
            field = self._command.fields.get(name)
            if field and NEW_TAGS in field.marks:
                self._transaction.ask(*_about_commas(name, value))
        if isinstance(request.get("description"), TypedText):
            self._transaction.ask(*_about_the_description(self._command, request))

    def settle(self, doubts: Sequence[Doubt] = ()) -> None:
        """Refuse for an open question. Then confirm each likely slip, or warn of it."""
        self._transaction.ask(*(each for each in doubts if isinstance(each, Question)))
        self.raise_questions()
        self._check([each for each in doubts if isinstance(each, Slip)])

    def raise_questions(self) -> None:
        questions = {str(each): each for each in self._transaction.questions if self._is_open(each)}
        if not questions:
            return
        # `--yes` answers every question of a line, so those that need it come last, and together.
        asked = list(questions.values())
        singly = [each for each in asked if not (each.default and each.default.is_as_typed)]
        raise self._unanswered(singly[:1] or asked) from None

    def _is_open(self, question: Question) -> bool:
        if question.default is None:
            return True
        transaction = self._transaction
        if transaction.takes_defaults:
            return False
        if transaction.amending and transaction.revises:
            return _field_with(question, transaction.revises.request) is None
        return not question.others or any(map(self._is_allowed, question.others))

    def _is_allowed(self, meaning: Meaning) -> bool:
        return self._allowed is None or all(name in self._allowed for name in meaning.fields)

    def _unanswered(self, questions: Sequence[Question]) -> Unanswered:
        first = questions[0]
        answers = []
        if first.default:
            label = "; ".join(each.default.label for each in questions if each.default)
            answers.append(Answer(label, self._words_for(first, first.default)))
        for question in questions:
            for meaning in filter(self._is_allowed, question.others):
                answers.append(Answer(meaning.label, self._words_for(question, meaning)))
        text = "\n".join(map(str, questions))
        return Unanswered(text, answers, has_default=first.default is not None)

    def _words_for(self, question: Question, meaning: Meaning) -> list[str]:
        request = self._transaction.request
        if meaning.is_as_typed:
            return _with_flags(self._words_of(request), [YES.label])
        return self._words_of(_with_meaning(request, question, meaning))

    def _words_of(self, request: Request) -> list[str]:
        """Return the words that give a request: as a new command, or through the one revising."""
        command = self._command
        if revision := self._transaction.revises:
            return [*revision.words, *_differences(command, revision.request, request)]
        follow_up = _as_follow_up(command, request)
        arguments = follow_up.arguments
        if not any(each.startswith("-") or command.is_bare_word(each) for each in arguments):
            return command_words(follow_up)
        return [*command_words(FollowUp(command.path, **follow_up.flags)), "--", *arguments]

    def _check(self, slips: Sequence[Slip]) -> None:
        transaction = self._transaction
        asked = {slip.question: list(map(self._line_for, slip.alternatives)) for slip in slips}
        if asked and transaction.context.asks and not transaction.takes_defaults:
            every_line = (line for lines in asked.values() for line in lines)
            raise Unconfirmed("\n".join(asked), "ambiguous", dict.fromkeys(every_line))
        for question, lines in asked.items():
            way_out = " If not, undo it and use:" if lines else " If not, undo it."
            transaction.warnings.append("\n  ".join([question + way_out, *lines]))

    def _line_for(self, alternative: FollowUp | Mapping[str, object]) -> str:
        """Return the line for another command, or for this one with some fields changed."""
        if not isinstance(alternative, FollowUp):
            alternative = _as_follow_up(self._command, {**self._transaction.request, **alternative})
        return self._transaction.line_for(alternative)


def _about_commas(field: str, values: Sequence[str]) -> Iterator[Question]:
    for typed in values:
        parts = names_between_commas(typed)
        if len(parts) > 1:
            yield one_tag_or_several(field, typed, parts)


def _about_the_description(command: Declaration, request: Request) -> Iterator[Question]:
    """Yield a question if a description ends in what could be the dice or a modifier."""
    description = request["description"]
    if not description[-1:].isdigit():
        return
    dice = re.search(_DICE_AT_THE_END, description)
    modifier = re.search(_MODIFIER_AT_THE_END, description)
    fields: dict[str, object]
    if dice and "dice" in command.fields and "dice" not in request:
        found = dice
        what = "the dice"
        fields = {"dice": ",".join(re.findall(r"\d+", dice[1]))}
    elif modifier and "modifier" in command.fields:
        found = modifier
        what = "a modifier"
        fields = {"modifier": request.get("modifier", 0) + int(modifier[1])}
    else:
        return
    rest = description[: found.start()].strip()
    if rest and description.is_one_word:
        return
    yield Question(
        f"Is '{found[1]}' part of the description, or {what}?",
        fields=["description"],
        typed=description,
        default=Meaning("Part of the description", [description] if rest else None),
        others=[Meaning(what.capitalize(), [rest] if rest else [], **fields)],
    )


def check_tiers(typed: str | Sequence[str]) -> None:
    """Refuse a status whose tier follows an equals sign, which would become part of its name."""
    for each in [typed] if isinstance(typed, str) else typed:
        if "=" not in str(each):
            continue
        meant = re.sub(_EQUALS_BEFORE_A_TIER, "-", str(each))
        if meant == str(each):
            continue
        if not any(map(str.isalpha, meant)):
            raise Refusal("A status has no equals sign. Write it as one word, as in tired-2.")
        raise Refusal(f"A status has a hyphen before its tier. Write {meant}.", "unknown", [meant])


def _about_tags_with_tiers(command: Declaration, request: Request) -> Iterator[Question]:
    """Yield a question for each tag that is written like a status with the wrong separator."""
    if "statuses" not in command.fields:
        return
    for field in _TAG_FIELDS:
        for typed in request.get(field, ()):
            if found := _TAG_WITH_A_TIER.fullmatch(typed):
                status = f"{found[1]}-{found[2]}"
                yield Question(
                    f"Is '{typed}' a tag, or the status {status}?",
                    fields=[field],
                    typed=typed,
                    default=Meaning(f"A tag: '{typed}'"),
                    others=[Meaning(f"The status {status}", [], statuses=[status])],
                )


def _about_assigned_tags(assignments: Sequence[str]) -> Iterator[Question]:
    """Yield a question for each value of `--set` that gives a list of tags a text with commas."""
    for typed in assignments:
        found = re.fullmatch(_ASSIGNMENT, typed)
        if not found or isinstance(typed, AnsweredAssignment):
            continue
        path, operator, text = map(str.strip, found.groups())
        parts = names_between_commas(text)
        if len(parts) == 1 or not _is_a_list_of_tags(path):
            continue
        one_tag = f"One tag: '{text}'"
        several = f"{len(parts)} tags: {listed(parts)}"
        if operator == "+=":
            default = Meaning(one_tag)
            other = Meaning(several, [f"{path}+={part}" for part in parts])
        else:
            default = Meaning(several)
            other = Meaning(one_tag, [f"{path}=“{text}”"])
        question = f"Is '{text}' one tag, or {len(parts)}?"
        yield Question(question, fields=["set"], typed=typed, default=default, others=[other])


def _is_a_list_of_tags(path: str) -> bool:
    """Return whether a path of `--set`, such as `backpack` or `themes.cook.tags`, holds tags."""
    first, *rest = path.split(".")
    shape = _shape_of_key(kinds_of(MAIN_GAME)["hero"].shape, first)
    if isinstance(shape, Records) and rest:
        key = rest[-1] if len(rest) > 1 else shape.record.short
        shape = _shape_of_key(shape.record, key or "")
    return isinstance(shape, Names) and shape.is_status is not None


def _shape_of_key(record: Record, typed: str) -> Shape | None:
    if key := record.keys.get(fold(typed)):
        return record.fields[key]
    fitting = fits(typed, list(record.fields))
    return record.fields[fitting[0]] if len(fitting) == 1 else None


def _field_with(question: Question, request: Request) -> str | None:
    """Return the field of a request that has the question's unclear word."""
    for name in question.fields:
        value = request.get(name)
        if value == question.typed or (isinstance(value, list) and question.typed in value):
            return name
    return None


def _with_meaning(request: Request, question: Question, meaning: Meaning) -> Request:
    """Return a request with a meaning in the place of the question's unclear word."""
    changed = dict(request)
    instead = list(meaning.instead or ())
    if name := _field_with(question, request):
        value = changed.pop(name)
        if isinstance(value, list):
            place = value.index(question.typed)
            changed[name] = [*value[:place], *instead, *value[place + 1 :]]
        elif instead:
            changed[name] = instead[0]
    for name, value in meaning.fields.items():
        if isinstance(value, list):
            changed[name] = [*changed.get(name, ()), *value]
        else:
            changed[name] = value
    return changed


def _as_follow_up(command: Declaration, request: Request) -> FollowUp:
    """Return a request as the command that a user would type for it."""
    arguments = []
    for field in command.arguments:
        value = request.get(field.name) or []
        arguments += value if isinstance(value, list) else [value]
    flags = {
        field.label.lstrip("-"): request[name]
        for name, field in command.fields.items()
        if field.option.names and name in request
    }
    if isinstance(flags.get("dice"), list):
        flags["dice"] = ",".join(map(str, flags["dice"]))
    return FollowUp(command.path, *arguments, **flags)


def _differences(command: Declaration, old: Request, new: Request) -> list[str]:
    """Return the words after `amend` or `approve` that turn one request into another."""
    added: Request = {}
    dropped: list[str] = []
    for name, field in command.fields.items():
        was = old.get(name)
        now = new.get(name)
        if field.repeats:
            added[name] = [each for each in now or () if each not in (was or ())]
            dropped += [str(each) for each in was or () if each not in (now or ())]
        elif now not in (None, False) and now != was:
            added[name] = now
        elif was and not now and name not in ("dice", "seed"):
            dropped.append(field.label.lstrip("-"))
    follow_up = _as_follow_up(command, added)
    return command_words(FollowUp("", *follow_up.arguments, drop=dropped, **follow_up.flags))


def _with_flags(words: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Return a line's words with more flags, which go before any `--`."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *flags, *words[end:]]
