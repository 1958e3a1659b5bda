"""Decides what a statement does, and to whom, from its words and the cast."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mistroll.games.mist.reading.amounts import Amount
from mistroll.games.mist.reading.cast import Cast, Member
from mistroll.games.mist.reading.statements import Statement
from mistroll.games.mist.reading.things import Thing
from mistroll.games.mist.reading.tokens import Kind
from mistroll.games.mist.reading.vocabulary import TAKING_AWAY
from mistroll.games.mist.reading.who import Role, Who, members_for
from mistroll.games.mist.sheets.markup import ANY_TAG, Marked
from mistroll.games.mist.sheets.statuses import same_word
from mistroll.names import fold, split_sign

Verb = Literal["give", "raise", "reduce", "remove", "scratch", "add"]

HERO = Who(Role.HERO)
FOE = Who(Role.FOE)
SCENE = Who(Role.SCENE)


class Effect(NamedTuple):
    """One thing that a Consequence does. With no name, the Narrator picks the tag or status.

    "raise" adds to a track's tier, where "give" stacks. "remove" takes a whole status, or, with the
    foe alone as the cast, whichever status or tag has that name.
    """

    verb: Verb
    kind: Literal["status", "tag", "challenge"]
    name: str
    bearer: Who = HERO
    amount: int | None = None  # the tiers, or how many challenges
    sign: str = ""
    is_stated: bool = False  # whether the text names the bearer
    is_exact: bool = False  # whether markup says all of it
    span: tuple[int, int] | None = None  # the characters that could go in braces
    is_gained: bool = False  # whether a verb gives a tag that is not in braces

    @property
    def written(self) -> str:
        """The name as a command takes it, with its sign and tier."""
        tier = f"-{self.amount}" if self.amount and self.kind == "status" else ""
        return f"{self.sign}{self.name}{tier}"

    @property
    def lacks_tier(self) -> bool:
        return self.verb == "give" and self.kind == "status" and not self.amount


class Setting(NamedTuple):
    """What the words around a statement say about its bearer."""

    bearer: Who | None = None
    is_inferred: bool = False  # whether the bearer comes from another clause
    rival: Who | None = None  # someone besides the hero whom the story is about
    has_you: bool = False  # whether the text mentions the hero


def effect_of(statement: Statement, setting: Setting, cast: Cast) -> Effect | None:
    """Return what a statement does, or None if its words make no sense together."""
    thing = statement.thing
    verb = statement.verb
    amount = thing.amount
    if verb == "summon":
        return Effect("add", "challenge", thing.name, SCENE, amount.number if amount else 1)
    if thing.mark and (exact := _by_prefix(thing, thing.mark, cast)):
        return exact
    if amount and amount.number < 0:
        return _lowered(statement, amount, setting, cast)
    is_seized = verb == "get" and thing.owner and thing.owner.role is Role.HERO and not amount
    if is_seized:  # as in `it takes your *lantern*`
        return _taken_away(thing, "remove", setting, cast)
    if verb in TAKING_AWAY:
        return None if amount and amount.is_signed else _taken_away(thing, verb, setting, cast)
    is_a_step = verb and not amount and thing.noun == "clock" and cast.clock_owners(thing.name)
    if verb == "raise" or is_a_step or (amount and amount.is_change):
        return _raised(thing, setting, cast)
    return _given(thing, verb, setting, cast)


def is_a_mention(statement: Statement, cast: Cast) -> bool:
    """Return whether a mark only speaks of what the foe has: `it hides in its [thick fur]`."""
    thing = statement.thing
    is_the_foes = thing.owner is not None and thing.owner.role in (Role.FOE, Role.PRONOUN)
    is_held = fold(thing.name) in map(fold, cast.foe.tags)
    return is_the_foes and is_held and not statement.verb


def _sheet_before_slash(thing: Thing, cast: Cast) -> Who | None:
    """Return the sheet that `{odo/scared-2}` names. In a tag, a slash may be part of the name."""
    prefix, slash, _ = thing.name.partition("/")
    members = cast.fitting(prefix) if slash else []
    if len(members) == 1:
        return _as_who(members[0], cast)
    if slash and thing.noun == "status":
        return Who(Role.UNCLEAR if cast.hero else Role.SHEET, prefix, members)
    return None


def _by_prefix(thing: Thing, mark: Marked, cast: Cast) -> Effect | None:
    """Return the Effect of a mark that has a prefix, which overrules the words around it."""
    bearer = Who(Role(mark.bearer or Role.HERO))
    if mark.verb == "add":
        return Effect("add", "challenge", thing.name, SCENE, 1, is_exact=True)
    if mark.verb == "reduce":
        tiers = mark.tier or 1
        return Effect("reduce", "status", thing.name, bearer, tiers, is_stated=True, is_exact=True)
    if mark.verb == "scratch":
        name = "" if fold(thing.name) == ANY_TAG else thing.name
        return Effect("scratch", "tag", name, bearer, is_stated=True, is_exact=True)
    if mark.bearer:
        return _given(thing, "give", Setting(bearer), cast)
    if named := _sheet_before_slash(thing, cast):
        sign, name = split_sign(thing.name.partition("/")[2])
        thing = thing._replace(name=name, sign=thing.sign or sign)
        return _given(thing, "give", Setting(named), cast)
    return None


def _lowered(statement: Statement, amount: Amount, setting: Setting, cast: Cast) -> Effect | None:
    """Return the Effect of a negative amount, as in `-1 focused` or `take two tiers off hurt`."""
    thing = statement.thing._replace(amount=Amount(-amount.number))
    verb = statement.verb
    good = cast.rules.side_of("", thing.name)
    if verb in TAKING_AWAY or not amount.is_signed:
        return _taken_away(thing, "heal" if verb == "heal" else "lower", setting, cast)
    if verb == "raise":
        return None
    if not (good or cast.has_track(thing.name)):  # Nobody has it, so `soaked -2` is `soaked-2`.
        return _given(thing, verb, setting, cast) if good is False else None
    if good is False and not (setting.bearer or verb):
        return None  # `wounded -2` could wound the hero, or heal the foe.
    return _taken_away(thing, "lower", setting, cast)


def _given(thing: Thing, verb: str, setting: Setting, cast: Cast) -> Effect | None:
    is_unmarked_status = not thing.mark and thing.noun != "tag" and cast.is_track(thing.name)
    is_status = thing.amount or thing.noun in ("status", "clock") or is_unmarked_status
    if not thing.name or (thing.noun == "clock" and not thing.amount):
        return None
    if is_status:
        tier = thing.amount.number if thing.amount else None
        span = None if thing.mark else thing.span
        effect = Effect("give", "status", thing.name, HERO, tier, thing.sign, span=span)
        effect = effect._replace(is_exact=bool(thing.mark))
        return _with_bearer(effect, setting, cast, _usual_status_bearer(effect, cast))
    is_gained = bool(verb) and not thing.mark
    effect = Effect("give", "tag", thing.name, sign=thing.sign, is_gained=is_gained)
    is_held = bool(cast.hero) and any(fold(tag) == fold(thing.name) for tag in cast.heroes_tags)
    usual = HERO
    if verb == "create":
        usual = SCENE
    elif cast.rules.side_of(thing.sign, thing.name) and not is_held:
        usual = FOE
    return _with_bearer(effect, setting, cast, usual)


def _raised(thing: Thing, setting: Setting, cast: Cast) -> Effect | None:
    """Return a step up. `+1 forward` is not one, since nothing in play has that name."""
    name = thing.name
    is_a_track = cast.is_track(name) or same_word(name, "harm") or "-" in name or thing.mark
    if not name or thing.noun == "tag" or not (is_a_track or cast.hero is None):
        return None
    tiers = thing.amount.number if thing.amount else 1
    effect = Effect("raise", "status", name, HERO, tiers, thing.sign)
    usual = _usual_status_bearer(effect, cast)
    holders = [each for each in cast.members if each.status(name)]
    is_bad = cast.rules.side_of(thing.sign, name) is False
    if holders and not (is_bad or cast.clock_owners(name)):
        usual = _one_of(holders, cast)
    return _with_bearer(effect, setting, cast, usual)


def _usual_status_bearer(effect: Effect, cast: Cast) -> Who:
    """Return the clock's owner for a step, the foe for a good status, and otherwise the hero."""
    name = effect.name
    good = cast.rules.side_of(effect.sign, name)
    owners = cast.clock_owners(name)
    if owners and (owners[0] in (cast.foe, cast.scene) or good is None):
        return _one_of(owners, cast)
    if good is None:
        sides = {fold(each): side for each, side in cast.foe.statuses.items()}
        good = sides.get(fold(name))
    if good:
        return FOE
    limits = [fold(word) for limit in cast.foe.limits for word in limit.words]
    if good is None and fold(name) in limits and not same_word(name, "harm"):
        return Who(Role.UNCLEAR, members=[cast.foe])
    return HERO


