"""The list of what players may see of a result or a sheet.

The players' result is built from the keys that are listed here, so a new key is the Narrator's
until it is added. A name is kept or left out whole, and so is a text.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mistroll.games.mist.common.due import readings_by_name
from mistroll.games.mist.reading.who import Role
from mistroll.games.mist.sheets.markup import marked_in, unmarked
from mistroll.games.mist.sheets.sheet import public_handle
from mistroll.games.mist.sheets.statuses import built_in
from mistroll.model.hiding import PLACEHOLDER, Secrets, common_part, has_name, picked, typed_text
from mistroll.names import fold, split_tier

UNSEEN = "Something unseen"

Record = Mapping[str, Any]
Shown = dict[str, Any]

# The keys of a result that hold only numbers, mistroll's own words, and what is on heroes' sheets.
_PLAIN = """
    hero together scene camp spotlight prepared no_hero
    dice total special outcome consequences power power_left power_gained spent lessened
    consequence_shift stance ignore_threat untrained caution hedge activity activities
    pushed level price fate aimed_at specials theme was gains promise
    odds chances times counts choices weaknesses_left_out table
"""
# Advice for the Narrator, which players get only while nothing is hidden.
_ADVICE = ("features", "mights_left_out", "written", "removed")
_FORECAST = "scene heroes suffer reaction fights rows verdict win win_exactly mean_actions actions"
_FACTOR = ("name", "kind", "tier", "source", "value", "tag_kind", "burned")
_EFFECT = ("effect", "name", "on", "tier", "cost", "lessened")
_LIMIT = ("sheet", "name", "max", "tier", "reached", "marks", "by", "progress")
_STATUS = ("tier", "marks", "good")
_CHANGE = ("sheet", "entry", "before", "after", "text", "template", "saved")
_BOARD_HERO = "name handle overcome statuses limits signed_tags power_left activities due unmet"
_PROPOSAL = "system command form id hero handle action power odds chances together edits obstacle"
_PROPOSED_FIELDS = ("caution", "hedge", "level", "theme", "take")
# The keys of a sheet that list names, and the keys whose changes players may follow.
_NAME_LISTS = ("tags", "weaknesses", "backpack", "story", "single_use", "scratched")
_THEME_KEYS = ("themes", "story_themes")
_GROWTH_KEYS = ("promise", "fulfillments", "quintessences")
_PLAYED_KEYS = (*_NAME_LISTS, *_THEME_KEYS, *_GROWTH_KEYS, "statuses", "relationships")
_PLAIN_ON_A_SHEET = """
    format system kind name template rating roles credit overcome limit fellowship promise
    fulfillments
"""
_THEME = "name might type nascent improve milestone abandon improvements"
_TAG = ("name", "kind", "good", "theme", "story_theme", "scratched")


def result_for_players(result: Record, secrets: Secrets) -> Shown | None:
    """Return what players see of a result, or None if all of it is about hidden things."""
    if result["command"] == "forecast":
        return _forecast(result, secrets)
    shown = _ResultView(result, secrets).shown()
    if result["command"] == "mark" and secrets and not shown["changes"]:
        return None
    if result["command"] in ("scene add", "scene drop") and not shown["members"]:
        return None
    if result["command"] == "threat" and secrets.hides_sheet(result["challenge"]):
        return shown if result["fate"] == "landed" else None
    return shown


def _forecast(result: Record, secrets: Secrets) -> Shown:
    """Return a forecast's figures, without the hidden things that they count."""
    figures = picked(result, _FORECAST.split())
    if "rows" not in result:
        limit = picked(result["limit"], _LIMIT)
        if secrets.hides(limit["sheet"], limit["name"]):
            limit |= {"sheet": UNSEEN, "name": PLACEHOLDER, "by": []}
        return _ResultView(result, secrets).shown() | figures | {"limit": limit}
    foes = []
    for foe in result["foes"]:
        if secrets.hides_sheet(foe["name"]):
            continue
        shown = picked(foe, ("name", "limit", "harms", "takes_away"))
        for key in ("tag", "status", "might"):
            is_hidden = foe[key] and secrets.hides(foe["name"], split_tier(foe[key])[0])
            shown[key] = PLACEHOLDER if is_hidden else foe[key]
        foes.append(shown)
    return common_part(result, secrets) | figures | {"foes": foes}


