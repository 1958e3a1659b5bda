"""Part of step 1: turns a table into the lines that say the same."""

import re
from typing import NamedTuple

from mistroll.games.mist.importers.notes.labels import (
    CONSEQUENCE_LISTS,
    FREE_TEXT,
    NAMING,
    TAG_LISTS,
    THREAT_LISTS,
    key_of,
    read_label,
)
from mistroll.games.mist.importers.notes.line import Line
from mistroll.games.mist.importers.notes.values import is_usual_limit

# This matches a header that says nothing about its column.
_PLAIN_HEADER = re.compile(
    r"(?i)|tiers?|max(imum)?|values?|level|effects?|stats?|field|details?|type|key|entry|attribute"
    r"|property|notes?|description|answer|question|response|info|item"
)
_TIER_CELL = re.compile(r"(?i)\d|\W|x|immune|")
_DIE_OR_COUNT = re.compile(r"(?i)#|no\.?|\d?d\d+|roll")
# This matches the header of a column that says whose Threat each row is.
_OWNER_HEADER = re.compile(r"(?i)(?:who|whose|owner|belongs to|(?:used |made )?by|from|actor)\??")
_COUNT_HEADER = re.compile(r"(?i)count|number|qty|quantity|how many|#|no\.?")


class Row(NamedTuple):
    number: int
    cells: list[Line]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


def table_lines(table: list[Row]) -> list[Line]:
    head, *body = table
    keys = list(map(key_of, head.texts))
    labelled_rows = [row for row in body if key_of(row.texts[0])]
    if body and len(labelled_rows) * 2 >= len(body) and not _has_label_columns(keys[1:], head):
        if len(keys) > 2 and not any(map(_PLAIN_HEADER.fullmatch, head.texts[1:])):
            lines = _records(_transposed(table))
        else:
            lines = _fields(table)
    elif body and _has_label_columns(keys, head):
        lines = _records(table)
    elif (
        len(body) == 1
        and all(map(_TIER_CELL.fullmatch, body[0].texts[1:]))
        and (not any(map(_PLAIN_HEADER.fullmatch, head.texts[1:])))
    ):
        lines = _limits_across(head, body[0])
    else:
        lines = _bullets(table)
    for line in lines[:1]:
        line.starts_paragraph = True
    return lines


def _has_label_columns(keys: list[str], head: Row) -> bool:
    """Return whether the header labels the columns, so that each row is a sheet or a Threat."""
    if any(key in (*THREAT_LISTS, "consequences") for key in keys) and len(head.cells) > 1:
        return True
    headers = [text for text in head.texts[-len(keys) :] if not _PLAIN_HEADER.fullmatch(text)]
    labels = set(map(key_of, headers)) - {"", *FREE_TEXT}
    limits = set(filter(is_usual_limit, headers))
    return bool(labels) and len(labels | limits) > 1


def _transposed(table: list[Row]) -> list[Row]:
    columns = zip(*(row.cells for row in table), strict=False)
    for row in table:
        for cell in row.cells:
            cell.number = row.number
    return [Row(table[0].number, list(column)) for column in columns]


def _labelled(label: str, cell: Line, number: int, indent: int = 0) -> Line:
    text = f"{label.rstrip(':')}: {cell.text}"
    return Line(cell.number or number, text, indent, emphasized=cell.emphasized)


def _records(table: list[Row]) -> list[Line]:
    """Return a labelled line for each cell. A repeated or empty name continues the row above."""
    head, *body = table
    labels = _column_labels(head.texts)
    keys = list(map(key_of, labels))
    order = sorted(range(len(labels)), key=lambda at: keys[at] not in NAMING)
    lines = []
    has_tags = False  # whether a row since the latest name had tags
    above: list[str] = []
    for row in body:
        is_same = True
        for at in order:
            if at >= len(row.cells) or _DIE_OR_COUNT.fullmatch(labels[at]):
                continue
            text = row.cells[at].text
            is_same = is_same and [text] == above[at : at + 1]
            is_empty = not text or (keys[at] and not re.search(r"[\w★⭐●*]", text))
            if is_empty or is_same or (keys[at] == "type" and key_of(text) in TAG_LISTS):
                continue
            is_nested = keys[at] in ("consequences", "description")
            label = labels[at]
            if keys[at] in NAMING:
                has_tags = False
            elif keys[at] == "tags":
                label = _label_of_tags(row, label, goes_on=has_tags)
                has_tags = True
            lines.append(_labelled(label, row.cells[at], row.number, 2 * is_nested))
        above = row.texts
    return lines


def _label_of_tags(row: Row, header: str, *, goes_on: bool) -> str:
    """Return the label of a cell of tags, which another cell may call a weakness."""
    if any(key_of(text) == "weaknesses" for text in row.texts):
        return "Weakness"
    return "Tag" if goes_on else header  # A second `Tags` would start another theme.


