"""The sheet that an importer builds, which adjusts imported values to fit a sheet's limits."""

from collections import Counter
from collections.abc import Collection, Sequence

from mistroll.errors import Refusal
from mistroll.games.mist.importers.common.foreign import Foreign
from mistroll.games.mist.importers.common.leftovers import leftovers
from mistroll.games.mist.importers.common.markup import SINGLE_USE
from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.preparing import problems_in, with_braces
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS, PROMISE_TRACK, THEME_TRACK
from mistroll.games.mist.sheets.markup import MARKUP, read_mark
from mistroll.games.mist.sheets.sheet import MistSheet, bonds
from mistroll.model.shapes import TOP_TIER, Data, Records, stack
from mistroll.names import fold, split_sign, split_tier, tidy, words
from mistroll.phrases import MOST_LISTED, counted
from mistroll.yamledit.layout import signed
from mistroll.yamledit.text import SHEET_LIMIT

MOST_KEPT = 20_000


class TooLong(Refusal):
    """The notes and secrets alone exceed what a sheet may hold."""


def reward_full_track(theme: Data) -> None:
    """Turn a full Improve track, which a source leaves full until it is spent, into its reward."""
    if theme["improve"] == THEME_TRACK:
        theme["improvements"] += 1
        theme["improve"] = 0


