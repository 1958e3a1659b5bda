"""The board of a scene, and the cards of its start and end."""

from typing import TypeVar, cast

from mistroll.features.proposals.views import summary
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
from mistroll.rendering.parts import boxes
from mistroll.rendering.view import View

B = TypeVar("B", bound=Board)


class BoardView(View[B]):
    def title(self, facts: B) -> list[Span]:
        if facts["scene"] is None:
            return [Span("No scene is running. Start one with 'mistroll scene start NAME'.")]
        label = _camp_label(facts) if _camp_label(facts) != facts["scene"] else ""
        return joined([Span(facts["scene"], "title"), Span(label, "heading") if label else ""])

    def details(self, card: Card, facts: B) -> None:
        rows: list[list[Cell]] = []
        for hero in facts["heroes"]:
            waited = facts["spotlight"][1:] and hero["name"] == facts["spotlight"][0]
            spotlight = Span("waited longest", "mixed") if waited else ""
            rows.append([_name(hero), joined([spotlight, *_hero_cells(hero)])])
        hidden = cast(Board, facts).get("hidden_names", [])
        for ally in facts["allies"]:
            rows += _challenge_rows(ally, Span("ally", "helps"), hidden)
        for number, foe in enumerate(facts["challenges"]):
            if rows and number == 0:
                rows.append([""])
            rows += _challenge_rows(foe, "", hidden)
        if own := joined([_threat(facts), *_limits(facts), *_held(facts)]):
            rows += [[""], [Span("Scene", "dim"), own]]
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
        what = "Prepared scene" if facts["prepared"] else _camp_label(facts) or "New scene"
        return _headline(facts, what, "starts")

    def aftermath(self, card: Card, facts: SceneResult) -> None:
        _draw_files(card, facts)

    def sentence(self, facts: SceneResult) -> list[Part]:
        heroes = [each["name"] for each in facts["heroes"]]
        foes = [each["name"] for each in facts["challenges"]]
        who = f", with {in_words(heroes)}" if heroes else ""
        against = f", against {in_words(foes)}" if foes else ""
        return [Span(facts["scene"] or "", "strong"), f" begins{who}{against}."]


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
        return f"{in_words(names)} {self.verb}{'' if names[1:] else 's'}"


class EndView(BoardView[SceneResult]):
    def title(self, facts: SceneResult) -> list[Span]:
        return _headline(facts, _camp_label(facts) or "Scene", "ends")

    def details(self, card: Card, facts: SceneResult) -> None:
        rows: list[list[Cell]] = [["Fell", in_words(_fallen(facts))]] if _fallen(facts) else []
        rows += [[_name(hero), joined(_held(hero)) or "bears nothing"] for hero in facts["heroes"]]
        card.grid(rows)
        if reset := [e["sheet"] for e in facts["changes"] if e["text"].endswith(": reset")]:
            card.item(f"Reset {in_words(list(dict.fromkeys(reset)))}")
        _draw_files(card, facts)

    def changes(self, facts: SceneResult) -> list[ChangeReport]:
        return []

    def sentence(self, facts: SceneResult) -> list[Part]:
        fell = f" {in_words(_fallen(facts))} fell." if _fallen(facts) else ""
        return [Span(facts["scene"] or "The scene", "strong"), f" ends.{fell}"]


def _challenge_rows(sheet: BoardFoe, side: Cell, hidden: list[str]) -> list[list[Cell]]:
    unseen = Span("hidden", "dim") if sheet["name"] in hidden else ""
    first = joined([side, unseen, _overcome(sheet), *_limits(sheet), *_statuses(sheet)])
    features = [Span(f"feature: {name}", "dim") for name in sheet["features"]]
    more = [] if sheet["overcome"] else joined([_threat(sheet), *_tags(sheet), *features])
    return [[_name(sheet), first], ["", more]] if more else [[_name(sheet), first]]


def _hidden_things(facts: Board, hidden: list[str]) -> list[str]:
    """Return the hidden names that are not members, whose own rows say that they are hidden."""
    members = facts["challenges"] + facts["allies"]
    names = {fold(name) for each in members for name in (each["name"], each["handle"])}
    names |= {split_tier(name)[0] for name in names}
    return [name for name in hidden if fold(name) not in names]


