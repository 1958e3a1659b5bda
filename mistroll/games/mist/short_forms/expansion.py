"""Expanding a short form's words into the fields of its long form. No game rule is here."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

from mistroll.dice.source import is_notation, is_throw
from mistroll.engine.follow_ups import command_line
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp, Meaning, Question, Refusal, UsageError
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.common.participants import Participants, statuses_of, tags_of
from mistroll.games.mist.common.requests import SHEET_FILES, Who
from mistroll.games.mist.effects.kinds import EFFECTS, Effects
from mistroll.games.mist.sheets.kinds import Challenge, Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, closeness_to, held_name, mention
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import ALL_THAT_IS_LEFT, before_max, built_in, has_tier
from mistroll.model.requests import Request
from mistroll.model.sheet import name_of
from mistroll.names import (
    WHOLE_WORDS,
    closeness,
    closest,
    fits,
    fold,
    near_misses,
    none_fits,
    sheet_closeness,
    split_sign,
    split_tier,
    too_many,
    words,
)
from mistroll.phrases import in_words, listed
from mistroll.storage.paths import real_path

Kind = Literal["sheet", "tag", "status", "might"]

# The most words that are read as one name. Without a bound, a long line takes quadratic time.
LONGEST_NAME = 30

# A number that is short enough to be a modifier or a Consequence's number, such as "12".
_NUMBER = r"[0-9]{1,9}"
# Two dice that are typed as two words: "4 5" or "4, 5".
_SPACED_DICE = re.compile(r"([1-6])(,?) ([1-6])")
# The field of a roll's request that takes each kind of name.
_FIELDS = {"tag": "tags", "status": "statuses", "might": "mights"}
_NEW_TAG = """Sign a new tag, as in +{name} or "+two words"; a description follows ' : '."""
# The Effects on a name that a sheet has already.
_OF_HELD_NAMES = ("reduce", "scratch", "recover")
# The fields of a reaction's request that say what the hero reacts to.
_REACTED_TO = {"take", "suffer", "suffer_tags", "scratch", "reduce"}


class Known(NamedTuple):
    """A name that typed words may refer to. For a sheet's name, `owner` is that sheet."""

    kind: Kind
    name: str
    owner: MistSheet


class Phrase(NamedTuple):
    """Consecutive words read as one name, and the known names that match them best."""

    length: int
    text: str
    found: list[Known]


def known_sheets(sheets: Sequence[MistSheet]) -> list[Known]:
    return [Known("sheet", name, each) for each in sheets for name in (each.origin.stem, each.name)]


def known_in_reach(who: Participants) -> list[Known]:
    return [
        *(Known("tag", tag.name, tag.sheet) for tag in who.tags_in(who.reach)),
        *(Known("status", each.name, each.sheet) for each in who.statuses_in(who.reach)),
        *(Known("might", name, each) for each in who.reach for name in each.offers("mights")),
    ]


def phrase_at(typed: Sequence[str], among: Sequence[Known]) -> Phrase:
    """Return the longest run of leading words that matches the words of one name, in order."""
    phrase = Phrase(1, typed[0], closest(among, partial(_closeness_to_known, typed[0])))
    for length in range(2, len(typed) + 1):
        text = " ".join(typed[:length])
        prefixes = words(text)
        among = [each for each in among if _in_order(prefixes, each.name)]
        if not among:
            break
        phrase = Phrase(
            length, text, closest(among, partial(_closeness_to_known, text)) or list(among)
        )
    return phrase


def is_plain(word: str) -> bool:
    """Return whether the word can continue a name: it has no sign and is not a throw of dice."""
    return not split_sign(word)[0] and not is_throw(word)


def _closeness_to_known(text: str, known: Known) -> int:
    if known.kind == "sheet":
        return sheet_closeness(text, known.name)
    return closeness(text, known.name)


def _in_order(prefixes: Sequence[str], name: str) -> bool:
    """Return whether two or more prefixes match words of `name` in order.

    Words may be skipped, so `knows alley` matches `knows every alley`.
    """
    if len(prefixes) < 2:
        return False
    remaining = iter(words(name))  # Each search resumes where the one before it stopped.
    return all(any(word.startswith(prefix) for word in remaining) for prefix in prefixes)