def due_for_players(due: Record, secrets: Secrets) -> Shown:
    """Return a due Consequence. One whose text is withheld has only its Effects."""
    owner = due["challenge"]
    is_unseen = secrets.hides_sheet(owner)
    markup = due["markup"]
    bearers = [name for name in due["lands_on"] if not secrets.hides_sheet(name)]
    names_secret = _names_secret(markup, owner, secrets) or bearers != due["lands_on"]
    if is_unseen or names_secret:
        markup = _effects_only(due, secrets)
        bearers = []
    if is_unseen and not markup.startswith(UNSEEN):
        markup = f"{UNSEEN}: {markup}"
    return {
        "number": due["number"],
        "text": due["text"] if markup == due["markup"] else unmarked(markup),
        "markup": markup,
        "challenge": UNSEEN if is_unseen else owner,
        "threat": None if is_unseen else secrets.unless_named(due["threat"], owner),
        "lands_on": bearers,
    }


class _ResultView:
    """Builds the players' result, with a method for each kind of value that can hold a secret."""

    def __init__(self, result: Record, secrets: Secrets) -> None:
        self._result = result
        self._secrets = secrets
        self._heroes = {result.get("hero"), *result.get("together", ())}

    def shown(self) -> Shown:
        result = self._result
        builders: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("averted", "pending", "on", "sheets", "members"), self._names),
            "challenges": self._members,
            "allies": self._members,
            "challenge": self._name_or_unseen,
            "factors": self._factors,
            "left_out": self._left_out,
            "threat": self._own_threat,
            "threats": self._threats,
            "due": self._due,
            "taken": self._due,
            "effects": self._effects,
            "limits": self._changed_limits,
            "overcome": self._fallen,
            "changes": self._changes,
            "heroes": lambda heroes: [picked(each, _BOARD_HERO.split()) for each in heroes],
            "proposals": lambda proposals: list(map(self._proposal, proposals)),
        }
        shown = common_part(result, self._secrets) | picked(result, _PLAIN.split())
        for key, advice in picked(result, _ADVICE).items():
            shown[key] = [] if self._secrets else advice
        if "spotlight" in result:
            shown |= self._held(result, result["scene"] or "")
            shown["tags"] = _visible(result["tags"], result["scene"], self._secrets)
        for key, build in builders.items():
            is_on_the_board = "spotlight" in result and key in ("limits", "threat")
            if key in result and not is_on_the_board:
                shown[key] = build(result[key])
        if result.get("action"):
            shown["action"] = self._action(shown)
        return shown

    def _action(self, shown: Shown) -> str | None:
        """Return the description. If nobody typed one, it quotes the Consequences taken."""
        action = self._result["action"]
        taken = zip(self._result.get("taken", ()), shown.get("taken", ()), strict=True)
        if any(due["text"] in action and due["text"] != seen["text"] for due, seen in taken):
            return "; ".join(seen["text"] for seen in shown["taken"])
        sources = [each["source"] for each in self._result.get("factors", ())]
        in_roll = [self._result.get("scene"), *self._result.get("challenges", ()), *sources]
        hidden = [name for sheet in filter(None, in_roll) for name in self._secrets.held_by(sheet)]
        if has_name(action, hidden) and not self._result.get("by"):
            return None
        return typed_text(self._result, action, self._secrets)

    def _hides(self, sheet: str | None, name: str) -> bool:
        return sheet not in self._heroes and self._secrets.hides(sheet, name)

    def _names(self, names: list[str]) -> list[str]:
        return [name for name in names if not self._secrets.hides_sheet(name)]

    def _name_or_unseen(self, name: str) -> str:
        return UNSEEN if self._secrets.hides_sheet(name) else name

    def _members(self, members: list[Any]) -> list[Any]:
        """Return a roll's challenges, which are names, or those of a board, which are records."""
        if "spotlight" not in self._result:
            return self._names(members)
        visible = [each for each in members if not self._secrets.hides_sheet(each["name"])]
        return list(map(self._board_foe, visible))

    def _board_foe(self, foe: Record) -> Shown:
        name = foe["name"]
        return {
            "name": name,
            "handle": public_handle(foe["handle"], name),
            "overcome": foe["overcome"],
            **self._held(foe, name),
            "weaknesses": _visible(foe["weaknesses"], name, self._secrets),
            "features": _texts(foe["features"], name, self._secrets),
        }

    def _held(self, member: Record, owner: str) -> Shown:
        """Return what the board has about a foe or about the scene."""
        threat = member["threat"]
        if self._secrets.are_named_in(threat, owner):
            threat = PLACEHOLDER
        return {
            "statuses": _statuses(member["statuses"], owner, self._secrets),
            "limits": _limits(member["limits"], owner, self._secrets),
            "signed_tags": _visible(member["signed_tags"], owner, self._secrets),
            "threat": threat,
            "aimed_at": member["aimed_at"],
        }

    def _factors(self, factors: list[Record]) -> list[Shown]:
        return list(map(self._factor, factors))

    def _factor(self, factor: Record) -> Shown:
        """Return a factor of Power. Of a hidden one, players see only what it is worth."""
        shown = picked(factor, _FACTOR)
        source = factor["source"]
        if factor["kind"] == "might":
            # Its source names both sides' Mights, and does not say whose they are.
            return shown | {"source": None} if self._secrets else shown
        if source:
            is_hidden = self._hides(source, factor["name"])
        else:
            is_hidden = typed_text(self._result, factor["name"], self._secrets) is None
        if is_hidden:
            shown |= {"name": PLACEHOLDER, "source": None}
        if is_hidden and "tag_kind" in shown:
            shown["tag_kind"] = None
        return shown

    def _left_out(self, statuses: list[Record]) -> list[Shown]:
        visible = [each for each in statuses if not self._hides(each["source"], each["name"])]
        return [picked(each, ("name", "tier", "source")) for each in visible]

    def _own_threat(self, threat: Record) -> Shown:
        return _threat(threat, self._result["challenge"], self._secrets)

    def _threats(self, threats: list[Record]) -> list[Shown]:
        shown = []
        for threat in threats:
            owner = threat["challenge"]
            if not self._secrets.hides_sheet(owner):
                about = {"challenge": owner, "shift": threat["shift"]}
                shown.append(_threat(threat, owner, self._secrets) | about)
        return shown

    def _due(self, due: list[Record]) -> list[Shown]:
        return [due_for_players(each, self._secrets) for each in due]

    def _effects(self, effects: list[Record]) -> list[Shown]:
        shown = []
        for effect in effects:
            if effect["on"]:
                is_hidden = self._hides(effect["on"], effect["name"])
            else:
                is_hidden = typed_text(self._result, effect["name"], self._secrets) is None
            if not (is_hidden or self._is_hidden_arrival(effect)):
                shown.append(picked(effect, _EFFECT))
        return shown

    def _is_hidden_arrival(self, effect: Record) -> bool:
        return not self._result.get("by") and self._secrets.hides_sheet(effect["name"])

    def _changed_limits(self, limits: list[Record]) -> list[Shown]:
        shown = []
        for limit in limits:
            owner = limit["sheet"]
            if not self._hides(owner, limit["name"]):
                features = _texts(limit["features"], owner, self._secrets)
                shown.append(_limit(limit, owner, self._secrets) | {"features": features})
        return shown

    def _fallen(self, fallen: list[Record]) -> list[Shown]:
        visible = [each for each in fallen if not self._secrets.hides_sheet(each["name"])]
        return [picked(each, ("name", "beyond_limit")) for each in visible]

    def _changes(self, changes: list[Record]) -> list[Shown]:
        shown = []
        for change in changes:
            if self._is_visible_arrival(change):
                without_file = {"entry": change["entry"][:1], "before": None, "after": None}
                shown.append(picked(change, _CHANGE) | without_file)
            elif self._is_visible_change(change):
                shown.append(picked(change, _CHANGE))
        return shown

    def _is_visible_arrival(self, change: Record) -> bool:
        name = change["text"].removesuffix(" joins")
        is_member = change["entry"][0] in ("heroes", "challenges", "allies")
        return is_member and name != change["text"] and not self._secrets.hides_sheet(name)

    def _is_visible_change(self, change: Record) -> bool:
        key, *path = change["entry"]
        owner = change["sheet"]
        is_link = key == "limits" and "by" in path
        if not (key in _PLAYED_KEYS or is_link) or self._secrets.hides_sheet(owner):
            return False
        if any(self._hides(owner, step) for step in path):
            return False
        if key in (*_NAME_LISTS, "statuses") and path:
            return True
        # The value is a whole list or record, or a text such as a Quest.
        values = json.dumps([change["before"], change["after"]], ensure_ascii=False)
        if owner not in self._heroes and has_name(values, self._secrets.held_by(owner)):
            return False
        return typed_text(self._result, values, self._secrets) is not None

    def _proposal(self, proposal: Record) -> Shown:
        """Return a proposal. Its request is what a player typed, unless that is hidden by now."""
        typed_by_a_player = _ResultView({"by": proposal["hero"]}, self._secrets)
        challenges = self._names(proposal["challenges"])
        factors = typed_by_a_player._factors(proposal["factors"])
        request = proposal["request"]
        has_hidden_factor = any(each["name"] == PLACEHOLDER for each in factors)
        if challenges != proposal["challenges"] or has_hidden_factor:
            request = picked(request, _PROPOSED_FIELDS)
        shown = picked(proposal, _PROPOSAL.split())
        return shown | {"challenges": challenges, "factors": factors, "request": request}


