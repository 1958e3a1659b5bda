"""The time that `import` takes for stat blocks in notes."""

from itertools import count

from bench import medians

BLOCK = """\
## Eel {number} ★★
*Watcher*

It waits under the bank, where the water is slow and brown.

**Limits:** Harm 3, Scare 2, Bribe –
**Tags & Statuses:** slick hide, long jaws, wary-2

### Threats & Consequences
- **Lunge**: It coils up.
  - It bites (wounded-2)
  - It drags you in (soaked-1 or off balance-2)
- **Thrash** → The bank gives way (give all heroes unsteady-1)

"""


def stat_blocks(new):
    bench = new()
    folders = count()

    def importing(blocks):
        text = "".join(BLOCK.replace("{number}", str(number)) for number in range(blocks))
        file = bench.write(f"{blocks}.md", text)
        return lambda: bench.run(f"mistroll import {file} -o .out/{next(folders)}")[0]

    one_roll = bench.timer("mistroll quick -H wren -t nimble --json")
    roll, some, many = medians(5, one_roll, importing(200), importing(800))
    yield (
        "import 200 stat blocks / roll",
        f"{some:.2f} s vs {roll:.2f} s",
        some / roll,
        "at most",
        6,
    )
    yield (
        "import 800 stat blocks / 200",
        f"{many:.2f} s vs {some:.2f} s",
        many / some,
        "at most",
        4.4,
    )
