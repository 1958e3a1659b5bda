"""The board of a scene, the cards of its start and end, and its line in the prompt's bar."""

from typing import TypeVar, cast

from mistroll.engine.waiting import Proposal
from mistroll.games.mist.common.views import tell_changes
from mistroll.games.mist.scene.rules import (
    Board,
    BoardFoe,
    BoardHero,
    Held,
    SceneResult,
    Threatening,
)
from mistroll.games.mist.sheets.prose import threat_name
from mistroll.model.results import ChangeReport
from mistroll.model.story import Story
from mistroll.names import fold, split_tier
from mistroll.phrases import in_words
from mistroll.rendering.bar import hint
from mistroll.rendering.card import Card, Cell, Part, Span, joined
from mistroll.rendering.parts import boxes, signed
from mistroll.rendering.view import View

B = TypeVar("B", bound=Board)


class BoardView(View[B]):
    def title(self, facts: B) -> list[Span]:
        if facts["scene"] is None:
            return [Span("No scene is running. Start one with 'mistroll scene start NAME'.")]
        cells = [Span(facts["scene"], "title")]
        label = _camp_label(facts)
        if label and label != facts["scene"]:
            cells.append(Span(label, "heading"))
        return joined(cells)

    def details(self, card: Card, facts: B) -> None:
        hidden = cast(Board, facts).get("hidden_names", [])
        rows = [_hero_row(hero, facts["spotlight"]) for hero in facts["heroes"]]
        for ally in facts["allies"]:
            rows += _challenge_rows(ally, hidden, side=Span("ally", "helps"))
        if rows and facts["challenges"]:
            rows.append([""])
        for foe in facts["challenges"]:
            rows += _challenge_rows(foe, hidden)
        if own := joined([_threat_cell(facts), *_limit_cells(facts), *_held_cells(facts)]):
            rows.append([""])
            rows.append([Span("Scene", "dim"), own])
        if others := _hidden_things(facts, hidden):
            rows.append([Span("Hidden", "dim"), ", ".join(others)])
        for proposal in facts["proposals"]:
            rows.append([Span(f"{proposal['hero']} proposes", "mixed"), summary(proposal)])
        card.grid(rows)

    def changes(self, facts: B) -> list[ChangeReport]:
        """Return only the changes to story tags, since the board shows the scene's own changes."""
        return [each for each in facts["changes"] if each["entry"][0] == "story"]


class StartView(BoardView[SceneResult]):
    def title(self, facts: SceneResult) -> list[Span]:
        if facts["prepared"]:
            return _headline(facts, "Prepared scene", "starts")
        return _headline(facts, _camp_label(facts) or "New scene", "starts")

    def aftermath(self, card: Card, facts: SceneResult) -> None:
        _draw_files(card, facts)

    def sentence(self, facts: SceneResult) -> list[Part]:
        heroes = [each["name"] for each in facts["heroes"]]
        foes = [each["name"] for each in facts["challenges"]]
        text = " begins"
        if heroes:
            text += f", with {in_words(heroes)}"
        if foes:
            text += f", against {in_words(foes)}"
        return [Span(facts["scene"] or "", "strong"), f"{text}."]


class MovingView(BoardView[SceneResult]):
    def __init__(self, verb: str) -> None:
        self.verb = verb

    def title(self, facts: SceneResult) -> list[Span]:
        return joined([Span(facts["scene"] or "", "title"), self._who_moved(facts)])

    def aftermath(self, card: Card, facts: SceneResult) -> None:
        _draw_files(card, facts)

    def sentence(self, facts: SceneResult) -> list[Part]:
        return [Span(facts["scene"] or "", "strong"), f": {self._who_moved(facts)}."]

    def _who_moved(self, facts: SceneResult) -> str:
        names = facts["members"] or ["nobody"]
        verb = self.verb if len(names) > 1 else f"{self.verb}s"
        return f"{in_words(names)} {verb}"


