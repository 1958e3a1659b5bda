"""The kinds of sheet: heroes, challenges, fellowships, scenes and journeys."""

from collections.abc import Iterator

from mistroll.games.mist.sheets import keys
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.shapes import Data, signed_numbers
from mistroll.model.sheet import Entry, sheet_shape
from mistroll.model.story import HeroNow
from mistroll.names import split_marker, split_sign
from mistroll.phrases import in_words
from mistroll.quoting import posix_word

_GOOD_BY_SIGN = {"+": True, "-": False, "": None}
_KEPT_BY_PLAY = {
    "story": "Play keeps these up to date. A + or - says good or bad: [+lucky-2, -soaked-3].",
    "statuses": "",
    "scratched": "",
}


class Hero(MistSheet):
    kind = "hero"
    shape = sheet_shape(keys.SHARED | keys.OF_A_HERO)
    comments = {
        "themes": "A theme's name is a power tag too. Its weaknesses mark Improve.\n"
        "- name: ferry keeper\n"
        "  might: origin\n"
        "  tags: [reads the river, long pole]\n"
        "  weaknesses: [cannot swim]\n"
        "  quest: Nobody drowns on my crossing.",
        "tags": "Power tags and weaknesses outside any theme.",
        "weaknesses": "",
        "backpack": "What the hero carries.",
        **_KEPT_BY_PLAY,
    }

    @property
    def is_surely_a_hero(self) -> bool:
        """Whether the sheet has a `kind`, or else any of the keys that only heroes use."""
        own_keys = ("kind", "themes", "backpack", "relationships", *keys.OF_A_HERO)
        return any(self.data[key] for key in own_keys)

    @property
    def limit(self) -> int:
        return int(self.data["limit"] or self.rules.hero_limit)

    def summary(self) -> Data:
        return super().summary() | {"limit": self.limit}

    def for_recap(self) -> HeroNow:
        return {
            "name": self.name,
            "statuses": [f"{status.name}-{status.tier}" for status in self.statuses],
            "tags": [tag.name for tag in self.tags if tag.kind == "story"],
            "scratched": [tag.name for tag in self.tags if tag.scratched],
            "overcome": self.overcome,
        }

    @property
    def worst(self) -> int:
        return max((status.tier for status in self.statuses if status.good is False), default=0)

    @property
    def overcome(self) -> bool:
        return self.worst >= self.limit


class Challenge(MistSheet):
    kind = "challenge"
    shape = sheet_shape(keys.SHARED | keys.OF_A_CHALLENGE)
    telltale_keys = ("limits", "threats")
    presumed_good = True
    kept_back = ("weaknesses", "limits", "threats", "consequences", "features", "hidden")
    comments = {
        "rating": "How hard it is, from 1 to 5.",
        "tags": "Its tags hinder the heroes, and its weaknesses help them.",
        "weaknesses": "",
        "limits": "It is overcome when the statuses that feed one limit reach its tier.\n"
        "harm: {tier: 4, by: [scorched]}\n"
        "charm: immune",
        "threats": "In Consequences, braces mark a {tag} or a {status-2}.\n"
        "- name: Rear up\n"
        '  consequences: ["A heavy paw comes down ({wounded-3})"]',
        **_KEPT_BY_PLAY,
    }

    def profile(self) -> tuple[int | None, list[str], Data]:
        limits = {limit.name: limit.summary() for limit in self.limits}
        return self.data["rating"], self.data["roles"], limits

    def copy_warnings(self) -> list[str]:
        if signed_numbers(self.data):
            return [f"{self.name} is an add-on. To apply it, give it to 'new' as a second --from."]
        bad = [f"{status.name}-{status.tier}" for status in self.statuses if not status.good]
        if self.template or not bad:
            return []
        way_out = f"For a fresh one, first use 'mistroll mark {posix_word(self.handle)} --reset'."
        return [f"{self.name} has {in_words(bad)}, and so does its copy. {way_out}"]

    def for_players(self) -> Data:
        """Return the players' summary, also hiding theme weaknesses and Might vulnerabilities."""
        shown = _only_strengths(self.data)
        shown["mights"] = [might | {"vulnerability": None} for might in self.data["mights"]]
        shown["backpack"] = [str(item) for item in self.data["backpack"]]
        for key in ("themes", "story_themes"):
            shown[key] = [theme | _only_strengths(theme) for theme in self.data[key]]
        return MistSheet.for_players(self.changed_in((), shown))


class Fellowship(MistSheet):
    kind = "fellowship"
    flag = "--with"
    shape = sheet_shape(keys.SHARED)
    power_kind = "fellowship"
    advice = "A hero joins it with 'mistroll mark HERO --set fellowship=NAME'."
    comments = {
        "themes": "As on a hero's sheet. A weakness in a theme marks Improve.",
        "tags": "Any hero may invoke these, and each is used up until it is recovered.",
        "weaknesses": "",
        **_KEPT_BY_PLAY,
    }


class Scene(MistSheet):
    kind = "scene"
    flag = "--on"
    shape = sheet_shape(keys.OF_A_SCENE)
    power_kind = "scene"
    kept_back = ("threats", "consequences", "features", "hidden")
    comments = {
        "heroes": "Who is in it, by the names of their sheets. A template comes as a copy.",
        "challenges": "",
        "tags": "A + helps the heroes and a - hinders them: [-dark, +flour sacks, rotten floor].",
        "statuses": "",
        "limits": "A clock fills as the status of its name grows.\n"
        "fire: {tier: 4, progress: true, on_max: The roof comes down.}",
        "threats": "The place's own, which the next action meets.\n"
        "- name: The floor sags\n"
        '  consequences: ["A leg goes through ({stuck-2})"]',
    }

    def _powers_and_weaknesses(self, holder: Data, at: Entry, theme: str | None) -> Iterator[Tag]:
        for tag in super()._powers_and_weaknesses(holder, at, theme):
            if tag.key == ("tags",):
                sign, name = split_sign(tag.written)
                yield tag._replace(kind="scene", name=name or sign, good=_GOOD_BY_SIGN[sign])
            else:
                yield tag


class Journey(Scene):
    """A scene whose Threats are its vignettes."""

    kind = "journey"


def _only_strengths(holder: Data) -> Data:
    """Return the `tags` and `weaknesses` of a sheet or a theme, with every weakness left out."""
    tags = [name for name in holder["tags"] if split_marker(name)[0] != "-"]
    return {"tags": tags, "weaknesses": []}
