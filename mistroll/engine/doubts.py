"""Settles a command's doubts before anything is saved.

A question refuses the line with a whole line for each meaning, unless `--yes` takes its default.
A likely slip is confirmed at the prompt, and is a warning everywhere else.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from mistroll.engine.declaration import YES, Declaration
from mistroll.engine.follow_ups import command_words, shell_line
from mistroll.engine.transaction import Transaction
from mistroll.errors import Doubt, FollowUp, Meaning, Question, Refusal, Slip, Unconfirmed
from mistroll.model.annotations import NEW_TAGS
from mistroll.model.requests import Request, TypedText, names_between_commas, one_tag_or_several

# Dice at the end of a description, as in "leap the stall 3,4" or "leap the stall 3 4".
_DICE_AT_THE_END = re.compile(r"(?:^|\s)([1-9]\d?(?:, ?[1-9]\d?)+|[1-6] [1-6])$")
# A modifier at the end of a description, as in "leap the stall +2".
_MODIFIER_AT_THE_END = re.compile(r"(?:^|\s)([+-]\d{1,2})$")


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
    dice = _DICE_AT_THE_END.search(description)
    modifier = _MODIFIER_AT_THE_END.search(description)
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
