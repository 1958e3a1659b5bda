"""What a Narrator sees of the readings before play: in `show`, `validate` and `import`."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypedDict

from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.meaning import Effect
from mistroll.games.mist.reading.reader import Reading, is_open, read_consequence
from mistroll.games.mist.reading.who import Role, Who
from mistroll.games.mist.sheets.markup import BEARERS, MARKUP, marked_in, prefix_problem
from mistroll.games.mist.sheets.sheet import MistSheet, consequence_entries
from mistroll.model.sheet import Concern
from mistroll.names import fold
from mistroll.phrases import listed

EXAMPLES = "{hurt-2}, {reduce/alert-1} or {scratch/rope}"


class ShownEffect(TypedDict):
    verb: str  # give, raise, reduce, remove, scratch or add
    kind: str  # status, tag or challenge
    name: str | None  # None if the Narrator picks
    amount: int | None
    on: str | None  # None if it is unclear


class ShownChoice(TypedDict):
    reading: Literal["effects", "story", "question"]
    effects: list[ShownEffect]
    not_understood: list[str]
    says: str  # the reading in words


class ShownReading(TypedDict):
    """The reading of one Consequence. A plain one only gives its statuses to the hero."""

    text: str
    choices: list[ShownChoice]
    is_plain: bool


def readings_of(sheet: MistSheet, cast: Cast) -> list[ShownReading]:
    """Return the reading of each of a sheet's Consequences, in the order of the sheet."""
    shown: list[ShownReading] = []
    for text in sheet.consequences:
        readings = read_consequence(text, cast)
        choices = [_shown_choice(each, cast) for each in readings]
        shown.append({"text": text, "choices": choices, "is_plain": all(map(_is_plain, readings))})
    return shown


def _is_plain(reading: Reading) -> bool:
    kinds = {(each.verb, each.kind, each.bearer.role) for each in reading.effects}
    return not reading.asks and kinds == {("give", "status", Role.HERO)}


def _shown_choice(reading: Reading, cast: Cast) -> ShownChoice:
    effects: list[ShownEffect] = [
        {
            "verb": each.verb,
            "kind": each.kind,
            "name": each.name or None,
            "amount": each.amount,
            "on": bearer_in_words(each.bearer, cast) or None,
        }
        for each in reading.effects
    ]
    shown: ShownChoice = {
        "reading": "effects",
        "effects": effects,
        "not_understood": list(reading.unread),
        "says": effects_in_words(reading.effects, cast),
    }
    if reading.asks:
        return shown | {"reading": "question", "says": f"asks: {_open_point(reading, cast)}"}
    if not effects:
        return shown | {"reading": "story", "says": "story only"}
    return shown


def _open_point(reading: Reading, cast: Cast) -> str:
    if reading.unread:
        return f"not understood {listed(reading.unread)}"
    if reading.options:
        return " or ".join(effects_in_words(each, cast) or "nothing" for each in reading.options)
    effect = next(filter(is_open, reading.effects))
    if not effect.name:
        return f"which {effect.kind}"
    if effect.bearer.role is not Role.UNCLEAR:
        return f"the tier of '{effect.name}'"
    if effect.bearer.text:
        return f"not understood '{effect.bearer.text}'"
    return f"who gets '{effect.written}'"


def effects_in_words(effects: Sequence[Effect], cast: Cast) -> str:
    """Return a text such as `hurt-2, Reed Witch: remove hidden`. The hero is not named."""
    texts = []
    for effect in effects:
        text = _effect_in_words(effect)
        if effect.bearer.role not in (Role.HERO, Role.UNCLEAR) and effect.verb != "add":
            text = f"{bearer_in_words(effect.bearer, cast)}: {text}"
        texts.append(text)
    return ", ".join(texts)


def _effect_in_words(effect: Effect) -> str:
    name = effect.name or f"a {effect.kind}"
    if effect.verb == "give":
        return effect.written if effect.kind == "status" else f"tag {effect.written}"
    if effect.verb == "add":
        return f"{name} joins" if effect.amount == 1 else f"{effect.amount} {name} join"
    if effect.amount:
        return f"{effect.verb} {name} by {effect.amount}"
    return f"{effect.verb} {name}"


