"""Finds the words of a Consequence that tell the story, apart from its rules text."""

from mistroll.games.mist.reading.cast import Cast
from mistroll.games.mist.reading.leftovers import unread_clauses
from mistroll.games.mist.reading.scanning import Scan
from mistroll.games.mist.reading.tokens import Kind, Token


def narration_in(text: str, foe: str) -> str:
    """Return a text without its brackets of rules, or "" if rules are all that it has."""
    scan = Scan(text, Cast.named(foe))
    tokens = scan.cursor.tokens
    rules = {at for each in scan.statements for at in range(each.start, each.end)}
    rules.update(at for clause in unread_clauses(scan) for at in clause)
    brackets = {tokens[at].bracket for at in rules} - {0}
    outside = [at for at, token in enumerate(tokens) if token.bracket not in brackets]
    if all(at in rules or tokens[at].kind is Kind.BREAK for at in outside):
        return ""
    kept = []
    position = 0
    for bracket in sorted(brackets):
        kept.append(text[position : tokens[bracket - 1].start].rstrip())
        position = max(position, _end_of_bracket(tokens, bracket))
    kept.append(text[position:])
    # The second choice of a Consequence starts with the word that joined it to the first.
    return "".join(kept).strip().removeprefix("or ")


def _end_of_bracket(tokens: list[Token], bracket: int) -> int:
    """Return where the text goes on after the round brackets whose first token is `bracket`."""
    outer = tokens[bracket - 1].bracket
    for token in tokens[bracket:]:
        if token.bracket == outer:
            return token.end
    return tokens[-1].end