def sheet_for_players(sheet: Record, secrets: Secrets) -> Shown:
    """Return a sheet's summary without its secrets and its hidden things."""
    owner = sheet["name"]
    # Release 1.2's bare names belong to any foe or scene, and a hero hides nothing.
    if "hidden" not in sheet:
        secrets = Secrets(each for each in secrets.things if not each.name)
    shown = picked(sheet, _PLAIN_ON_A_SHEET.split())
    shown |= {key: [] for key in ("secrets", "hidden") if key in sheet}
    for key in ("description", "notes"):
        shown[key] = secrets.unless_named(sheet[key], owner)
    for key in _NAME_LISTS:
        shown[key] = _visible(sheet[key], owner, secrets)
    for key in _THEME_KEYS:
        themes = _visible_records(sheet[key], owner, secrets)
        shown[key] = [_theme(theme, owner, secrets) for theme in themes]
    shown["relationships"] = [picked(each, ("name", "tags")) for each in sheet["relationships"]]
    shown["tag_details"] = _tag_details(sheet["tag_details"], owner, secrets)
    shown["statuses"] = _statuses(sheet["statuses"], owner, secrets)
    shown["limits"] = _limits(sheet["limits"], owner, secrets)
    threats = _visible_records(sheet["threats"], owner, secrets)
    shown["threats"] = [_threat(threat, owner, secrets) for threat in threats]
    for key, texts in picked(sheet, ("consequences", "quintessences")).items():
        shown[key] = _texts(texts, owner, secrets)
    if "mights" in sheet:
        shown["mights"] = [
            picked(might, ("name", "level"))
            | {"vulnerability": secrets.unless_named(might["vulnerability"], owner)}
            for might in _visible_records(sheet["mights"], owner, secrets)
        ]
        shown["features"] = [
            picked(feature, ("name", "description"))
            for feature in sheet["features"]
            if not secrets.are_named_in(f"{feature['name']}: {feature['description']}", owner)
        ]
    for key, written in picked(sheet, ("heroes", "challenges", "allies")).items():
        # A member whose sheet cannot be read has no name, and may be hidden.
        names = [sheet["member_names"].get(each) for each in written]
        shown[key] = [name for name in names if name and not secrets.hides_sheet(name)]
    if "heroes" in sheet:
        members = (*shown["heroes"], *shown["challenges"], *shown["allies"])
        shown["member_names"] = {name: name for name in members}
    return shown