def _with_bearer(effect: Effect, setting: Setting, cast: Cast, usual: Who) -> Effect:
    """Return the Effect with the bearer that the text gives, or else with the usual one."""
    bearer = setting.bearer
    side = cast.rules.side_of(effect.sign, effect.name)
    clock_owners: list[Member] = []
    if effect.kind == "status" and side is None:
        clock_owners = cast.clock_owners(effect.name)
    if bearer and clock_owners and (setting.is_inferred or effect.verb == "raise"):
        owns_the_clock = any(each in clock_owners for each in members_for(bearer, cast))
        if not owns_the_clock:
            bearer = None  # In `you take hurt-2 and +1 Flood`, the step is the clock's.
    harms_the_foe = bearer and bearer.role is Role.FOE and side is False
    if harms_the_foe and setting.is_inferred and setting.has_you:  # `it hits you, taking hurt-2`
        bearer = Who(Role.UNCLEAR, members=[cast.foe])
    if bearer:
        return effect._replace(bearer=bearer, is_stated=True)
    rival = setting.rival
    if rival and not clock_owners and usual.role in (Role.HERO, Role.FOE):
        is_for_foes = rival.role is Role.FOE or any(not each.is_hero for each in rival.members)
        is_likely = side is None or side == is_for_foes
        if is_likely and rival.role is not usual.role:
            usual = Who(Role.UNCLEAR, members=members_for(rival, cast))
    return effect._replace(bearer=usual)