class EndView(BoardView[SceneResult]):
    def title(self, facts: SceneResult) -> list[Span]:
        return _headline(facts, _camp_label(facts) or "Scene", "ends")

    def details(self, card: Card, facts: SceneResult) -> None:
        rows: list[list[Cell]] = []
        if fallen := _fallen_names(facts):
            rows.append(["Overcame", in_words(fallen)])
        for hero in facts["heroes"]:
            rows.append([_name_cell(hero), joined(_held_cells(hero)) or "bears nothing"])
        card.grid(rows)
        resets = [change for change in facts["changes"] if change["text"].endswith(": reset")]
        if resets:
            sheets = dict.fromkeys(change["sheet"] for change in resets)
            card.item(f"Reset {in_words(list(sheets))}")
        _draw_files(card, facts)

    def changes(self, facts: SceneResult) -> list[ChangeReport]:
        return []

    def sentence(self, facts: SceneResult) -> list[Part]:
        text = " ends."
        if fallen := _fallen_names(facts):
            verb = "are" if len(fallen) > 1 else "is"
            text += f" {in_words(fallen)} {verb} overcome."
        return [Span(facts["scene"] or "The scene", "strong"), text]


def tell_start(story: Story, result: SceneResult) -> None:
    story.start_chapter(result["scene"], camp=bool(result["camp"]))
    story.chapter["heroes"] = [each["name"] for each in result["heroes"]]
    story.foes = [each["name"] for each in result["challenges"]]
    story.chapter["challenges"] = list(story.foes)
    _tell_expired_tags(story, result)


def tell_arrivals(story: Story, result: SceneResult) -> None:
    story.foes = [each["name"] for each in result["challenges"]]
    tell_changes(story.add_moment([], ""), result["changes"])


def tell_end(story: Story, result: SceneResult) -> None:
    _tell_expired_tags(story, result)
    story.start_chapter(None)


def _tell_expired_tags(story: Story, result: SceneResult) -> None:
    changes = [each for each in result["changes"] if each["sheet"] in story.party]
    tell_changes(story.add_moment([], ""), changes)


def status_line(board: Board) -> list[Span]:
    if board["scene"] is None:
        return hint(
            "No scene is running: 'scene start NAME' starts one, and 'help' lists the rest."
        )
    threats = [foe["name"] for foe in board["challenges"] if foe["threat"]]
    if board["threat"]:
        threats.append(board["scene"])
    cells: list[Cell] = []
    if board["spotlight"]:
        cells.append(["Spotlight: ", Span(board["spotlight"][0], "strong")])
    if threats:
        cells.append(Span(f"Threats: {', '.join(threats)}", "bad"))
    for hero in board["heroes"]:
        if hero["power_left"]:
            cells.append(Span(f"{hero['name']} has {hero['power_left']} Power", "good"))
    return joined(cells)


def _hero_row(hero: BoardHero, spotlight: list[str]) -> list[Cell]:
    cells: list[Cell] = []
    if len(spotlight) > 1 and hero["name"] == spotlight[0]:
        cells.append(Span("waited longest", "mixed"))
    if hero["overcome"]:
        cells.append(Span("overcome", "bad"))
    if hero["activities"]:
        cells.append(f"done: {', '.join(hero['activities'])}")
    if hero["power_left"]:
        cells.append(Span(f"{hero['power_left']} Power", "good"))
    if hero["unmet"]:
        numbers = ", ".join(map(str, hero["unmet"]))
        cells.append(Span(f"due: {numbers}", "bad"))
    cells += _held_cells(hero)
    return [_name_cell(hero), joined(cells)]


def _challenge_rows(sheet: BoardFoe, hidden: list[str], side: Cell = "") -> list[list[Cell]]:
    """Return a row for the challenge's state, and another for what it can still do."""
    cells = [side]
    if sheet["name"] in hidden:
        cells.append(Span("hidden", "dim"))
    if sheet["overcome"]:
        cells.append(Span("overcome", "bad"))
    cells += _limit_cells(sheet)
    cells += _status_cells(sheet)
    rows: list[list[Cell]] = [[_name_cell(sheet), joined(cells)]]
    if sheet["overcome"]:
        return rows
    features = [Span(f"feature: {name}", "dim") for name in sheet["features"]]
    if abilities := joined([_threat_cell(sheet), *_foe_tag_cells(sheet), *features]):
        rows.append(["", abilities])
    return rows


def _hidden_things(facts: Board, hidden: list[str]) -> list[str]:
    """Return the hidden names that are not members, whose own rows say that they are hidden."""
    members = facts["challenges"] + facts["allies"]
    names = {fold(member["name"]) for member in members}
    names |= {fold(member["handle"]) for member in members}
    names |= {split_tier(name)[0] for name in names}
    return [name for name in hidden if fold(name) not in names]


def _headline(facts: Board, what: str, verb: str) -> list[Span]:
    name = facts["scene"] or ""
    heading = Span(f"{what} {verb}", "heading")
    if name == what:
        return [heading]
    return joined([Span(name, "title"), heading])