def bearer_in_words(bearer: Who, cast: Cast) -> str:
    if bearer.role is Role.UNCLEAR:
        return ""
    if bearer.role is Role.FOE:
        return cast.foe.name
    if bearer.role is Role.SHEET:
        return " and ".join(each.name for each in bearer.members) or bearer.text
    return BEARERS[bearer.role]


def concerns_about(sheet: MistSheet) -> Iterator[Concern]:
    """Yield the problems in a sheet's Threats and Consequences."""
    cast = Cast.of(sheet)
    for threat in sheet.threats:
        if not threat["consequences"] and read_consequence(threat["name"], cast)[0].effects:
            told = f"'{threat['name']}' is all taken as a Threat's name."
            yield ("threats", threat["name"]), f"{told} Put a colon before its Consequence."
    for entry, text in consequence_entries(sheet):
        for problem in problems_in(text, cast):
            yield entry, problem


def problems_in(text: str, cast: Cast) -> list[str]:
    """Return what is not understood in a Consequence. A choice that is left on purpose is fine."""
    outside = MARKUP.sub(" ", text)
    if "{" in outside or "}" in outside:
        return [f"a brace in '{text}' has no partner. Write a status as {{wounded-2}}."]
    problems = list(_about_marks(text, cast))
    for reading in read_consequence(text, cast):
        problems += _about_reading(reading)
    return list(dict.fromkeys(problems))


def _about_marks(text: str, cast: Cast) -> Iterator[str]:
    for mark in marked_in(text):
        if problem := prefix_problem(mark):
            yield problem
        name = mark.name[:-1]
        tier = mark.name[-1:]
        if mark.kind == "tag" and tier.isdigit() and cast.rules.is_status(name):
            yield f"'{mark.name}' is taken as a tag. Write {{{name}-{tier}}}."


def _about_reading(reading: Reading) -> Iterator[str]:
    for words in reading.unread:
        way_out = f"Write each Effect in braces, as in {EXAMPLES}, or reword it as story."
        yield f"'{words}' is not understood, so it will ask. {way_out}"
    for effect in filter(is_open, reading.effects):
        if effect.name and effect.bearer.role is Role.UNCLEAR:
            yield _about_bearer(effect)
        elif effect.name and not effect.is_exact:
            yield f"'{effect.name}' has no tier, so it will ask. Write {{{effect.name}-2}}."
    clauses = [each for each in reading.markup.split(";") if marked_in(each)]
    if len(clauses) > 1 and not reading.asks:
        told = f"'{reading.markup}' is one Consequence, which applies all of its Effects."
        yield f"{told} For several, list each by itself or repeat --threat. For one, write 'and'."


def _about_bearer(effect: Effect) -> str:
    told = f"it is unclear who gets '{effect.written}'"
    if effect.bearer.text:
        told += f" in '{effect.bearer.text}'"
    inside = effect.written
    if effect.kind == "status" and effect.verb in ("reduce", "remove"):
        inside = f"reduce/{effect.name}-{effect.amount or 6}"
    elif effect.verb in ("scratch", "remove"):
        inside = f"scratch/{effect.name}"
    return f"{told}. Write {{hero/{inside}}}, {{all/{inside}}} or {{foe/{inside}}}."


def with_braces(text: str, foe: str, limits: Sequence[str] = ()) -> str:
    """Return a Consequence with braces round the statuses that it gives.

    Braces are exact, so they stay off a text that asks, or that may be about the cast. The
    names of the foe's `limits` are taken whole.
    """
    cast = Cast.named(foe)
    if long_names := {name: None for name in limits if " " in name and fold(name) in fold(text)}:
        cast = cast._replace(foe=cast.foe._replace(statuses=long_names))
    readings = read_consequence(text, cast)
    effects = {each.span: each for one in readings for each in one.effects if each.span}
    if not effects or any(each.asks or each.may_name_the_cast for each in readings):
        return text
    pieces = []
    done = 0
    for (start, end), effect in sorted(effects.items()):
        pieces += [text[done:start], f"{{{effect.written}}}"]
        done = end
    return "".join([*pieces, text[done:]])