def _taken_away(thing: Thing, verb: str, setting: Setting, cast: Cast) -> Effect | None:
    if not _is_a_status(thing, verb, cast):
        can_be_scratched = verb not in ("lower", "heal") and not thing.amount
        return _scratched(thing, verb, setting, cast) if can_be_scratched else None
    is_unknown = not (cast.is_track(thing.name) or any(m.status(thing.name) for m in cast.members))
    if cast.hero and is_unknown and thing.style is Kind.WORD and " " in thing.name:
        return None  # Words that describe a status, as in `the worst status`, do not name one.
    tiers = thing.amount.number if thing.amount else None
    if verb in ("lower", "heal"):
        tiers = tiers or 1
    effect = Effect("reduce" if tiers else "remove", "status", thing.name, HERO, tiers, thing.sign)
    if setting.bearer:
        return effect._replace(bearer=setting.bearer, is_stated=True)
    if verb == "heal":
        return effect._replace(bearer=FOE)
    return effect._replace(bearer=_usual_loser(thing.name, cast))


def _is_a_status(thing: Thing, verb: str, cast: Cast) -> bool:
    """Return whether what is taken away is a status. With the foe alone, an amount shows it."""
    name = thing.name
    if thing.noun:
        return thing.noun in ("status", "clock")
    if cast.has_tag(name) and not (thing.amount or cast.has_track(name)):
        return False
    if cast.has_track(name) or any(each.status(name) for each in cast.members):
        return True
    is_counted = bool(thing.amount or verb in ("lower", "heal"))
    if is_counted and (thing.style is not Kind.WORD or thing.span or cast.hero is None):
        return True
    return verb != "scratch" and cast.is_track(name)


def _usual_loser(name: str, cast: Cast) -> Who:
    """Return who loses a status: a Consequence takes good ones from the hero, bad from the foe."""
    if owners := cast.clock_owners(name):
        return _one_of(owners, cast)
    holders = [each for each in cast.members if each.status(name)]
    is_bad = cast.rules.side_of("", name) is False
    if not holders:
        return HERO
    if is_bad and holders == [cast.foe]:
        return FOE
    if cast.hero is None or (cast.hero in holders and (not is_bad or len(holders) == 1)):
        return HERO
    if holders == [cast.scene]:
        return SCENE
    return Who(Role.UNCLEAR, members=holders)


def _scratched(thing: Thing, verb: str, setting: Setting, cast: Cast) -> Effect:
    bearer = setting.bearer or HERO
    name = thing.name
    held = (each.tag(name) for each in members_for(bearer, cast))
    whole_name = next((each for each in held if each), None)
    holders = [each for each in cast.members if each.tag(name)]
    if not (whole_name or setting.bearer) and holders and cast.hero:
        bearer = Who(Role.UNCLEAR, members=holders)
    is_a_tag = whole_name or holders or verb == "scratch" or thing.noun or not name
    return Effect(
        "scratch" if is_a_tag else "remove",
        "tag",
        whole_name or name,
        bearer,
        is_stated=bool(setting.bearer),
    )


def _one_of(members: Sequence[Member], cast: Cast) -> Who:
    if len(members) > 1:
        return Who(Role.UNCLEAR, members=members)
    return _as_who(members[0], cast)


def _as_who(member: Member, cast: Cast) -> Who:
    if member == cast.foe:
        return FOE
    if member == cast.scene:
        return SCENE
    if member == cast.hero:
        return HERO
    return Who(Role.SHEET, member.name, [member])
