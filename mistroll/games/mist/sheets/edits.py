"""The changes that play makes to a sheet, each with the text that reports the change."""

from mistroll.games.mist.sheets.keys import PROMISE_TRACK, THEME_TRACK
from mistroll.games.mist.sheets.sheet import MistSheet, Tag
from mistroll.model.draft import Draft
from mistroll.names import fold
from mistroll.phrases import counted


def scratch(draft: Draft, tag: Tag, how: str = "scratched") -> None:
    if tag.temporary:
        draft.remove_name(tag.sheet, tag.key, tag.written, f"{tag.name}: {how}, and gone")
    elif fold(tag.name) not in draft.now(tag.sheet).scratched:
        draft.add_name(tag.sheet, ("scratched",), tag.name, f"{tag.name}: {how}")


def recover(draft: Draft, sheet: MistSheet, name: str, how: str = "recovered") -> None:
    draft.set(sheet, ("scratched", name), None, f"{name}: {how}")


def improve(draft: Draft, sheet: MistSheet, theme: str, marks: int = 1) -> None:
    """Mark Improve on a theme. A nascent theme earns an improvement at once instead."""
    now = draft.at(sheet, ("themes", theme))
    if now["nascent"] and marks:
        earn_improvements(draft, sheet, theme, 1)
        return
    filled, left = divmod(now["improve"] + marks, THEME_TRACK)
    if left:
        text = f"{theme}: Improve {left}/{THEME_TRACK}"
    else:
        text = f"{theme}: Improve {THEME_TRACK}/{THEME_TRACK}, track emptied"
    draft.set(sheet, ("themes", theme, "improve"), left, text)
    if filled:
        earn_improvements(draft, sheet, theme, filled)


def earn_improvements(draft: Draft, sheet: MistSheet, theme: str, count: int) -> None:
    total = draft.at(sheet, ("themes", theme, "improvements")) + count
    text = f"{theme}: an improvement is earned ({counted(total, 'improvement')} in all)"
    draft.set(sheet, ("themes", theme, "improvements"), total, text)


def promise(draft: Draft, sheet: MistSheet, marks: int) -> None:
    """Mark a hero's Promise. A full track earns a Moment of Fulfillment; the rest carries over."""
    if "promise" not in sheet.data:
        return
    filled, left = divmod(draft.at(sheet, ("promise",)) + marks, PROMISE_TRACK)
    draft.set(sheet, ("promise",), left, f"Promise {left}/{PROMISE_TRACK}")
    if filled:
        total = draft.at(sheet, ("fulfillments",)) + filled
        draft.set(sheet, ("fulfillments",), total, f"a Moment of Fulfillment ({total} to spend)")


def carry_over(draft: Draft, sheet: MistSheet) -> None:
    """Empty the Improve and Promise tracks that a direct edit filled, and grant their rewards."""
    for change in draft.changes:
        if change.sheet.id != sheet.id or not isinstance(change.after, int):
            continue
        if change.entry[2:] == ("improve",) and change.after >= THEME_TRACK:
            improve(draft, sheet, change.entry[1], marks=0)
        elif change.entry == ("promise",) and change.after >= PROMISE_TRACK:
            promise(draft, sheet, marks=0)


def mark_weakness(draft: Draft, weakness: Tag, again: bool = False) -> list[str]:
    """Mark Improve for a weakness and return notes. `again`: this roll has marked the theme."""
    if weakness.story_theme or not weakness.sheet.data["themes"]:
        return []
    if weakness.theme is None:
        return [f"'{weakness.name}' belongs to no theme, so it marks no Improve."]
    rule = weakness.sheet.rules.mark_improve
    if rule == "never" or (rule == "theme" and again):
        what = "further Improve" if again else "Improve"
        return [f"House rule: '{weakness.name}' marks no {what}."]
    improve(draft, weakness.sheet, weakness.theme)
    return []


def set_marks(draft: Draft, sheet: MistSheet, name: str, sign: str, marks: list[int]) -> None:
    """Set the marks of a status. With no marks, remove the status."""
    was = draft.original(sheet).status(name)
    if marks:
        track = {"name": name, "sign": sign, "marks": marks}
        text = f"{name}-{marks[-1]}"
    else:
        track = None
        text = "gone"
    if was:
        text = f"{name}-{was.tier} → {text}"
        if marks and sign == "+" and was.good is False:
            text += ", and now good"
        elif marks and sign == "-" and was.good:
            text += ", and now bad"
    draft.set(sheet, ("statuses", name), track, text)
