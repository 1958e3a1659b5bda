"""Step 3, second half: writes the lines of a block to a sheet."""

import re
from typing import NamedTuple

from mistroll.games.mist.importers.common.imported import Imported, reward_full_track
from mistroll.games.mist.importers.notes.blocks import Block, block_name
from mistroll.games.mist.importers.notes.labels import TAG_LISTS
from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.threats import split_name
from mistroll.games.mist.importers.notes.titles import (
    might_and_type,
    read_title,
    roles_in,
    take_rating,
)
from mistroll.games.mist.importers.notes.values import (
    ADDRESS,
    MIGHT_LEVEL,
    PUNCTUATION,
    TIER,
    has_rules_text,
    in_title_case,
    is_list,
    read_counted,
    read_items,
    read_limits,
    read_mights,
    read_tags,
    with_emphasis,
    without_links,
)
from mistroll.games.mist.sheets.keys import JOURNEY_TYPES, THEME_TRACK, might_of
from mistroll.games.mist.sheets.kinds import Challenge, Hero, Journey, Scene
from mistroll.model.shapes import Data
from mistroll.names import fold, tidy, words

MOST_COPIES = 20
LONGEST_JOINED = 2000  # A longer text takes no more lines, so that time stays linear.

_MODELS = {"challenge": Challenge, "scene": Scene, "journey": Journey, "hero": Hero}
# This matches the ` and ` of `two Goats and a Harpy`.
_AND_ANOTHER = re.compile(r",? (?:and|plus|[&+]) (?=[A-Z\d]|(?:an?|the|two|three|four) )")
_SECTION_WORD = re.compile(r"(?i)\b(?:tags|limits|threats)\b")


class Doubt(NamedTuple):
    number: int
    message: str


def write_sheet(block: Block, file_title: str) -> tuple[Imported, list[Doubt]]:
    """Return the sheet of a block. `file_title` is the name of a block that has none."""
    writer_class = _HeroWriter if block.kind == "hero" else _ChallengeWriter
    writer = writer_class(Imported(_MODELS[block.kind], block_name(block, file_title)))
    writer.write(block)
    writer.sheet.data["description"] = "".join(writer.description).strip()
    if not block_name(block):
        writer.doubt(
            block.all_lines[0], f"this block has no name, and is called '{writer.sheet.name}'."
        )
    return writer.sheet, writer.doubts


class _Writer:
    """Writes what any kind of sheet can have."""

    def __init__(self, sheet: Imported) -> None:
        self.sheet = sheet
        self.doubts: list[Doubt] = []
        self.description: list[str] = []

    def write(self, block: Block) -> None:
        if block.name:
            self.write_title(block.name)
            self.keep_addresses(block.name)
            if block.name.doubt:
                self.doubt(block.name, block.name.doubt)
        self.write_lines(block.lines)

    def write_lines(self, lines: list[Line]) -> None:
        for line in lines:
            if line.doubt:
                self.doubt(line, line.doubt)
            if line.text:
                self.write_line(line)
            if line.role is Role.LIST:
                self.keep_addresses(line)

    def keep_addresses(self, line: Line) -> None:
        for address in ADDRESS.findall(line.text):
            self.sheet.keep("Links", address)

    def write_title(self, line: Line) -> None:
        for part in read_title(line.text).rest:
            self.describe(line.followed_by(part))

    def write_line(self, line: Line) -> None:
        if line.key == "name":
            self.write_title(line)
        elif line.key == "description":
            self.describe(line)
        elif line.key == "secrets":
            self.sheet.secret(line.text)
        elif line.key == "notes":
            self.sheet.keep("Other text", line.written)
            if line.role is Role.PROSE and line.marker and has_rules_text(line):
                self.doubt(line, "this has rules text, but is only in the notes.")
        elif line.key in TAG_LISTS:
            self.write_tags(line, self.sheet.data)
        else:
            self.keep_unread(line, line.written)

    def describe(self, line: Line) -> None:
        if not words(line.text):
            return
        joint = "\n" if line.starts_paragraph or line.marker else " "
        self.description += [joint, tidy(line.text.removeprefix(":"))]
        if _SECTION_WORD.search(line.text) or has_rules_text(line):
            self.doubt(line, "this is taken as description. Tags and Threats need a label.")

    def write_tags(self, line: Line, holder: Data) -> None:
        """Write a list's tags to the sheet or the theme that holds them, and its statuses."""
        tags, unread = read_tags(line.text)
        is_a_place = issubclass(self.sheet.model, Scene)
        for tag in tags:
            self.sheet.keep("About its tags", tag.remark)
            sign = "-" if line.key == "weaknesses" else tag.sign
            if tag.tier is not None:
                self.sheet.status(tag.name, [tag.tier] if tag.tier else [], sign)
                if tag.is_unsure and line.key != "statuses":
                    self.doubt(line, f"'{tag.name} {tag.tier}' is taken as a status.")
            elif line.key == "statuses" and line.spelling.lower() == "status":
                self.keep_unread(line, tag.name, "a status, such as 'wary-2'")
            elif line.key == "story tags" and self.sheet.model is Hero:
                self.sheet.story(tag.name, sign=sign)
            elif is_a_place and line.key != "weaknesses":
                self.sheet.tag(holder["tags"], sign + tag.name)
            elif fold(tag.name) != fold(holder["name"]) or holder is self.sheet.data:
                self.sheet.tag(holder["weaknesses" if sign == "-" else "tags"], tag.name)
        for item in unread:
            self.keep_unread(line, item, "a tag")

    def keep_unread(self, line: Line, text: str, expected: str = "") -> None:
        if words(text):
            self.sheet.keep("Other text", text)
            problem = f"is not read as {expected}" if expected else "is not understood"
            self.doubt(line, f"'{tidy(text)[:40]}' {problem}, and is in the notes.")

    def doubt(self, line: Line, message: str) -> None:
        self.doubts.append(Doubt(line.number, message))