def _camp_label(facts: Board) -> str:
    stay = facts["camp"]
    if not stay:
        return ""
    if stay == "night":
        return "Camp"
    return f"Sojourn of {stay}"


def _name_cell(member: BoardHero | BoardFoe) -> Span:
    return Span(member["name"], "dim" if member["overcome"] else "strong")


def _threat_cell(sheet: Threatening) -> Cell:
    if not sheet["threat"]:
        return ""
    text = f"Threat: {threat_name(sheet['threat'])}"
    if sheet["aimed_at"]:
        text += f" → {sheet['aimed_at']}"
    return Span(text, "bad")


def _held_cells(sheet: Held) -> list[Cell]:
    """Return a cell for each status and each tag of a hero or of the scene."""
    cells = _status_cells(sheet)
    for tag in sheet["signed_tags"]:
        tone = "weakness" if tag.startswith("-") else "tag"
        cells.append(Span(tag, tone))
    return cells


def _foe_tag_cells(foe: BoardFoe) -> list[Cell]:
    cells: list[Cell] = []
    for tag in foe["signed_tags"]:
        tone = "tag" if tag.startswith("+") else "weakness"
        cells.append(Span(tag.removeprefix("+"), tone))
    for name in foe["weaknesses"]:
        cells.append(Span(f"weak: {name}", "weakness"))
    return cells


def _status_cells(sheet: Held) -> list[Cell]:
    cells: list[Cell] = []
    for name, status in sheet["statuses"].items():
        sign = "+" if status["good"] else ""
        cells.append(Span(f"{sign}{name}-{status['tier']}", "status"))
    return cells


def _limit_cells(sheet: Held) -> list[Cell]:
    """Return a cell for each limit. A limit whose maximum is hidden shows only its tier."""
    shown: list[Cell] = []
    for name, limit in sheet["limits"].items():
        if limit.get("max"):
            shown.append(Span(f"{name} {boxes(limit['marks'], limit['max']).text}", "track"))
        elif limit["tier"]:
            shown.append(Span(f"{name} {limit['tier']}", "track"))
    return shown


def _fallen_names(facts: Board) -> list[str]:
    members = (*facts["heroes"], *facts["challenges"])
    return [member["name"] for member in members if member["overcome"]]


def _draw_files(card: Card, facts: SceneResult) -> None:
    for verb, paths in (("Wrote", facts["written"]), ("Removed", facts["removed"])):
        if paths:
            card.item(Span(f"{verb} {', '.join(paths)}", "dim"))


def summary(proposal: Proposal) -> list[Span]:
    """Return a proposal's command, targets and description, then its Power or what it changes."""
    request = proposal["request"]
    heading = proposal["command"].capitalize()
    if proposal["together"]:
        heading += f" together with {in_words(proposal['together'])}"
    if proposal["challenges"]:
        heading += f" against {in_words(proposal['challenges'])}"
    ways = [word for word in ("caution", "hedge") if request.get(word)]
    ways += filter(None, (request.get("level"), request.get("theme")))
    ways += [f"Consequence {number}" for number in request.get("take", ())]
    factors: list[Cell] = []
    for each in proposal["factors"]:
        burn = " (burn)" if each.get("burned") else ""
        factors.append([signed(each["value"]), f" {each['name']}{burn}"])
    cells: list[Cell | None] = [", ".join([heading, *ways]), proposal["action"]]
    cells.append(joined(factors, ", "))
    cells.append(", ".join([*proposal["edits"], *_parts_of_a_new_theme(proposal)]))
    if proposal["obstacle"]:
        cells.append(Span(f"No longer playable. {proposal['obstacle']}.", "hinders"))
    elif proposal["power"] is not None:
        cells.append(Span(f"Power {signed(proposal['power']).text}", "strong"))
    return joined(cells)


def _parts_of_a_new_theme(proposal: Proposal) -> list[str]:
    """Return what a proposed theme would hold, which the words for its change leave out."""
    if proposal["command"] not in ("theme add", "theme evolve", "theme replace"):
        return []
    request = proposal["request"]
    parts = [f"tag {name}" for name in request.get("tags", ())]
    parts += [f"weakness {name}" for name in request.get("weaknesses", ())]
    parts += [f"{key} {request[key]}" for key in ("type", "might", "quest") if key in request]
    return parts