def read_action(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _RollReader(Loader(transaction), words, given, reacts=False).read()


def read_reaction(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _RollReader(Loader(transaction), words, given, reacts=True).read()


def read_spend(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _EffectsReader(Loader(transaction), words, given, spends=True).read()


def read_suffer(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _EffectsReader(Loader(transaction), words, given, spends=False).read()


def read_threat(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _ThreatReader(Loader(transaction), words, given).read()


class _Reader:
    """The words that are left to read, and the request so far. A subclass has the grammar."""

    def __init__(self, loader: Loader, words: Sequence[str], given: Request) -> None:
        self.loader = loader
        self.request = deepcopy(given)
        self.words = [word for word in words if word.strip()]

    def _who(self) -> Participants:
        """Return the participants named so far, with defaults for the other roles."""
        given = self.request
        named = Who(
            hero=given.get("hero"),
            no_hero=given.get("no_hero", False),
            challenges=given.get("challenges", ()),
            no_challenge=given.get("no_challenge", False),
            allies=given.get("allies", ()),
        )
        return self.loader.participants(named, asks=False)

    def _sheets(self, word: str = "", with_scene: bool = False) -> list[Known]:
        """Return the scene's members, or else the sheets that `word` or the next word may name."""
        stage = self.loader.stage
        transaction = self.loader.transaction
        if stage:
            members = known_sheets(stage.members)
            if with_scene:
                members.append(Known("sheet", SCENE, stage.scene))
            return members
        sheets = []
        for path in transaction.sheets.finder.fitting(word or next(iter(self.words), "")):
            if isinstance(sheet := transaction.at(real_path(path)), MistSheet):
                sheets.append(sheet)
        return known_sheets([sheet for sheet in sheets if not isinstance(sheet, Scene)])

    def _handle_of(self, phrase: Phrase, groups: bool = False) -> str:
        """Return the matching sheet's handle. With `groups`, keep a name shared by copies."""
        sheets = list({each.owner.id: each.owner for each in phrase.found}.values())
        standing = [each for each in sheets if not (self.loader.stage and each.overcome)] or sheets
        if len(standing) <= 1:
            return standing[0].handle
        if groups and self.loader.stage:
            return phrase.text
        raise too_many(phrase.text, (sheet.handle for sheet in standing))

    def _name_words(self) -> list[str]:
        """Return the next word, and the following words that could belong to the same name."""
        run = [self.words[0], *takewhile(is_plain, self.words[1:LONGEST_NAME])]
        for length, word in enumerate(run, 1):
            if word.endswith("!"):
                return run[:length]
        return run

    def _add(self, field: str, value: object) -> None:
        self.request.setdefault(field, []).append(value)


class _RollReader(_Reader):
    """Reads the words of `q`, `d` and `r`."""

    def __init__(
        self, loader: Loader, words: Sequence[str], given: Request, *, reacts: bool
    ) -> None:
        super().__init__(loader, words, given)
        self.reacts = reacts

    def read(self) -> Request:
        while self.words and (self._read_number() or self._read_sheet(self._who())):
            continue
        who = self._who()
        among = known_in_reach(who)
        while self.words:
            if not self._read_number():
                self._read_invoked(who, among)
        if self.reacts and not self.request.keys() & _REACTED_TO:
            self._take_only_due(who)
        return self.request

    def _read_number(self) -> bool:
        """Consume dice, a modifier, a Consequence's number or a tag like `+2 shield`, if next."""
        word = self.words[0]
        sign, digits = split_sign(word)
        if self._read_spaced_dice():
            return True
        if is_throw(word):
            self._set("dice", word)
        elif sign and re.fullmatch(_NUMBER, digits):
            known = known_in_reach(self._who())
            written = [each for each in known if each.name.startswith(f"{word} ")]
            phrase = phrase_at(self._name_words(), written)
            if phrase.length > 1:
                field = "burn" if phrase.text.endswith("!") else "tags"
                self._add(field, phrase.found[0].name)
                del self.words[: phrase.length]
                return True
            self.request["modifier"] = self.request.get("modifier", 0) + int(sign + digits)
        elif sign and re.fullmatch(r"\d*\.\d+", digits):
            raise Refusal(f"A modifier is a whole number, and '{word}' is not.")
        elif self.reacts and re.fullmatch(_NUMBER, word):
            self._add("take", int(word))
        else:
            return False
        del self.words[0]
        return True

    def _read_spaced_dice(self) -> bool:
        """Consume two dice that have a space between them, such as `4 5` or `4, 5`, if next."""
        found = _SPACED_DICE.fullmatch(" ".join(self.words[:2]))
        if found is None or "dice" in self.request:
            return False
        first, comma, second = found.groups()
        may_be_consequences = self.reacts and not comma
        if may_be_consequences and not self._are_dice_in_a_reaction(int(first), int(second)):
            return False
        self.request["dice"] = f"{first},{second}"
        del self.words[:2]
        return True

    def _are_dice_in_a_reaction(self, first: int, second: int) -> bool:
        """Return whether two numbers are dice, and ask if they could be due Consequences too."""
        if len(self.words) > 2 and self.words[2].isdecimal():
            return False  # The first of three numbers is a Consequence.
        taken = self.request.get("take", [])
        due = {each["number"] for each in due_for(self.loader.state, self._who().key)}
        if first == second or not {first, second} <= due - set(taken):
            return True
        if taken and len(self.words) == 2:
            question = Question(
                f"Are {first} and {second} more Consequences, or the dice?",
                fields=["take"],
                typed=first,
                default=Meaning("Consequences", [first]),
                others=[Meaning("The dice", [], take=tuple(taken), dice=f"{first},{second}")],
            )
            self.loader.transaction.ask(question)
        return False

    def _read_sheet(self, who: Participants) -> bool:
        """Consume the leading words if they name a sheet in the roll; return whether they did."""
        if SHEET_FILES.pattern.fullmatch(self.words[0]):
            self.request = SHEET_FILES.read(self.words.pop(0), self.request)
            return True
        phrase = phrase_at(self._name_words(), [*self._sheets(), *known_in_reach(who)])
        if not self.reacts:
            phrase = self._foe_before_tags(phrase)
        sheets = [each for each in phrase.found if each.kind == "sheet"]
        if not sheets or not is_plain(self.words[0]) or self.words[phrase.length - 1].endswith("!"):
            return False
        if len(sheets) < len(phrase.found):
            names = (
                each.owner.handle if each.kind == "sheet" else each.name for each in phrase.found
            )
            raise too_many(phrase.text, dict.fromkeys(names))
        handle = self._handle_of(phrase)
        sheet = sheets[0].owner
        stage = self.loader.stage
        if stage and sheet in stage.allies:
            self._add("allies", handle)
        elif isinstance(sheet, Challenge) or (stage and sheet.id in (foe.id for foe in stage.foes)):
            self._add("challenges", handle)
        elif isinstance(sheet, Hero) and "hero" not in self.request:
            self.request["hero"] = handle
        elif isinstance(sheet, Hero) and not (stage or sheet.is_surely_a_hero):
            self._add("challenges", handle)
        else:
            self._add("allies", handle)
        del self.words[: phrase.length]
        return True

    def _foe_before_tags(self, phrase: Phrase) -> Phrase:
        """Prefer a foe to a tag for the words in the foe's place, unless only the tag fits well."""
        stage = self.loader.stage
        tags = [each for each in phrase.found if each.kind != "sheet"]
        if not (stage and tags) or "no_challenge" in self.request:
            return phrase
        if "challenges" in self.request:  # A foe that is named already is not meant again.
            named = self.request["challenges"]
            others = [
                each
                for each in phrase.found
                if each.kind != "sheet" or each.owner.handle not in named
            ]
            return phrase._replace(found=others)
        foe = phrase_at(self._name_words(), known_sheets(stage.standing_foes))
        fit = max((closeness_to(foe.text, each.owner) for each in foe.found), default=0)
        is_as_good = fit > 1 or fit >= closeness(phrase.text, tags[0].name)
        if foe.found and foe.length >= phrase.length and is_as_good:
            return foe
        return phrase

    def _read_invoked(self, who: Participants, among: list[Known]) -> None:
        said = mention(self.words[0], who.reach)
        if said.sheet or said.in_scene:
            among = [each for each in among if each.owner is said.sheet]
        phrase = phrase_at([said.name, *self._name_words()[1:]], among)
        burns = self.words[phrase.length - 1].endswith("!")
        del self.words[: phrase.length]
        found = who.nearest(phrase.found, lambda each: each.owner)
        name = phrase.text.removesuffix("!")
        kinds = {each.kind for each in found}
        names = {fold(each.name) for each in found}
        if len(kinds) > 1 or (phrase.length > 1 and len(names) > 1):
            raise too_many(name, dict.fromkeys(map(_name_with_kind, found)))
        if not (found or said.sign or has_tier(name)):
            if who.scene and who.party and not who.hero:
                self.loader.hero(None)
            refusal = none_fits("sheet, tag, status or Might", name, (each.name for each in among))
            raise Refusal(
                self._hint_for(who, name) or f"{refusal} {_NEW_TAG.format(name=name)}",
                "unknown",
                refusal.choices,
            )
        if burns:
            field = "burn"
        elif found:
            field = _FIELDS[found[0].kind]
        elif has_tier(name):
            field = "statuses"
        else:
            field = "tags"
        rivals = _rivals(who, found, phrase.found)
        if rivals and not burns:
            self._ask_whose(field, said.sign, name, [found[0], *rivals])
            return
        if phrase.length > 1:
            name = found[0].name
        if said.in_scene:
            name = f"scene/{name}"
        elif said.sheet:
            name = f"{said.sheet.handle}/{name}"
        self._add(field, said.sign + name)

    def _ask_whose(self, field: str, sign: str, typed: str, fitting: Sequence[Known]) -> None:
        """Invoke the first of several rival names, and ask which one is meant."""
        values = [f"{sign}{each.owner.handle}/{each.name}" for each in fitting]
        meanings = [
            Meaning(f"{each.owner.name}'s '{each.name}'", [], **{_FIELDS[each.kind]: [value]})
            for each, value in zip(fitting, values, strict=True)
        ]
        self._add(field, values[0])
        question = Question(
            f"'{typed}' fits {in_words([each.label for each in meanings])}. Which is invoked?",
            fields=[field],
            typed=values[0],
            default=meanings[0],
            others=meanings[1:],
        )
        self.loader.transaction.ask(question)

    def _hint_for(self, who: Participants, word: str) -> str:
        """Return a hint if a word that matches no tag looks like something else, or else ''."""
        if re.fullmatch(r",?\d+,?", word):  # A lone number, such as "4" or "4,".
            return f"'{word}' fits no tag. Dice are typed as 4,5, and a modifier has a sign: +2."
        if word.endswith(":"):
            return f"'{word}' fits no tag. Put a space before the colon that starts a description."
        if is_notation(word):
            return f"'{word}' fits no tag. Any dice are rolled with 'mistroll roll'."
        if phrase_at([word], self._sheets(word)).found:
            return f"'{word}' is a sheet, and those come first in the line, before the tags."
        if who.hero and (tags := fits(word, tags_of(who.party), held_name)):
            tag = tags[0]
            owner = tag.sheet
            return (
                f"'{tag.name}' is {owner.name}'s, and this roll is {who.hero_name}'s. "
                f"Put '{owner.handle}' before the tags: first to act, and second to help."
            )
        transaction = self.loader.transaction
        for path in transaction.sheets.finder.own_names.get(fold(word), ()):
            if isinstance(sheet := transaction.at(real_path(path)), Hero | Challenge):
                joining = command_line(FollowUp("scene add", sheet.handle))
                return f"{sheet.name} is not in this scene. To come in:\n  {joining}"
        return ""

    def _take_only_due(self, who: Participants) -> None:
        due = due_for(self.loader.state, who.key)
        if len(due) > 1:
            choices = [str(each["number"]) for each in due]
            told = "".join(f"\n{each['number']}: {each['text']}" for each in due)
            message = (
                f"Which Consequence? Give its number, or for none use 'mistroll reaction'.{told}"
            )
            raise Refusal(message, "ambiguous", choices)
        self.request["take"] = [each["number"] for each in due]

    def _set(self, field: str, value: object) -> None:
        if field in self.request:
            raise UsageError(f"--{field} is given twice, and takes one value. Drop one.")
        self.request[field] = value


class _EffectsReader(_Reader):
    """Reads the words of `s` and `take`."""

    def __init__(
        self, loader: Loader, words: Sequence[str], given: Request, *, spends: bool
    ) -> None:
        super().__init__(loader, words, given)
        self.spends = spends

    def read(self) -> Request:
        who = self._who()
        bearers = []
        while self.words and not (self.words[0].isdecimal() or self._is_status(who, self.words[0])):
            if self._field_of_verb():
                break
            phrase = self._leading_sheet()
            if not phrase.found:
                break
            bearers.append(self._read_bearer(phrase))
        while self.words:
            if not self.spends and re.fullmatch(_NUMBER, self.words[0]):
                self._add("take", int(self.words.pop(0)))
            elif field := self._field_of_verb():
                verb = self.words.pop(0)
                if field in _OF_HELD_NAMES and not bearers and (holder := self._holder(who)):
                    bearers.append(self._read_bearer(holder))
                self._read_after_verb(who, verb, field)
            elif not (self.request.get("take") and self._read_tag_to_scratch(who)):
                self._add("statuses", self._read_status(who))
        if self.spends and len(bearers) == 1:
            self._ask_who_spends(who, bearers[0])
        return self.request

    def _leading_sheet(self) -> Phrase:
        return phrase_at(self._name_words(), self._sheets(with_scene=True))

    def _read_bearer(self, phrase: Phrase) -> MistSheet:
        self._add("on", self._handle_of(phrase, groups=True))
        del self.words[: phrase.length]
        return phrase.found[0].owner

    def _holder(self, who: Participants) -> Phrase | None:
        """Return the leading sheet if a name on it follows, as in `reduce tom tired`."""
        phrase = self._leading_sheet()
        if not phrase.found or "on" in self.request:
            return None
        whole, _ = split_tier(" ".join(self.words))
        rest, _ = split_tier(" ".join(self.words[phrase.length :]))
        if not rest or fits(whole, _names_held_by(who.reach)):
            return None
        holders = [each.owner for each in phrase.found]
        return phrase if fits(rest, _names_held_by(holders)) else None

    def _read_tag_to_scratch(self, who: Participants) -> bool:
        """Consume the name of one of the hero's tags, as in `take 2 torch`."""
        if split_tier(" ".join(self.words[:2]))[1] or split_tier(self.words[0])[1]:
            return False
        tags = [Known("tag", tag.name, tag.sheet) for tag in who.tags_in(who.friends)]
        phrase = phrase_at(self._name_words(), tags)
        if phrase.found:
            self._add("scratch", phrase.found[0].name if len(phrase.found) == 1 else phrase.text)
            del self.words[: phrase.length]
        return bool(phrase.found)

    def _field_of_verb(self) -> str | None:
        """Return the field of the Effect whose verb comes next. `scratch 2` is a status."""
        if len(self.words) < 2 or (len(self.words) == 2 and self.words[1].isdecimal()):
            return None
        for field, kind in EFFECTS.items():
            is_allowed = self.spends or field in Effects.__annotations__
            if is_allowed and fold(kind.verb) == fold(self.words[0]):
                return field
        return None

    def _read_after_verb(self, who: Participants, verb: str, field: str) -> None:
        """Consume the rest of the line as one name, unless it lists statuses to give."""
        if field == "statuses":
            return
        name = " ".join(self.words)
        if second := self._second_effect(field):
            raise Refusal(
                f"After '{verb}', the rest of the line is one name, but '{second}' looks like "
                f'another Effect. Give it on a line of its own, or put "{name}" in quotes.',
                "ambiguous",
            )
        if field == "reduce":
            name = self._with_tiers_to_buy(who, name)
        self._add(field, name)
        self.words.clear()

    def _with_tiers_to_buy(self, who: Participants, status: str) -> str:
        """Return a status to reduce. As with one to give, no number means all the Power."""
        pool = self.loader.state.for_effects(who.key)
        is_alone = self.request.keys().isdisjoint(EFFECTS) and len(self.request.get("on", ())) < 2
        if self.spends and pool and is_alone and not has_tier(status):
            return f"{status}-{pool['power']}"
        return status

    def _second_effect(self, field: str) -> str | None:
        """Return a word in a new name or text that may be a status or the verb of an Effect."""
        if field in _OF_HELD_NAMES:  # Such a name must fit a sheet anyway.
            return None
        for word in self.words[1:]:
            if has_tier(word):
                return word
        if not EFFECTS[field].event:  # A discovery or a feat is a sentence, with any verbs.
            verbs = {kind.verb for kind in EFFECTS.values()}
            for word in self.words[1:-1]:
                if fold(word) in verbs:
                    return word
        return None

    def _ask_who_spends(self, who: Participants, named: MistSheet) -> None:
        """Ask whether a hero who has Power, and is named first, gets the Effects or buys them."""
        pool = self.loader.state.for_effects(named.id)
        is_settled = (
            self.request.keys() & {"hero", "no_hero"} or self.loader.transaction.context.seat
        )
        if not pool or is_settled:
            return
        sides = [
            who.rules.side_of(*_sign_and_name(each)) for each in self.request.get("statuses", ())
        ]
        if named.id == who.key and False not in sides:
            return
        targets = [each.name for each in who.reach if each.id in pool["seats"].get("challenge", ())]
        has_power = f"{named.name} has Power to spend"
        if targets:
            has_power += f" on {in_words(targets)}"
        spender = who.hero_name or "The hero"
        question = Question(
            f"{has_power}. Does {named.name} get the Effect, or spend on it?",
            fields=["on"],
            typed=self.request["on"][-1],
            default=Meaning(f"{spender} spends, and {named.name} gets it", [named.handle]),
            others=[Meaning(f"{named.name} spends", [], hero=named.handle)],
        )
        self.loader.transaction.ask(question)

    def _read_status(self, who: Participants) -> str:
        length = self._status_length(who)
        word = " ".join(self.words[:length])
        del self.words[:length]
        if not self._is_status(who, word) and not (self.words and self.words[0].isdecimal()):
            name = split_sign(word)[1]
            if any(closeness_to(word, each.owner) >= WHOLE_WORDS for each in self._sheets(word)):
                told = f"'{word}' is a sheet, and that comes first in the line, with any others."
                raise Refusal(
                    f"{told} Sheets that get different Effects need a line each.", "unknown"
                )
            close = [each for each in near_misses(name, built_in()) if each != name]
            meant = f" Did you mean {listed(close, 'or')}?" if close else ""
            raise Refusal(
                f"Is '{name}' a status or a tag?{meant} A status takes a tier, as in {word}-2, "
                f"and a tag goes after --tag.",
                "ambiguous",
                [f"{word}-2", *close],
            )
        if has_tier(word) or before_max(word):
            return word
        if self.words and self.words[0].isdecimal():
            return f"{word}-{self.words.pop(0)}"
        if self.words and has_tier(self.words[0]) and not self._is_familiar(who, self.words[0]):
            return self._read_second_word(word)
        if self.spends:
            return f"{word}-{ALL_THAT_IS_LEFT}"
        return word

    def _is_familiar(self, who: Participants, status: str) -> bool:
        sign, name = _sign_and_name(status)
        return bool(sign) or self._is_known_status(who, name)

    def _read_second_word(self, first: str) -> str:
        """Consume the `thumb-1` of `sore thumb-1`, and ask whether the two words are one status."""
        second = self.words.pop(0)
        whole = f"{first} {second}"
        as_one = Meaning(f"One: '{whole}'", statuses=(*self.request.get("statuses", ()), whole))
        ask = partial(Question, fields=["statuses"], others=[as_one])
        text = f"Is '{whole}' one status, or two?"
        if not self.spends:  # Only `s` can give a status with no tier.
            text += f" If two, give '{first}' a tier."
            self.loader.transaction.ask(ask(text, typed=whole, default=None))
            return whole
        self._add("statuses", f"{first}-{ALL_THAT_IS_LEFT}")
        as_two = Meaning(f"Two: '{first}' and '{second}'", [second])
        self.loader.transaction.ask(ask(text, typed=second, default=as_two))
        return second

    def _status_length(self, who: Participants) -> int:
        """Return how many of the next words are the name of one status."""
        for length in (3, 2):
            name = " ".join(self.words[:length])
            if length <= len(self.words) and self._is_known_status(who, name):
                return length
        return 1

    def _is_status(self, who: Participants, word: str) -> bool:
        numbered = split_tier(word)[1] is not None and not any(
            closeness_to(word, each.owner) >= WHOLE_WORDS for each in self._sheets()
        )
        return numbered or bool(before_max(word)) or self._is_known_status(who, word)

    def _is_known_status(self, who: Participants, word: str) -> bool:
        """Return whether the word is a built-in status, or is held or feeds a limit in reach."""
        name = mention(word, who.reach).name
        return who.rules.is_status(name) or any(
            sheet.status(name) or any(limit.is_fed_by(name) for limit in sheet.limits)
            for sheet in who.reach
        )


class _ThreatReader(_Reader):
    """Reads the words of `t`."""

    def read(self) -> Request:
        """Read the foe, the Threat and the targeted hero, in that order. Each is optional."""
        if self.words and "challenge" not in self.request and not self.words[0].isdecimal():
            self._read_threatener()
        may_name_a_hero = len(self.words) > 1 or (self.words and "challenge" in self.request)
        if may_name_a_hero and "hero" not in self.request:
            self._read_threatened_hero()
        if self.words:
            self.request["foe"] = " ".join(self.words)
        return self.request

    def _read_threatener(self) -> None:
        """Consume the leading words if they name a sheet with Threats, and more words follow."""
        foes = [each for each in self._sheets(with_scene=True) if each.owner.threats]
        phrase = phrase_at(self.words, foes)
        if not phrase.found and len(self.words) > 1 and (stage := self.loader.stage):
            phrase = phrase_at(self.words, known_sheets([stage.scene]))
        if phrase.found and len(self.words) > phrase.length:
            self.request["challenge"] = self._handle_of(phrase)
            del self.words[: phrase.length]
        elif phrase.length > 1:
            self.words = [self._handle_of(phrase)]

    def _read_threatened_hero(self) -> None:
        """Consume the last word if it names a hero and is not part of a Threat's name."""
        last = self.words[-1]
        heroes = [each for each in self._sheets(last) if isinstance(each.owner, Hero)]
        foes: Sequence[MistSheet]
        if owner := self.request.get("challenge"):
            foes = [self.loader.called(owner, "challenge")]
        else:
            foes = self._who().reach
        text = " ".join(self.words)
        if any(fits(text, foe.threats, name_of) for foe in foes):
            return
        aim = phrase_at([last], heroes)
        if aim.found:
            self.request["hero"] = self._handle_of(aim)
            self.words.pop()


def _rivals(who: Participants, nearest: Sequence[Known], fitting: Sequence[Known]) -> list[Known]:
    """Return a rival's other names that fit as well as the only nearest one."""
    if len(nearest) != 1:
        return []
    chosen = nearest[0]
    opposed = [each for each in fitting if who.are_rivals(chosen.owner, each.owner, each.name)]
    others = [each for each in opposed if fold(each.name) != fold(chosen.name)]
    return [each for each in others if fold(each.name) not in each.owner.scratched]


def _names_held_by(sheets: Sequence[MistSheet]) -> list[str]:
    return [*map(held_name, tags_of(sheets)), *map(held_name, statuses_of(sheets))]


def _sign_and_name(status: str) -> tuple[str, str]:
    sign, rest = split_sign(status)
    return sign, before_max(rest) or split_tier(rest)[0]


def _name_with_kind(known: Known) -> str:
    if known.kind == "tag":
        return known.name
    return f"{known.name} (a {known.kind})"