def _headline(facts: Board, what: str, verb: str) -> list[Span]:
    name = Span(facts["scene"] or "", "title")
    return joined([name if name.text != what else None, Span(f"{what} {verb}", "heading")])


def _camp_label(facts: Board) -> str:
    stay = facts["camp"]
    return "" if not stay else "Camp" if stay == "night" else f"Sojourn of {stay}"


def _name(member: BoardHero | BoardFoe) -> Span:
    return Span(member["name"], "dim" if member["overcome"] else "strong")


def _overcome(member: BoardHero | BoardFoe) -> Cell:
    return Span("overcome", "bad") if member["overcome"] else ""


def _hero_cells(hero: BoardHero) -> list[Cell]:
    power = Span(f"{hero['power_left']} Power", "good") if hero["power_left"] else ""
    due = Span(f"due: {', '.join(map(str, hero['unmet']))}", "bad") if hero["unmet"] else ""
    done = f"done: {', '.join(hero['activities'])}" if hero["activities"] else ""
    return [_overcome(hero), done, power, due, *_held(hero)]


def _threat(sheet: Threatening) -> Cell:
    aim = f" → {sheet['aimed_at']}" if sheet["aimed_at"] else ""
    return Span(f"Threat: {threat_name(sheet['threat'])}{aim}", "bad") if sheet["threat"] else ""


def _held(sheet: Held) -> list[Cell]:
    tags = [Span(tag, "weakness" if tag[0] == "-" else "tag") for tag in sheet["signed_tags"]]
    return [*_statuses(sheet), *tags]


def _tags(foe: BoardFoe) -> list[Cell]:
    signed = foe["signed_tags"]
    tags = [Span(tag.removeprefix("+"), "tag" if tag[0] == "+" else "weakness") for tag in signed]
    return [*tags, *(Span(f"weak: {name}", "weakness") for name in foe["weaknesses"])]


def _statuses(sheet: Held) -> list[Cell]:
    return [
        Span(f"{'+' if each['good'] else ''}{name}-{each['tier']}", "status")
        for name, each in sheet["statuses"].items()
    ]


def _limits(sheet: Held) -> list[Cell]:
    """Return a cell for each limit. A limit whose maximum is hidden shows only its tier."""
    shown: list[Cell] = []
    for name, limit in sheet["limits"].items():
        if limit.get("max"):
            shown.append(Span(f"{name} {boxes(limit['marks'], limit['max']).text}", "track"))
        elif limit["tier"]:
            shown.append(Span(f"{name} {limit['tier']}", "track"))
    return shown


def _fallen(facts: Board) -> list[str]:
    return [each["name"] for each in (*facts["heroes"], *facts["challenges"]) if each["overcome"]]


def _draw_files(card: Card, facts: SceneResult) -> None:
    for verb, paths in (("Wrote", facts["written"]), ("Removed", facts["removed"])):
        if paths:
            card.item(Span(f"{verb} {', '.join(paths)}", "dim"))


def tell_start(story: Story, result: SceneResult) -> None:
    story.start_chapter(result["scene"], camp=bool(result["camp"]))


def tell_end(story: Story, result: SceneResult) -> None:
    story.start_chapter(None)


def status_line(board: Board) -> list[Span]:
    if board["scene"] is None:
        return hint(
            "No scene is running: 'scene start NAME' starts one, and 'help' lists the rest."
        )
    threats = [foe["name"] for foe in board["challenges"] if foe["threat"]]
    threats += [board["scene"]] if board["threat"] else []
    cells: list[Cell] = [["Spotlight: ", Span(name, "strong")] for name in board["spotlight"][:1]]
    cells += [Span(f"Threats: {', '.join(threats)}", "bad")] if threats else []
    cells += [
        Span(f"{hero['name']} has {hero['power_left']} Power", "good")
        for hero in board["heroes"]
        if hero["power_left"]
    ]
    return joined(cells)
