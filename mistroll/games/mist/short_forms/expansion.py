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
from mistroll.errors import FollowUp, Refusal, UsageError
from mistroll.games.mist.common.due import due_for
from mistroll.games.mist.common.loading import Loader
from mistroll.games.mist.common.participants import Participants, tags_of
from mistroll.games.mist.common.requests import Who
from mistroll.games.mist.sheets.kinds import Challenge, Hero, Scene
from mistroll.games.mist.sheets.mentions import SCENE, closeness_to, held_name, mention
from mistroll.games.mist.sheets.sheet import MistSheet
from mistroll.games.mist.sheets.statuses import ALL_THAT_IS_LEFT, before_max, built_in, has_tier
from mistroll.model.requests import Request
from mistroll.model.sheet import name_of
from mistroll.names import (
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
from mistroll.phrases import listed
from mistroll.storage.paths import real_path

Kind = Literal["sheet", "tag", "status", "might"]

# The most words that are read as one name. Without a bound, a long line takes quadratic time.
LONGEST_NAME = 30

# A number that is short enough to be a modifier or a Consequence's number, such as "12".
_NUMBER = r"[0-9]{1,9}"
# The field of a roll's request that takes each kind of name.
_FIELDS = {"tag": "tags", "status": "statuses", "might": "mights"}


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
    return _Reader(Loader(transaction), words, given).roll(reacts=False)


def read_reaction(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _Reader(Loader(transaction), words, given).roll(reacts=True)


def read_spend(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _Reader(Loader(transaction), words, given).effects(spends=True)


def read_suffer(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _Reader(Loader(transaction), words, given).effects(spends=False)


def read_threat(transaction: Transaction, words: Sequence[str], given: Request) -> Request:
    return _Reader(Loader(transaction), words, given).threat()


class _Reader:
    def __init__(self, loader: Loader, words: Sequence[str], given: Request) -> None:
        self.loader = loader
        self.request = deepcopy(given)
        self.words = [word for word in words if word.strip()]

    def roll(self, reacts: bool) -> Request:
        while self.words and (self._read_number(reacts) or self._read_sheet(self._who(), reacts)):
            continue
        who = self._who()
        among = known_in_reach(who)
        while self.words:
            if not self._read_number(reacts):
                self._read_invoked(who, among)
        if reacts and not self.request.keys() & {"take", "suffer", "suffer_tags", "scratch"}:
            self._take_only_due(who)
        return self.request

    def effects(self, spends: bool) -> Request:
        who = self._who()
        while self.words and not (self.words[0].isdecimal() or self._is_status(who, self.words[0])):
            phrase = phrase_at(self._name_words(), self._sheets(with_scene=True))
            if not phrase.found:
                break
            self._add("on", self._handle_of(phrase, groups=True))
            del self.words[: phrase.length]
        while self.words:
            if not spends and re.fullmatch(_NUMBER, self.words[0]):
                self._add("take", int(self.words.pop(0)))
            else:
                self._add("statuses", self._read_status(who, spends))
        return self.request

    def threat(self) -> Request:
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

    def _read_number(self, reacts: bool) -> bool:
        """Consume dice, a modifier, a Consequence's number or a tag like `+2 shield`, if next."""
        word = self.words[0]
        sign, digits = split_sign(word)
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
        elif reacts and re.fullmatch(_NUMBER, word):
            self._add("take", int(word))
        else:
            return False
        del self.words[0]
        return True

    def _read_sheet(self, who: Participants, reacts: bool) -> bool:
        """Consume the leading words if they name a sheet in the roll; return whether they did."""
        phrase = phrase_at(self._name_words(), [*self._sheets(), *known_in_reach(who)])
        if not reacts:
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
                self._hint_for(who, name)
                or f"{refusal} Sign a new tag, as in +{name}; a description follows ' : '.",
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
        if phrase.length > 1:
            name = found[0].name
        if said.in_scene:
            name = f"scene/{name}"
        elif said.sheet:
            name = f"{said.sheet.handle}/{name}"
        self._add(field, said.sign + name)

    def _hint_for(self, who: Participants, word: str) -> str:
        """Return a hint if a word that matches no tag looks like something else, or else ''."""
        if re.fullmatch(r",?\d,?", word):  # One die of a throw with a space in it, such as "4,".
            return f"'{word}' fits no tag. Dice are written with a comma and no space: 4,5."
        if word.endswith(":"):
            return f"'{word}' fits no tag. Put a space before the colon that starts a description."
        if is_notation(word):
            return f"'{word}' fits no tag. Any dice are rolled with 'mistroll roll'."
        if phrase_at([word], self._sheets(word)).found:
            return f"'{word}' is a sheet, and those come first in the line, before the tags."
        if who.hero and (tags := fits(word, tags_of(who.party), held_name)):
            tag = tags[0]
            owner = tags[0].sheet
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

    def _read_status(self, who: Participants, spends: bool) -> str:
        length = self._status_length(who)
        word = " ".join(self.words[:length])
        del self.words[:length]
        if not self._is_status(who, word) and not (self.words and self.words[0].isdecimal()):
            name = split_sign(word)[1]
            if any(closeness_to(word, each.owner) > 1 for each in self._sheets(word)):
                raise Refusal(f"'{word}' is a sheet, and that comes first in the line.", "unknown")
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
        if spends:
            return f"{word}-{ALL_THAT_IS_LEFT}"
        return word

    def _status_length(self, who: Participants) -> int:
        """Return how many of the next words are the name of one status."""
        for length in (3, 2):
            name = " ".join(self.words[:length])
            if length <= len(self.words) and self._is_known_status(who, name):
                return length
        return 1

    def _is_status(self, who: Participants, word: str) -> bool:
        numbered = split_tier(word)[1] is not None and not any(
            closeness_to(word, each.owner) > 1 for each in self._sheets()
        )
        return numbered or bool(before_max(word)) or self._is_known_status(who, word)

    def _is_known_status(self, who: Participants, word: str) -> bool:
        """Return whether the word is a built-in status, or is held or feeds a limit in reach."""
        name = mention(word, who.reach).name
        return who.rules.is_status(name) or any(
            sheet.status(name) or any(limit.is_fed_by(name) for limit in sheet.limits)
            for sheet in who.reach
        )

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

    def _set(self, field: str, value: object) -> None:
        if field in self.request:
            raise UsageError(f"--{field} is given twice, and takes one value. Drop one.")
        self.request[field] = value


def _name_with_kind(known: Known) -> str:
    if known.kind == "tag":
        return known.name
    return f"{known.name} (a {known.kind})"