def _visible(names: list[str], owner: str | None, secrets: Secrets) -> list[str]:
    return [name for name in names if not secrets.hides(owner, name)]


def _visible_records(records: list[Record], owner: str, secrets: Secrets) -> list[Record]:
    return [each for each in records if not secrets.hides(owner, each["name"])]


def _texts(texts: list[str], owner: str, secrets: Secrets) -> list[str]:
    return [text for text in texts if not _names_secret(text, owner, secrets)]


def _names_secret(text: str, owner: str, secrets: Secrets) -> bool:
    """Return whether a sheet's text names a secret, or brings in a hidden sheet by its file."""
    if not secrets:
        return False
    stems = {fold(Path(file).stem) for file in secrets.files}
    arrivals = {fold(mark.name) for mark in marked_in(text) if mark.verb == "add"}
    return secrets.are_named_in(text, owner) or not stems.isdisjoint(arrivals)


def _statuses(statuses: Record, owner: str, secrets: Secrets) -> Shown:
    return {name: picked(statuses[name], _STATUS) for name in _visible([*statuses], owner, secrets)}


def _limits(limits: Record, owner: str, secrets: Secrets) -> Shown:
    names = _visible([*limits], owner, secrets)
    return {name: _limit(limits[name], owner, secrets) for name in names}