class _ChallengeWriter(_Writer):
    """Writes a challenge, a scene or a journey, which have the same keys apart from the foes."""

    def __init__(self, sheet: Imported) -> None:
        super().__init__(sheet)
        self.threat_lines: list[Line] = []

    def write(self, block: Block) -> None:
        super().write(block)
        data = self.sheet.data
        if block.kind == "scene" and not data["challenges"]:
            for foe in dict.fromkeys(block.beneath()):
                if foe.kind == "challenge" and foe.name:
                    data["challenges"] += [block_name(foe)] * _count_in(foe.name.text)
        if block.kind == "challenge" and not (data["threats"] or data["consequences"]):
            for line in block.lines:
                is_free_text = line.key in ("features", "notes") and line.role is Role.PROSE
                if is_free_text and has_rules_text(line):
                    self.doubt(line, f"this has rules text, but '{self.sheet.name}' has no Threat.")
        for line, threat in zip(self.threat_lines, data["threats"], strict=True):
            if not (threat["consequences"] or data["consequences"]):
                self.doubt(line, f"'{threat['name'][:40]}' is a Threat with no Consequence.")
            elif TIER.search(f"{threat['name']} {threat['description']}"):
                self.doubt(line, "this is taken as a Threat, so its status is not applied.")

    def write_title(self, line: Line) -> None:
        self.sheet.data["rating"] = self.sheet.data["rating"] or read_title(line.text).rating
        super().write_title(line)

    def write_line(self, line: Line) -> None:
        if line.role is Role.THREAT:
            self.write_threat(line)
        elif line.role is Role.CONSEQUENCE:
            self.write_consequence(line)
        elif line.key == "threats" and self.threat_lines:
            threat = self.sheet.data["threats"][-1]
            threat["description"] = f"{threat['description']} {tidy(line.text)}".lstrip()
        elif line.key in ("limits", "clocks"):
            self.write_limits(line)
        elif line.key == "immune":
            for name in read_items(line.text.replace(" and ", ", ")):
                self.sheet.limit(in_title_case(name), None)
        elif line.key == "rating":
            self.write_rating(line)
        elif line.key == "roles":
            self.write_roles(line)
        elif line.key == "type":
            self.write_type(line)
        elif line.key == "might":
            for might in read_mights(line.text):
                self.sheet.might(*might)
        elif line.key == "features":
            self.write_feature(line)
        elif line.key == "benefits":
            self.sheet.feature("Benefits", tidy(line.text))
        elif line.key == "challenges" and "challenges" in self.sheet.data:
            self.write_foes(line)
        elif line.key == "heroes":
            names = read_items(re.sub(" and | & ", ", ", without_links(line.text)))
            self.sheet.data.setdefault("heroes", []).extend(names)
        else:
            super().write_line(line)

    def describe(self, line: Line) -> None:
        """Write a line of the description, which may really be the roles or end with the rating."""
        may_give_a_rating = line.text.count(" ") < 10 and "rating" in line.text.lower()
        if may_give_a_rating and not self.sheet.data["rating"]:
            self.sheet.data["rating"], text = take_rating(line.text)
            line = line.followed_by(text)
        if roles := roles_in(line.text):
            self.sheet.data["roles"] += map(in_title_case, roles)
        elif self.sheet.model is Journey and line.text.lower() in JOURNEY_TYPES:
            self.write_type(line)
        else:
            super().describe(line)

    def write_rating(self, line: Line) -> None:
        rating, rest = take_rating(re.sub(r"^(\d\d?)(?: stars?\b)?", r"CR \1", line.text))
        rest = rest.strip(PUNCTUATION + "()[]")
        if rating is None or self.sheet.data["rating"] not in (None, rating):
            self.keep_unread(line, line.written, "its rating")
            return
        self.sheet.data["rating"] = rating
        limits, after_limits = read_limits(rest)
        if len(limits) > 1 and not after_limits:
            self.write_limits(line.followed_by(rest))
        elif not re.fullmatch(r"[\d/]*", rest):
            self.describe(line.followed_by(rest))

    def write_roles(self, line: Line) -> None:
        for item in read_items(line.text.replace(" and ", ", ")):
            if item.count(" ") > 2 or ":" in item:
                self.sheet.keep("Other text", item)
            else:
                self.sheet.data["roles"].append(in_title_case(item))

    def write_type(self, line: Line) -> None:
        types = [word for word in words(line.text) if word in JOURNEY_TYPES]
        self.sheet.data["roles"] += types or map(in_title_case, roles_in(line.text))
        if set(words(line.text)) - {"journey", "scene", *types} and not roles_in(line.text):
            self.sheet.keep("Other text", line.written)

    def write_limits(self, line: Line) -> None:
        limits, rest = read_limits(line.text)
        for limit in limits:
            is_clock = limit.is_clock or (line.key == "clocks" and limit.tier is not None)
            self.sheet.limit(limit.name, limit.tier, limit.outcome, progress=is_clock)
            if limit.remark:
                self.sheet.keep("About its limits", limit.name, limit.remark)
            if limit.outcome and limit.tier and not is_clock:
                self.doubt(line, f"'{limit.name}' overcomes it. For a clock, add '(progress)'.")
        if fold(rest) != "none":
            self.keep_unread(line, rest, "a limit, such as 'Harm 3'")

    def write_threat(self, line: Line) -> None:
        name, description = split_name(line)
        if not name and (found := re.fullmatch(r"([^()]{1,60}) \((.*)\)", description)):
            name, description = found.groups()
        if not name:
            name = in_title_case(description).rstrip(".")
            description = ""
        self.sheet.threat(name or line.text, description, [])
        self.threat_lines.append(line)

    def write_consequence(self, line: Line) -> None:
        text = with_emphasis(line)
        for problem in self.sheet.problems_in(text):
            self.doubt(line, problem)
        holder = self.sheet.data
        if line.key == "threats" and self.threat_lines:
            holder = holder["threats"][-1]
        holder["consequences"].append(text)

    def write_feature(self, line: Line) -> None:
        name, description = split_name(line)
        features = self.sheet.data["features"]
        goes_on = not (line.marker or line.label or line.starts_paragraph)
        above = features[-1]["description"] if features else None
        if not name and (above == "" or (above and goes_on and len(above) < LONGEST_JOINED)):
            features[-1]["description"] = tidy(f"{features[-1]['description']} {description}")
        elif name or description.endswith(".") or description.count(" ") > 4:
            self.sheet.feature(name, description)
        else:
            self.sheet.feature(description, "")

    def write_foes(self, line: Line) -> None:
        text = without_links(line.text)
        items = [text.strip(" .")]
        if line.label or not line.marker:
            items = read_items(_AND_ANOTHER.sub(", ", text))
        for item in items:
            name, count, remark = read_counted(item)
            if name.count(" ") > 6 or not 0 < count <= MOST_COPIES:
                self.keep_unread(line, item, "a challenge's name")
                continue
            self.sheet.data["challenges"] += [name] * max(count, _count_in(remark))
            self.sheet.keep("About its challenges", item if remark else "")


