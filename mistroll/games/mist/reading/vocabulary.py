"""Loads the word lists of `words.txt`, with every form of their verbs."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from mistroll.games.mist.sheets.statuses import inflections

# A verb's form: take, takes, taking, or took and taken. A phrase that is no verb is in base form.
Form = Literal["base", "third", "ing", "past"]

# The lists of the verbs that make rules text, and of those that take something away.
RULE_VERBS = ("give", "create", "get", "lose", "remove", "heal", "lower", "raise", "scratch")
TAKING_AWAY = ("lose", "remove", "heal", "lower", "scratch", "spoil")

_FORMS_OF_BE: dict[str, Form] = {
    "be": "base",
    "are": "base",
    "is": "third",
    "being": "ing",
    "was": "past",
    "were": "past",
    "been": "past",
}
_THIRD_FORMS = {"have": "has", "go": "goes"}


class Phrase(NamedTuple):
    words: tuple[str, ...]
    form: Form


def phrase_at(name: str, words: Sequence[str], at: int) -> Phrase | None:
    """Return the longest phrase of a list that starts at a place among folded words."""
    if at >= len(words):
        return None
    for phrase in _by_first_word(name).get(words[at], ()):
        if tuple(words[at : at + len(phrase.words)]) == phrase.words:
            return phrase
    return None


def is_listed(word: str, *names: str) -> bool:
    """Return whether a folded word is a whole phrase of any of the lists."""
    return not _lists_with(word).isdisjoint(names)


def lists_starting_with(word: str) -> frozenset[str]:
    """Return the names of the lists in which a phrase starts with a folded word."""
    return _index().get(word, frozenset())


@lru_cache(maxsize=4096)
def _lists_with(word: str) -> frozenset[str]:
    return frozenset(name for name in lists_starting_with(word) if phrase_at(name, [word], 0))


@cache
def _index() -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = {}
    for name in _lists():
        for word in _by_first_word(name):
            index[word] = index.get(word, frozenset()) | {name}
    return index


@cache
def _by_first_word(name: str) -> dict[str, list[Phrase]]:
    phrases: list[Phrase] = []
    for text in _lists()[name]:
        first, *rest = text.split()
        forms: dict[str, Form] = {first: "base"}
        if name.startswith("to "):
            forms = dict(_forms_of(first))
        phrases += [Phrase((word, *rest), form) for word, form in forms.items()]
    found: dict[str, list[Phrase]] = {}
    for phrase in sorted(phrases, key=lambda each: -len(each.words)):
        found.setdefault(phrase.words[0], []).append(phrase)
    return found


def _forms_of(verb: str) -> Iterator[tuple[str, Form]]:
    if verb == "be":
        yield from _FORMS_OF_BE.items()
        return
    third, *others = inflections(verb)
    yield _THIRD_FORMS.get(verb, third), "third"
    for word in others:
        yield word, "ing" if word.endswith("ing") else "past"
    for base, *past_forms in map(str.split, _lists()["irregular"]):
        if base == verb:
            for word in past_forms:
                yield word, "past"
    yield verb, "base"


@cache
def _lists() -> dict[str, list[str]]:
    text = Path(__file__).with_name("words.txt").read_text("utf-8")
    lists = {}
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line and not line.startswith("#"):
            name, _, phrases = line.partition(": ")
            lists[name] = phrases.split(", ")
    return lists
