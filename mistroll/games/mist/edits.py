"""The marks that play leaves on a sheet, each as a change with its wording."""

from mistroll.games.mist.held import Tag
from mistroll.games.mist.keys import THEME_TRACK
from mistroll.games.mist.sheet import MistSheet
from mistroll.model.draft import Draft
from mistroll.names import counted, fold


def scratch(draft: Draft, tag: Tag, how: str = "scratched") -> None:
    if tag.temporary:
        draft.remove_name(tag.sheet, tag.key, tag.written, f"{tag.name}: {how}, and gone")
    elif fold(tag.name) not in draft.now(tag.sheet).scratched:
        draft.add_name(tag.sheet, ("scratched",), tag.name, f"{tag.name}: {how}")


def recover(draft: Draft, sheet: MistSheet, name: str, how: str = "recovered") -> None:
    draft.set(sheet, ("scratched", name), None, f"{name}: {how}")


def improve(draft: Draft, sheet: MistSheet, theme: str) -> None:
    now = draft.now(sheet).at(("themes", theme))
    filled, marks = divmod(now["improve"] + 1, THEME_TRACK)
    text = f"{theme}: Improve {marks or THEME_TRACK}/{THEME_TRACK}"
    draft.set(
        sheet, ("themes", theme, "improve"), marks, text + ("" if marks else ", track emptied")
    )
    if filled:
        total = now["improvements"] + filled
        text = f"{theme}: an improvement is earned ({counted(total, 'improvement')} in all)"
        draft.set(sheet, ("themes", theme, "improvements"), total, text)


def mark_weakness(draft: Draft, weakness: Tag) -> list[str]:
    """Returns notes."""
    if weakness.story_theme:
        return []
    if weakness.theme is None:
        return [f"'{weakness.name}' belongs to no theme, so it marks no Improve."]
    improve(draft, weakness.sheet, weakness.theme)
    return []


def set_marks(draft: Draft, sheet: MistSheet, name: str, sign: str, marks: list[int]) -> None:
    was = draft.original(sheet).status(name)
    now = f"{name}-{marks[-1]}" if marks else "gone"
    text = f"{name}-{was.tier} → {now}" if was else now
    if was and marks and sign and was.good is not None and was.good != (sign == "+"):
        text += f", and now {'bad' if was.good else 'good'}"
    track = {"name": name, "sign": sign, "marks": marks} if marks else None
    draft.set(sheet, ("statuses", name), track, text)
