"""Keeping a user's text as text, in a shell and on a terminal."""

import re


def posix_word(word: str) -> str:
    """The word, quoted so that bash, zsh and fish all read the same."""
    if re.fullmatch(r"(?!=)[\w+./:,=-]+", word):
        return word
    if not re.search(r'["$`\\!]', word):
        return f'"{word}"'
    # fish reads a backslash inside single quotes, so it goes outside them like the quote does.
    return "'" + re.sub(r"['\\]", r"'\\\g<0>'", word) + "'"


def powershell_word(word: str) -> str:
    """The word, quoted for PowerShell, which takes curly quotes for quotes too."""
    if re.fullmatch(r"[\w+-]+|(?!-)[\w+./:=-]+", word) and word != "--":
        return word
    if not re.search('["$`“”„]', word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def harmless(text: str) -> str:
    """Spells out the characters that would steer a terminal or reorder a line."""
    if text.isprintable():
        return text
    steering = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(steering, lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))
