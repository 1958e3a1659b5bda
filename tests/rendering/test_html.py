import re


def test_every_description_in_a_list_has_its_term(bare):
    bare("init")
    bare("quick -H wren")
    bare("note Rain")
    for line in ("show", "recap"):
        page = bare.text(f"{line} --format html")
        assert page.count("<dd") == page.count("</dt><dd>") > 0
        assert not re.search(r"<dl>\s*</dl>|<dt></dt>", page)
    assert "<p>• Rain</p>" in page


def test_a_threats_description_comes_before_its_consequences(bare):
    bare.write("ogre", "threats: [{name: Roar, description: It rears., consequences: [Ouch]}]\n")
    assert "<p>It rears.</p>\n<p>• Ouch</p>" in bare.text("show ogre --format html")
