import pytest

UNA = """\
name: Una
story_themes:
  - {name: borrowed mule, tags: [sure hooves], weaknesses: [balks]}   # hers till spring
backpack:
  - rope
  - long bow: [barbed arrows, -slow to string]
"""


def test_their_tags_count_and_mark_no_improve(bare):
    bare.write("una", UNA)
    roll = bare("quick -H una -t mule -t hooves -t balks -t bow -t barbed -t string")
    assert (roll["power"], roll["changes"], roll["notes"]) == (2, [], [])
    assert "long bow  story theme, in the backpack" in bare.text("show una")


@pytest.mark.parametrize(("title", "part"), [("mule", "hooves"), ("bow", "barbed")])
def test_one_is_removed_whole_and_comes_back_whole(bare, title, part):
    bare.write("una", UNA)
    bare(f"quick -H una -b {part}")
    bare(f"mark una --remove {title} --backpack lamp")
    assert part not in bare.text("show una") and bare("show una")["scratched"] == []
    bare("undo")
    bare("undo")
    assert bare.read("una") == UNA


@pytest.mark.parametrize(
    "value", ["loss and redemption", "[loss, hope]", "3", "[{tags: [x]}]", "{act: {tags: {a: b}}}"]
)
def test_a_sheet_that_used_the_key_for_something_else_still_plays(bare, value):
    text = f"name: Cy\ntags: [oar]\nstory_themes: {value}\n"
    bare.write("cy", text)
    assert "cy.yaml:3: 'story_themes' is left alone" in bare.warning("quick -H cy -b oar")
    assert bare("show cy")["tags"] == ["oar"] and bare.read("cy").startswith(text)
