"""What a hero's page says about a Consequence that names something hidden."""

from servers import fetch, spawned

LURKER = """\
    name: Thing Below
    tags: [talons]
    limits: {harm: 3}
    consequences: ["The Thing Below rakes you with its talons ({cut-1})"]
    """


def test_a_due_consequence_is_offered_without_its_hidden_names(mill):
    mill.write("lurker", LURKER)
    mill("scene add lurker --hidden")
    mill("mark lurker --hide talons")
    mill("quick -H ash -c lurker --dice 1,2")
    with spawned(mill) as (_, links):
        page = fetch(links["ash"]).text
    assert "A Consequence is due" in page
    assert "Something unseen" in page
    assert "rakes you" not in page
    assert "Thing Below" not in page
    assert "talons" not in page
