import pytest

MAP = "--map salt-marches"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("ladder pray -H hedda -c toll-bridge", "Hedda: Pray. The next to act cannot be cursed."),
        ("forts initiative -H ysolde -H corvin --dice 1,4", "Initiative. Ysolde, then Corvin."),
        ("forts inspire -H ysolde --ally corvin", "Ysolde: Inspire. +"),
        ("forts exert Heave -H corvin --con 2", "Corvin: Heave (Exert). 2 Con powers up a skill."),
        ("forts rest -H corvin", "Corvin: Rest. Regains 4 stamina."),
        (f"overworld tag ford {MAP}", "Salt Marches gains the players' tag ford."),
        (f"overworld tag fog 'It is late.' --gm {MAP}", "gains the GM's tag fog: It is late."),
        (f"overworld invoke causeway {MAP}", "+2 to the roll at hand."),
        (f"overworld faction Eelers enemy {MAP}", "Eelers is now an enemy."),
        (f"overworld faction Eelers neutral {MAP}", "Eelers is now neutral."),
    ],
)
def test_a_recap_tells_the_deeds_that_have_no_roll(bare, line, told):
    bare("init")
    bare(line)
    assert told in " ".join(bare.text("recap").split())
