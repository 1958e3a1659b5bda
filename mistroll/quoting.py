"""Quote and escape a user's text, so that shells and terminals treat the text literally."""

import re

# A word that needs no quotes in bash, zsh or fish: `sheets/ash.yaml` or `--set=level=2`.
_BARE_IN_POSIX = r"(?!=)[\w+./:,=-]+"
# A word that needs no quotes in PowerShell: `--dry-run` or `sheets/ash.yaml`, but not `-a.b`.
_BARE_IN_POWERSHELL = r"[\w+-]+|(?!-)[\w+./:=-]+"
# A control character such as Escape, a mark that breaks or reorders a line, or a surrogate.
_CONTROL = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def posix_word(word: str) -> str:
    """Quote a word so that bash, zsh and fish all read it literally."""
    if re.fullmatch(_BARE_IN_POSIX, word):
        return word
    if not re.search(r'["$`\\!]', word):
        return f'"{word}"'
    # fish treats a backslash in single quotes as an escape, so backslashes go outside the quotes.
    escaped = re.sub(r"['\\]", r"'\\\g<0>'", word)
    return f"'{escaped}'"


def powershell_word(word: str) -> str:
    """Quote a word for PowerShell, which also treats curly quotes as quotes."""
    if re.fullmatch(_BARE_IN_POWERSHELL, word) and word != "--":
        return word
    if not re.search('["$`“”„]', word):
        return f'"{word}"'
    doubled = re.sub("['‘’‚‛]", r"\g<0>\g<0>", word)
    return f"'{doubled}'"


def harmless(text: str) -> str:
    """Escape the characters in a text that would control a terminal or reorder a line."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))


def harmless_lines(text: str) -> str:
    """Escape a text as `harmless` does, but keep its line breaks."""
    return "\n".join(map(harmless, text.split("\n")))
