"""Obsidian's `[!secret]` callouts in a stat block."""

import pytest

SECRET = "It guards the drowned bell."


@pytest.mark.parametrize(
    "callout",
    [
        f"> [!secret] {SECRET}",
        f"> [!secret]\n> {SECRET}",
        f"> [!SECRET]-\n> {SECRET}",
        f"> [!secret] Secrets\n> {SECRET}",
    ],
)
def test_a_secret_callout_goes_to_the_secrets_and_nowhere_else(bare, callout):
    bare.write("notes.md", f"# Eel\n\nLimits: harm 3\n\n{callout}\n")
    bare("import notes.md -o foes")
    assert bare("show foes/eel.yaml")["secrets"] == [SECRET]
    assert bare.read("foes/eel").count(SECRET) == 1