class Imported:
    def __init__(self, model: type[MistSheet], name: str, description: str = "") -> None:
        self.model = model
        self.name = name or f"Unnamed {model.kind}"
        self.data: Data = model.shape.blank() | {"name": self.name, "description": description}
        # The other tool's ids, used to link a hero to a fellowship once the files have names.
        self.id = ""
        self.fellowship_id = ""
        self._remarks: list[str] = []
        self._kept: dict[str, list[str]] = {}
        self._checked: set[str] = set()
        self._told: set[str] = set()
        self._length = 0
        self._entries = 0
        self._scratched_bonds: set[tuple[str, str]] = set()
        self._copies: Counter[tuple[str, str]] = Counter()
        self._records: dict[tuple[str, str], Data] = {}

    @property
    def remarks(self) -> list[str]:
        """Messages about the values that were not imported unchanged."""
        kept = [f"{what.lower()} ({len(texts)})" for what, texts in self._kept.items()]
        if len(kept) > MOST_LISTED:
            kept[MOST_LISTED:] = [f"and {len(kept) - MOST_LISTED} more"]
        summary = []
        if kept:
            summary.append(f"kept only in its notes: {', '.join(kept)}.")
        if secrets := len(self.data["secrets"]):
            entries = counted(secrets, "entry", "entries")
            summary.append(f"kept from players, in its secrets: {entries}.")
        return self._remarks + summary

    def remark(self, sentence: str) -> None:
        self._remarks.append(sentence)

    def sweep(self, actor: Foreign) -> None:
        """Add every value that the importer did not take to the notes or the secrets."""
        for each in leftovers(actor):
            if each.secret:
                self.secret(each.what, each.whose, each.text)
            else:
                self.keep(each.what, each.whose, each.text)
        for secret in actor.reading.secrets:
            self.secret(secret)

    def problems_in(self, consequence: str) -> list[str]:
        """Return what is not understood in a Consequence, the first time that it is asked."""
        if consequence in self._checked:
            return []
        self._checked.add(consequence)
        problems = problems_in(consequence, Cast.named(self.name))
        self._told.update(map(_without_braces, problems))
        return problems

    def has_told(self, problem: str) -> bool:
        """Return whether `problems_in` has returned a problem, perhaps before braces were added."""
        return _without_braces(problem) in self._told

    def _consequence(self, text: str) -> str:
        for problem in self.problems_in(text):
            self.remark(problem)
        return with_braces(text, self.name, [each["name"] for each in self.data.get("limits", ())])

    def finished(self) -> Data:
        for holder in (self.data, *self.data.get("threats", ())):
            if "consequences" in holder:
                holder["consequences"] = list(map(self._consequence, holder["consequences"]))
        notes = []
        for what, texts in self._kept.items():
            notes += [f"{what}:", *(f"• {text}" for text in texts)]
        notes += [remark[0].upper() + remark[1:] for remark in self._remarks]
        scratched = list(self.data["scratched"])
        for companion, tag, name in bonds(self.data["relationships"]):
            if (companion, tag) in self._scratched_bonds:
                scratched.append(name)
        return self.data | {"notes": "\n".join(notes), "scratched": list(dict.fromkeys(scratched))}

    def keep(self, what: str, *pieces: str) -> None:
        """Add text that fits no other key of the sheet to the notes, under the heading `what`."""
        text = _with_colons(*pieces)
        self._count_text(text)
        if text:
            self._kept.setdefault(what, []).append(text)

    def secret(self, *pieces: str) -> None:
        text = _with_colons(*pieces)
        self._count_text(text)
        if text:
            self.data["secrets"].append(text)

    def tag(
        self, names: list[str], name: str, *, scratched: bool = False, active: bool = True
    ) -> None:
        if not active:
            self.keep("Tags not earned or not packed", name)
        elif name:
            names.append(name)
            if scratched:
                self.data["scratched"].append(name)

    def story(
        self, name: str, *, scratched: bool = False, sign: str = "", key: str = "story"
    ) -> None:
        if scratched:
            self.keep("Scratched story tags", name)
        elif name:
            if not sign and split_sign(name)[0]:
                sign = "+"  # Without this, the name's first character would be read as its sign.
            self.data[key].append(sign + name)

    def status(self, name: str, marks: Sequence[int], sign: str = "") -> None:
        typed = name
        name = split_sign(name)[1].lstrip("+-")
        bare_name, tier_in_name = split_tier(name)
        if marks and tier_in_name == max(marks):
            name = bare_name
        if not marks:
            self.keep("Statuses with no tier", name)
        elif not fold(name):
            self.keep("Statuses with no name", typed, ", ".join(map(str, marks)))
        else:
            if max(marks) > TOP_TIER:
                self.remark(f"the status '{name}' had tier {max(marks)}, and now has {TOP_TIER}.")
            track = self._find_or_add("statuses", name, {"name": name, "sign": sign, "marks": []})
            track["marks"] = stack(track["marks"], *(min(mark, TOP_TIER) for mark in marks))

    def marked(self, prose: str, known: Collection[str] = ()) -> None:
        """Add each tag, status and limit marked up in the prose, except the `known` names."""
        for found in MARKUP.finditer(prose):
            mark = read_mark(found)
            if not fold(mark.name) or fold(mark.name) in known:
                continue
            if mark.kind == "status":
                self.status(mark.name, [mark.tier] if mark.tier else [])
            elif mark.kind == "limit":
                name, tier = split_tier(mark.name)
                if tier is None or self.record("limits", name):
                    self.keep("Limits named among the tags", mark.name)
                else:
                    self.limit(name, tier)
            elif prose.startswith(SINGLE_USE, found.end()):
                self.story(mark.name, key="single_use")
            elif mark.kind == "weakness":
                self.tag(self.data["weaknesses"], mark.name)
            else:
                self.tag(self.data["tags"], mark.name)
        around_marks = MARKUP.sub("", prose.replace(SINGLE_USE, ""))
        if words(around_marks):
            self.keep("Words around its tags", prose)

    def theme(self, name: str, level: str, quest: str, type: str, **tracks: int | None) -> Data:
        might = self._might_level(level)
        theme = self._add("themes", name or "unnamed theme", might=might, quest=quest)
        theme["type"] = type or None
        for track, marks in tracks.items():
            theme[track] = self._clip_marks(marks, THEME_TRACK, f"'{name}' had", track)
        reward_full_track(theme)
        return theme

    def story_theme(self, name: str) -> Data:
        return self._add("story_themes", name or "unnamed story theme")

    def special(self, theme: Data, special: Foreign, *, active: bool) -> None:
        text = _with_colons(special.name(), special.text("description"))
        if not active:
            self.keep("Special improvements not taken", text)
        elif text:
            theme["specials"].append(text)

    def promise(self, marks: int | None) -> None:
        self.data["promise"] = self._clip_marks(marks, PROMISE_TRACK, "it had", "Promise")

    def quintessence(self, name: str, description: str) -> None:
        if text := _with_colons(name, description):
            self.data["quintessences"].append(text)

    def relationship(self, companion: str, name: str, *, scratched: bool) -> None:
        if name:
            companion = companion or name
            bond = self._find_or_add("relationships", companion, {"name": companion, "tags": []})
            bond["tags"].append(name)
            if scratched:
                self._scratched_bonds.add((bond["name"], name))
        else:
            self.keep("Companions with no tag", companion)

    def rating(self, rating: int | None, roles: list[str]) -> None:
        distinct: dict[str, str] = {}
        for role in roles:
            distinct.setdefault(fold(role), role)
        self.data |= {"rating": rating or None, "roles": list(distinct.values())}

    def add_on(self, system: Foreign, key: str) -> None:
        """Make the sheet a template whose rating is the signed amount at `key`."""
        self.data["template"] = True
        sign, digits = split_sign(system.label(key))
        if amount := signed((sign or "+") + digits, self.model.shape.fields["rating"]):
            self.data["rating"] = amount
            system.drop(key)

    def hide(self, name: str) -> None:
        if known_name := self.known_as(name):
            self.data["hidden"].append(known_name)

    def known_as(self, name: str) -> str:
        """Return the name on the sheet of what the tool calls `name`, which may include a tier."""
        _, unsigned = split_sign(name)
        bare_name, _ = split_tier(unsigned)
        status = self.record("statuses", bare_name)
        return status["name"] if status else name

    def tier_of(self, limit: Foreign, key: str, name: str, default: int | None) -> int | None:
        """Return the limit's tier, or the source format's `default` if the limit lacks `key`."""
        if limit.has(key):
            return limit.tier(key, f"the limit '{name}'")
        self.remark(f"the limit '{name}' gives no tier, which there means {default or 'immune'}.")
        return default

    def limit(self, name: str, tier: int | None, on_max: str = "", progress: bool = False) -> Data:
        """Add a limit and return its record. A tier of None or 0 means immune."""
        tier = self.capped(name, tier)
        return self._add("limits", name, tier=tier, on_max=on_max, progress=progress)

    def capped(self, limit: str, tier: int | None) -> int | None:
        if not tier:
            return None
        if tier > TOP_TIER:
            self.remark(f"the limit '{limit}' was {tier}, and is now {TOP_TIER}.")
        return min(tier, TOP_TIER)

    def progress(self, limit: Data, tier: int | None) -> None:
        """Record how full a limit is, as a status with the limit's name or else in the notes."""
        if not tier:
            return
        if limit["tier"] and not self.record("statuses", limit["name"]):
            sign = "" if limit["progress"] else "-"
            self.status(limit["name"], [tier], sign)
        else:
            self.keep("How full limits were", limit["name"], str(tier))

    def might(self, name: str, level: str, vulnerability: str = "") -> None:
        if name or level or vulnerability:
            name = name or level or "Might"
            self._add("mights", name, level=self._might_level(level), vulnerability=vulnerability)

    def threat(self, name: str, description: str, consequences: list[str]) -> None:
        if name or description:
            if description == name:
                description = ""
            name = name or tidy(description)
            self._add("threats", name, description=description, consequences=consequences)
        else:
            self.data["consequences"] += consequences

    def feature(self, name: str, description: str) -> None:
        if name or description:
            self._add("features", name or "Special feature", description=description)

    def record(self, key: str, name: str) -> Data | None:
        return self._records.get((key, fold(name)))

    def _clip_marks(self, marks: int | None, most: int, who_had: str, track: str) -> int:
        if marks and marks > most:
            self.remark(f"{who_had} {counted(marks, 'mark')} of {track}, and now has {most}.")
        return min(marks or 0, most)

    def _count_text(self, text: str) -> None:
        """Count the text against the limits on notes and secrets."""
        if text:
            self._length += len(text)
            self._entries += 1
        if self._entries > MOST_KEPT:
            raise TooLong(f"it has over {MOST_KEPT:,} values that fit no key of a sheet. Trim it.")
        if self._length > SHEET_LIMIT:
            raise TooLong("it has more text than a sheet may (1 MB). Shorten it.")

    def _add(self, key: str, name: str, **fields: object) -> Data:
        """Add and return a record under `key`, numbering a repeated name if names must differ."""
        shape = self.model.shape.fields[key]
        assert isinstance(shape, Records)
        self._copies[key, fold(name)] += 1
        copy = self._copies[key, fold(name)]
        if copy > 1 and not shape.repeats:
            name = f"{name} ({copy})"
        record = shape.record.blank() | fields | {"name": name}
        self.data[key].append(record)
        self._records.setdefault((key, fold(name)), record)
        return record

    def _find_or_add(self, key: str, name: str, new: Data) -> Data:
        if (key, fold(name)) not in self._records:
            self._records[key, fold(name)] = new
            self.data[key].append(new)
        return self._records[key, fold(name)]

    def _might_level(self, typed: str) -> str | None:
        level = typed.lower().removeprefix("litm-")
        if level in MIGHT_LEVELS:
            return level
        self.keep("Other levels of Might", typed)
        return None


def _without_braces(text: str) -> str:
    return text.replace("{", "").replace("}", "")


def _with_colons(*pieces: str) -> str:
    return ": ".join(piece for piece in map(tidy, pieces) if piece)