def _count_in(title: str) -> int:
    """Return the 2 of `Guard (x2)`, or else 1."""
    found = re.search(r"(?i)(?<!\w)[x×] ?([1-9])\b|\b([1-9]) ?[x×](?!\w)", title)
    return int(found[1] or found[2]) if found else 1


class _HeroWriter(_Writer):
    def __init__(self, sheet: Imported) -> None:
        super().__init__(sheet)
        self.theme: Data | None = None

    def write(self, block: Block) -> None:
        super().write(block)
        for theme in block.themes:
            self.start_theme(theme)
            self.write_lines([line for line in theme.lines if line.key != "name"])
            assert self.theme
            if not (self.theme["tags"] and self.theme["weaknesses"]):
                lacks = "weakness" if self.theme["tags"] else "power tags"
                self.doubt(theme.all_lines[0], f"the theme '{self.theme['name']}' has no {lacks}.")
        if not block.themes:
            self.doubt(
                block.all_lines[0], f"'{self.sheet.name}' is taken as a hero with no themes."
            )

    def start_theme(self, block: Block) -> None:
        """Add a theme, whose title may also give its Might, its type and its tags."""
        first = block.all_lines[0]
        parts = []
        for line in block.all_lines:
            if line.role is Role.NAME:
                title = read_title(line.text)
                parts += [part for part in (title.name, *title.rest) if words(part)]
        parts = [part for part in parts if not re.fullmatch(r"(?i)theme ?\w{0,5}", part)]
        names = [part for part in parts if not might_and_type(part)] or parts[:1]
        name = names[0] if names else ""
        others = names[1:]
        if "tags" not in block.keys and not others and "," in name:
            name, _, tags = name.partition(",")
            others = [tags]
        if not name:
            name = self.first_tag(block)
            self.doubt(first, f"this theme has no title, and is called '{name}'.")
        self.theme = self.sheet.theme(in_title_case(name), "", "", "")
        for part in parts:
            if part not in names:
                self.write_type(first.followed_by(part))
        for part in others:
            line = first.followed_by(part)
            line.key = "tags"
            if "tags" not in block.keys and is_list(part):
                self.write_tags(line, self.theme)
            else:
                self.sheet.keep("About its themes", name, part)

    def first_tag(self, block: Block) -> str:
        lists = (read_tags(line.text)[0] for line in block.lines if line.key == "tags")
        return next((tags[0].name for tags in lists if tags), "")

    def write_line(self, line: Line) -> None:
        theme = self.theme
        if line.key == "backpack":
            self.write_backpack(line)
        elif line.key == "relationships":
            self.write_relationships(line)
        elif theme is None:
            if line.key == "type":
                self.sheet.keep("Other text", line.written)
            else:
                super().write_line(line)
        elif line.key in ("tags", "weaknesses"):
            self.write_tags(line, theme)
        elif line.key == "quest" and len(theme["quest"]) < LONGEST_JOINED:
            quest = line.text.strip('"“”')
            theme["quest"] = tidy(f"{theme['quest']} {quest}")
        elif line.key in ("might", "type"):
            self.write_type(line)
        elif line.key == "features":
            theme["specials"].append(tidy(line.text))
        elif line.key == "tracks" and line.spelling:
            self.write_track(line, theme)
        elif line.key == "description":
            self.sheet.keep("About its themes", theme["name"], line.text)
            if "," in line.text and is_list(line.text):
                self.doubt(line, "this is in the notes. Tags need a label.")
        else:
            super().write_line(line)

    def write_type(self, line: Line) -> None:
        assert self.theme
        found = might_and_type(line.text)
        if not found:
            level = MIGHT_LEVEL.search(line.text)
            found = (level[1].lower() if level else "", "")
            self.sheet.keep("About its themes", self.theme["name"], line.written)
        might, type = found
        self.theme["type"] = type or self.theme["type"]
        self.theme["might"] = might or self.theme["might"] or might_of(type)

    def write_track(self, line: Line, theme: Data) -> None:
        number = re.match(r"\d", line.text)
        marks = int(number[0]) if number else len(re.findall(r"(?i)[●■☑☒x]", line.text))
        if marks > THEME_TRACK or re.search(r"[^\W\dxX]", line.text):
            self.keep_unread(line, line.written)
        else:
            theme[line.spelling.lower().removesuffix("s")] = marks
            reward_full_track(theme)

    def write_backpack(self, line: Line) -> None:
        tags, unread = read_tags(line.text)
        for tag in tags:
            name = tag.name if tag.tier is None else f"{tag.name} {tag.tier}"
            self.sheet.tag(self.sheet.data["backpack"], name)
            self.sheet.keep("About its tags", tag.remark)
        for item in unread:
            self.keep_unread(line, item, "an item")

    def write_relationships(self, line: Line) -> None:
        """Write `Wren: owes me a fare` or `owes me a fare (Wren)`, and lists of them."""
        text = without_links(line.text)
        for item in re.split(r"[;|·] |, (?=[A-Z][\w ]{0,30}(?::| [-–—(]))|(?<=\)), ", text):
            item = item.strip(" .")
            found = re.fullmatch(
                r"(?:[Ww]ith )?(?P<who>.{1,40}?)(?::| [-–—→=]| ->) (?P<tag>.+)", item
            )
            found = found or re.fullmatch(r"(?P<who>[A-Z][^()]{0,30}) \((?P<tag>[a-z].*)\)", item)
            found = found or re.fullmatch(r"(?P<tag>[^()]+) \((?P<who>[A-Z].*)\)", item)
            if found:
                self.sheet.relationship(found["who"], found["tag"].strip('"“”'), scratched=False)
            else:
                self.keep_unread(line, item, "a relationship, such as 'Wren: old friend'")