def _column_labels(headers: list[str]) -> list[str]:
    """Return a label for each column, also where its header is none."""
    labels = list(headers)
    keys = list(map(key_of, headers))
    first = 1 if _DIE_OR_COUNT.fullmatch(headers[0]) else 0
    leads_to_threats = "threats" in keys[first + 1 :] or "consequences" in keys[first + 2 :]
    if leads_to_threats and _OWNER_HEADER.fullmatch(headers[first]):
        labels[first] = "Challenge"
        keys[first] = "challenge"
    has_threats = any(key in THREAT_LISTS for key in keys)
    has_consequences = any(key in CONSEQUENCE_LISTS for key in keys)
    is_of_sheets = any(key in ("limits", "rating", "weaknesses", "challenges") for key in keys)
    if not is_of_sheets and (has_threats or has_consequences):
        threat = next((at for at, key in enumerate(keys) if key in THREAT_LISTS), first)
        if threat == first and keys[first] == "challenge" and keys[first + 1 : first + 2] == [""]:
            threat += 1
        is_named = keys[first] in (*NAMING[1:], *THREAT_LISTS)
        if not is_named and keys[first] not in CONSEQUENCE_LISTS:
            threat = first
        for at in range(threat, len(keys)):
            if at == threat:
                labels[at] = "Vignette" if keys[at] == "vignettes" else "Threat"
            elif keys[at] in CONSEQUENCE_LISTS or (at == len(keys) - 1 and not has_consequences):
                labels[at] = "Consequences"
            elif keys[at] in ("", *THREAT_LISTS):
                labels[at] = "Description"
        return labels
    has_names = any(key in NAMING for key in keys)
    if not headers[first] or not (has_names or keys[first]):
        labels[first] = headers[first] if headers[first].lower() in ("scene", "journey") else "Name"
    for at, key in enumerate(keys):
        if key in CONSEQUENCE_LISTS and key != "general":
            labels[at] = "Consequences"
        elif key == "threats" and not has_consequences:
            labels[at] = "Threats"
    return labels


def _fields(table: list[Row]) -> list[Line]:
    """Return `label: value` for each row. A row with no label continues the row above."""
    head, *body = table
    lines = []
    if key_of(head.texts[0]) and not all(map(_PLAIN_HEADER.fullmatch, head.texts[1:])):
        body = table
    elif not all(map(_PLAIN_HEADER.fullmatch, head.texts)):
        titles = [text for text in head.texts if not _PLAIN_HEADER.fullmatch(text)]
        lines.append(Line(head.number, " | ".join(titles), lead=titles[0], is_bold=True))
    label = ""
    for row in body:
        label = row.texts[0] or label
        value = _joined(row, row.cells[1:], " → " if key_of(label) in THREAT_LISTS else ", ")
        if key_of(label) == "consequences":
            lines.append(_labelled("Consequences", value, row.number, 2 * (label[-1] != "s")))
        elif value.text:
            lines.append(_labelled(label, value, row.number))
        elif row.texts[0]:
            lines.append(Line(row.number, label, lead=label, is_bold=True))
    return lines


def _limits_across(head: Row, row: Row) -> list[Line]:
    pairs = zip(head.texts, row.texts, strict=False)
    limits = [f"{name} {tier}" for name, tier in pairs if tier and _TIER_CELL.fullmatch(tier)]
    return [Line(row.number, f"Limits: {', '.join(limits)}")]


def _bullets(table: list[Row]) -> list[Line]:
    """Return a bullet for each row, below the label that the first header may be."""
    head, *body = table
    lines = []
    key = key_of(head.texts[0])
    is_counted = any(map(_COUNT_HEADER.fullmatch, head.texts[1:2]))
    if key == "challenge":
        lines.append(Line(head.number, "Challenges:"))
    elif key and key not in NAMING and not re.search(r"\d", "".join(head.texts)):
        lines.append(Line(head.number, f"{head.texts[0]}:"))
    elif not (key in NAMING or all(map(_PLAIN_HEADER.fullmatch, head.texts))):
        body = table
    for row in body:
        first, *rest = row.cells
        details = _joined(row, rest, " — ")
        joint = " x" if is_counted and details.text[:1].isdigit() else ": "
        details.text = joint.join(filter(None, [first.text, details.text]))
        details.marker = "" if read_label(details.text) else "-"
        if details.text:
            lines.append(details)
    return lines


def _joined(row: Row, cells: list[Line], joint: str) -> Line:
    text = joint.join(cell.text for cell in cells if cell.text)
    emphasized = tuple(each for cell in cells for each in cell.emphasized)
    return Line(row.number, text, emphasized=emphasized)
