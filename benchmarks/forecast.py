"""The time of `forecast --scene`."""

from bench import paired

BOSS = """\
tags: [plate]
statuses: [+relentless-2]
mights: [{name: towering, level: adventure}]
limits: {harm: 5}
consequences: ["{wounded-3}"]
"""
SCENE = """\
kind: scene
heroes: [wren, halvard, third]
challenges: [mire-hound, mire-hound, market-guard, boss]
"""


def scene_forecast(new):
    """Three heroes against four foes, at four Powers."""
    bench = new()
    bench.run("mistroll new hero Third")
    bench.write("sheets/boss.yaml", BOSS)
    bench.run("mistroll mark mire-hound --set template=true")
    bench.write("sheets/brawl.yaml", SCENE)
    forecast, roll, ratio = paired(
        9,
        bench.timer("mistroll forecast --scene brawl --json"),
        bench.timer("mistroll quick -H wren -t nimble --json"),
    )
    figures = f"{forecast * 1000:.0f} ms vs {roll * 1000:.0f} ms"
    yield "forecast, three against four / roll", figures, ratio, "at most", 10
