"""A sheet as an importer builds it up. It keeps what is put in within what a sheet allows."""

from collections import Counter
from collections.abc import Sequence

from mistroll.games.mist.keys import MIGHT_LEVELS, THEME_TRACK
from mistroll.games.mist.markup import marked_in
from mistroll.games.mist.sheet import MistSheet, bonds
from mistroll.model.shapes import TOP_TIER, Data, Records, stack
from mistroll.names import counted, fold, split_sign, split_tier, tidy


class Imported:
    def __init__(self, model: type[MistSheet], name: str, description: str = "") -> None:
        self.model, self.name = model, name or f"Unnamed {model.kind}"
        self.data: Data = model.shape.blank() | {"name": self.name, "description": description}
        self._remarks: list[str] = []
        self._kept: dict[str, list[str]] = {}
        self._scratched_bonds: set[tuple[str, str]] = set()
        self._copies: Counter[tuple[str, str]] = Counter()
        self._records: dict[tuple[str, str], Data] = {}

    @property
    def remarks(self) -> list[str]:
        """What was not carried over as it was."""
        kept = [f"{what.lower()} ({len(texts)})" for what, texts in self._kept.items()]
        return self._remarks + ([f"kept only in its notes: {', '.join(kept)}."] if kept else [])

    def finished(self) -> Data:
        notes = [
            line
            for what, texts in self._kept.items()
            for line in (f"{what}:", *(f"• {t}" for t in texts))
        ]
        notes += [remark[0].upper() + remark[1:] for remark in self._remarks]
        scratched = self.data["scratched"] + [
            name
            for other, tag, name in bonds(self.data["relationships"])
            if (other, tag) in self._scratched_bonds
        ]
        return self.data | {"notes": "\n".join(notes), "scratched": list(dict.fromkeys(scratched))}

    def keep(self, what: str, *pieces: str) -> None:
        """For what has no place on a sheet but in its notes."""
        if text := ": ".join(filter(None, map(tidy, pieces))):
            self._kept.setdefault(what, []).append(text)

    def tag(
        self, names: list[str], name: str, scratched: bool = False, active: bool = True
    ) -> None:
        if not active:
            self.keep("Tags not earned or not packed", name)
        elif name:
            names.append(name)
            self.data["scratched"] += [name] if scratched else []

    def story(self, name: str, scratched: bool = False, sign: str = "", key: str = "story") -> None:
        if scratched:
            self.keep("Scratched story tags", name)
        elif name:
            self.data[key].append((sign or "+" * bool(split_sign(name)[0])) + name)

    def status(self, name: str, marks: Sequence[int], sign: str = "") -> None:
        name = split_sign(name)[1].lstrip("+-")
        if marks and split_tier(name)[1] == max(marks):
            name = split_tier(name)[0]
        if not marks:
            self.keep("Statuses with no tier", name)
        elif fold(name):
            if max(marks) > TOP_TIER:
                self._remarks.append(
                    f"the status '{name}' had tier {max(marks)}, and now has {TOP_TIER}."
                )
            track = self._record("statuses", name, {"name": name, "sign": sign, "marks": []})
            track["marks"] = stack(track["marks"], *(min(mark, TOP_TIER) for mark in marks))

    def marked(self, prose: str) -> None:
        """Takes each tag, weakness and status that the prose marks."""
        for each in marked_in(prose):
            if each.kind == "status":
                self.status(each.name, [each.tier] if each.tier else [])
            elif each.kind == "limit":
                self.keep("Limits named among the tags", each.name)
            else:
                self.tag(self.data["weaknesses" if each.kind == "weakness" else "tags"], each.name)

    def theme(self, name: str, level: str, quest: str, **tracks: int | None) -> Data:
        theme = self._add("themes", name or "unnamed theme", might=self._level(level), quest=quest)
        for track, marks in tracks.items():
            theme[track] = max(0, min(marks or 0, THEME_TRACK))
            if theme[track] < (marks or 0):
                self._remarks.append(
                    f"'{name}' had {counted(marks or 0, 'mark')} of {track}, and now has 3."
                )
        return theme

    def relationship(self, companion: str, name: str, scratched: bool) -> None:
        if name:
            bond = self._record(
                "relationships", companion or name, {"name": companion or name, "tags": []}
            )
            bond["tags"].append(name)
            if scratched:
                self._scratched_bonds.add((bond["name"], name))

    def rating(self, rating: int | None, roles: list[str]) -> None:
        self.data |= {"rating": rating if rating and rating > 0 else None, "roles": roles}

    def limit(self, name: str, tier: int | None, on_max: str = "", progress: bool = False) -> None:
        """A tier of None, or of 0 or less, is immune."""
        if not name:
            return
        if tier and tier > TOP_TIER:
            self._remarks.append(f"the limit '{name}' was {tier}, and is now {TOP_TIER}.")
        tier = min(tier, TOP_TIER) if tier and tier > 0 else None
        self._add("limits", name, tier=tier, on_max=on_max, progress=progress)

    def might(self, name: str, level: str, vulnerability: str = "") -> None:
        if name or level:
            self._add(
                "mights", name or level, level=self._level(level), vulnerability=vulnerability
            )

    def threat(self, name: str, description: str, consequences: list[str]) -> None:
        if name or description:
            description = "" if description == name else description
            self._add(
                "threats",
                name or tidy(description),
                description=description,
                consequences=consequences,
            )
        else:
            self.data["consequences"] += consequences

    def feature(self, name: str, description: str) -> None:
        if name or description:
            self._add("features", name or "Special feature", description=description)

    def _add(self, key: str, name: str, **fields: object) -> Data:
        """A second record of one name gets a number, where names must differ."""
        shape = self.model.shape.fields[key]
        assert isinstance(shape, Records)
        self._copies[key, fold(name)] += 1
        copy = self._copies[key, fold(name)]
        name = name if copy == 1 or shape.repeats else f"{name} ({copy})"
        record = shape.record.blank() | fields | {"name": name}
        self.data[key].append(record)
        return record

    def _record(self, key: str, name: str, new: Data) -> Data:
        if (key, fold(name)) not in self._records:
            self._records[key, fold(name)] = new
            self.data[key].append(new)
        return self._records[key, fold(name)]

    def _level(self, typed: str) -> str | None:
        level = typed.lower().removeprefix("litm-")
        if level not in MIGHT_LEVELS:
            self.keep("Other levels of Might", level)
        return level if level in MIGHT_LEVELS else None
