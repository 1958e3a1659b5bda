"""Rolling for nobody."""


def test_no_hero_leaves_the_defaults_and_the_scenes_heroes_out(mill):
    mill("use -H ash --with bea")
    roll = mill("quick --no-hero -t -reckless -t +high")
    assert (roll["hero"], roll["allies"], roll["changes"]) == (None, [], [])
    assert [factor["source"] for factor in roll["factors"]] == [None, None]


def test_an_npc_rolls_with_all_its_tags(play):
    assert play("q --no-hero --with boar tusks bristles")["power"] == 2
    assert "lends one" in play.refusal("q ash --with boar tusks bristles")


def test_its_follow_ups_are_for_nobody_too(mill):
    roll = mill("detailed scare -c crow --no-hero --dice 6,6")
    assert roll["next"][0] == "mistroll spend --no-hero -s scared-1"
    assert mill(roll["next"][0].removeprefix("mistroll "))["effects"][0]["on"] == "Crow"


def test_a_hero_and_no_hero_are_refused(play):
    assert "opposites" in play.refusal("q ash --no-hero", status=2)


def test_a_spell_takes_no_hero_and_a_modifier(bare):
    bare("use -H ysolde")
    spell = bare("forts spell --no-hero --int 4 --effects 1 -m -2")
    assert (spell["hero"], spell["dc"]) == (None, 7)


def test_a_recap_does_not_give_the_party_a_roll_for_nobody(play):
    play("quick Wait --no-hero -m 1")
    play("quick Dig --no-hero --with boar -t tusks")
    recap = play.text("recap")
    assert "Someone: “Wait.”" in recap and "Boar: “Dig.”" in recap
    assert "The party" not in recap
    play("quick Run -m 1")
    assert "The party: “Run.”" in play.text("recap")


def test_a_recap_tells_the_cost_of_a_push_without_a_hero(play):
    play("detailed Run -m 1 --dice 5,5")
    play("push")
    assert "The party: “Run.” It worked, at a cost." in play.text("recap")
    play("detailed Wait --no-hero -m 1 --dice 5,5")
    play("push --no-hero")
    assert "Someone: “Wait.” It worked, at a cost." in play.text("recap")
