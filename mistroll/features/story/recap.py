"""Builds the recap of a session for an absent player. A recap contains no secrets."""

from pathlib import Path

from mistroll.catalog import for_players, secrets_now
from mistroll.engine.registry import command_of
from mistroll.engine.transaction import Transaction
from mistroll.errors import Refusal
from mistroll.features.journal import log
from mistroll.features.sheets.inspection import own_sheets
from mistroll.model.results import Report
from mistroll.model.sheet import Sheet
from mistroll.model.story import Chapter, HeroNow, LogEntry, Story, has_content, left_out
from mistroll.storage.records import JournalLine

PLAYERS_KINDS = ("hero", "fellowship")


class Session(Report):
    number: int
    title: str | None


class Note(Report):
    text: str
    secret: bool


class Recap(Report):
    session: int
    title: str | None
    scenes: list[Chapter]
    discoveries: list[str]
    remarks: list[str]  # the notes that are not secret
    growth: list[LogEntry]
    heroes: list[HeroNow]


def recap_of(transaction: Transaction, session: int | None) -> Recap:
    lines = log.of_session(transaction, session)
    sheets = _sheets_about(transaction, lines)
    secrets = secrets_now(transaction)
    entries = []
    growing = []
    for line in lines:
        entry = for_players(_entry_of(line), secrets.at_line(line.number))
        if entry is not None:
            entries.append(entry)
            if "gains" in entry and _changes_a_players_sheet(transaction, line.record["report"]):
                growing.append(entry)
    opening: LogEntry = {}
    if entries and entries[0]["command"] == "session":
        opening = entries[0]
    party = {sheet.name for sheet in sheets if sheet.kind in PLAYERS_KINDS}
    story = _story_of(entries, party)
    distinct_chapters = {id(chapter): chapter for chapter in story.chapters}.values()
    return {
        "session": opening.get("number", 0),
        "title": opening.get("title"),
        "scenes": [each for each in distinct_chapters if each["moments"] or each["scene"]],
        "discoveries": story.discoveries,
        "remarks": story.remarks,
        "growth": [entry for entry in story.growth if entry in growing],
        "heroes": _heroes_now(transaction, sheets, entries),
    }


def _sheets_about(transaction: Transaction, lines: list[JournalLine]) -> list[Sheet]:
    """Return the sheets that the lines are about, without those that cannot be loaded."""
    sheet_ids = []
    for line in lines:
        sheet_ids += line.record["about"]
        sheet_ids += [change["file"] for change in line.record["report"]["changes"]]
    sheets = (_loaded(transaction, sheet_id) for sheet_id in dict.fromkeys(sheet_ids))
    return [sheet for sheet in sheets if sheet]


def _story_of(entries: list[LogEntry], party: set[str]) -> Story:
    story = Story(party)
    for entry in entries:
        is_in_a_scene = "dice" in entry or entry["command"] == "scene add"
        if is_in_a_scene and "scene" in entry:
            _turn_to(story, entry["scene"])
        tell = command_of(entry).recap or left_out
        tell(story, entry)
    for chapter in story.chapters:
        chapter["moments"] = list(filter(has_content, chapter["moments"]))
    return story


def _entry_of(line: JournalLine) -> LogEntry:
    """Return a line's result. Add `no_hero` to a roll for nobody, which only its request shows."""
    entry: LogEntry = line.record["report"]
    if line.record["call"]["given"].get("no_hero"):
        return entry | {"no_hero": True}
    return entry


def _turn_to(story: Story, scene: str | None) -> None:
    """Make a line's scene the current chapter, since a merge can put the line after that scene.

    A chapter that is resumed appears in `story.chapters` again.
    """
    if story.chapter["scene"] == scene or len(story.chapters) <= 1:
        return
    for chapter in reversed(story.chapters):
        if chapter["scene"] == scene:
            story.chapters.append(chapter)
            return
    story.start_chapter(scene)


def _changes_a_players_sheet(transaction: Transaction, entry: LogEntry) -> bool:
    """Return whether an entry changes a hero or fellowship. A foe's growth reveals weaknesses."""
    if not entry["changes"]:
        return False
    sheet = _loaded(transaction, entry["changes"][0]["file"])
    return sheet is not None and sheet.kind in PLAYERS_KINDS


def _heroes_now(
    transaction: Transaction, sheets: list[Sheet], entries: list[LogEntry]
) -> list[HeroNow]:
    """Return the present state of the heroes who acted, were changed, or were in a scene."""
    names = set()
    for entry in entries:
        names.add(entry.get("hero"))
        names.update(entry.get("together", ()))
        names.update(change["sheet"] for change in entry["changes"])
        if "spotlight" in entry:
            names.update(hero["name"] for hero in entry["heroes"])
    present = {sheet.id: sheet for sheet in sheets if sheet.name in names}
    scenes = {entry.get("scene") for entry in entries}
    if any(scenes):
        own = [sheet for sheet in own_sheets(transaction) if not sheet.template]
        # A scene that started in an earlier session has no board among the entries.
        boards = {entry["scene"] for entry in entries if "spotlight" in entry}
        members: set[str] = set()
        for sheet in own:
            if sheet.name in scenes - boards:
                members.update(Path(written).stem for written in sheet.data.get("heroes", ()))
        for sheet in own:
            if sheet.name in names or sheet.origin.stem in members:
                present.setdefault(sheet.id, sheet)
    states = (sheet.for_recap() for sheet in present.values())
    return [state for state in states if state]


def _loaded(transaction: Transaction, sheet_id: str) -> Sheet | None:
    try:
        return transaction.recall(sheet_id)
    except Refusal:
        return None
