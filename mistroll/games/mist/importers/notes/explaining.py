"""Says what became of each row of the notes, for `import --explain`."""

from typing import TypedDict

from mistroll.games.mist.importers.notes.line import Line, Role
from mistroll.games.mist.importers.notes.reader import Notes, Use


class ExplainedRow(TypedDict):
    file: str
    line: int
    roles: list[str]  # a row with several labels has several
    sheet: str | None  # None if the row is outside any block
    text: str


def explain(notes: Notes, text: str, file: str) -> list[ExplainedRow]:
    """Return each row that has text, with its roles. A row that is only markup has none."""
    by_row: dict[int, list[Use]] = {}
    for use in notes.uses:
        for number in range(use.line.number, use.line.number + use.line.more_rows + 1):
            by_row.setdefault(number, []).append(use)
    rows: list[ExplainedRow] = []
    for number, row in enumerate(text.split("\n"), 1):
        if not row.strip():
            continue
        uses = by_row.get(number, [])
        roles = list(dict.fromkeys(map(_role_in_words, uses)))
        sheet = uses[0].sheet.name if uses and uses[0].sheet else None
        rows.append({"file": file, "line": number, "roles": roles, "sheet": sheet, "text": row})
    return rows


def _role_in_words(use: Use) -> str:
    line = use.line
    if use.sheet is None:
        return "outside"
    if line.role is Role.NAME:
        return f"name: {use.kind}"
    if line.role is Role.CONSEQUENCE and line.key == "general":
        return "general Consequence"
    if line.role in (Role.THREAT, Role.CONSEQUENCE):
        return line.role.value
    return f"{line.role.value}: {_destination(line)}"


def _destination(line: Line) -> str:
    if line.role is Role.LABEL:
        return line.key or line.label
    if line.key == "threats":
        return "its Threat"
    return line.key or "not understood"