def _limit(limit: Record, owner: str, secrets: Secrets) -> Shown:
    """Return a limit or a clock. What happens when it fills is withheld until it does."""
    shown = picked(limit, _LIMIT)
    if "by" in limit:
        shown["by"] = _visible(limit["by"], owner, secrets)
    if "on_max" in limit:
        is_told = limit["reached"] and not _names_secret(limit["on_max"] or "", owner, secrets)
        shown["on_max"] = limit["on_max"] if is_told else None
    return shown


def _threat(threat: Record, owner: str, secrets: Secrets) -> Shown:
    if secrets.hides_sheet(owner):
        return {"name": PLACEHOLDER, "description": None, "consequences": []}
    is_withheld = secrets.are_named_in(threat["name"], owner)
    return {
        "name": PLACEHOLDER if is_withheld else threat["name"],
        "description": secrets.unless_named(threat["description"], owner),
        "consequences": _texts(threat["consequences"], owner, secrets),
    }


def _theme(theme: Record, owner: str, secrets: Secrets) -> Shown:
    shown = picked(theme, _THEME.split())
    for key in ("tags", "weaknesses"):
        shown[key] = _visible(theme[key], owner, secrets)
    if "quest" in theme:
        shown["quest"] = secrets.unless_named(theme["quest"], owner)
        shown["specials"] = _texts(theme["specials"], owner, secrets)
    return shown


def _tag_details(tags: list[Record], owner: str, secrets: Secrets) -> list[Shown]:
    """Return the visible tags. A theme whose title is hidden is hidden with its tags."""
    shown = []
    for tag in tags:
        names = filter(None, (tag["name"], tag["theme"], tag["story_theme"]))
        if not any(secrets.hides(owner, name) for name in names):
            description = secrets.unless_named(tag["description"], owner)
            shown.append(picked(tag, _TAG) | {"description": description})
    return shown


def _effects_only(due: Record, secrets: Secrets) -> str:
    """Return, as markup, the tags and statuses that a Consequence gives to the heroes."""
    owner = due["challenge"]
    marks = []
    for effect in readings_by_name(due["markup"], owner)[0].effects:
        is_for_heroes = effect.bearer.role in (Role.HERO, Role.ALL)
        # Where the text names no bearer, the sheets may have sent the Effect to a hidden foe.
        is_certain = effect.is_stated or built_in().get(fold(effect.name)) is False
        may_be_elsewhere = any(map(secrets.hides_sheet, due["lands_on"])) and not is_certain
        is_secret = secrets.are_named_in(effect.name, owner)
        if effect.verb == "give" and is_for_heroes and not (may_be_elsewhere or is_secret):
            marks.append(f"{{{effect.written}}}")
    return ", ".join(marks) or "The Narrator will tell"
