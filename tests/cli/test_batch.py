import json
import subprocess

import pytest
from terminals import Terminal

SCRIPT = """\
# the ambush
new challenge Piglet --from boar   # a copy
mistroll detailed "Strike, élan" -H ash -c piglet -t "fox's cunning" -t vain -m 3

spend -s wounded-max
undo
spend -s scared-max
show piglet
log
"""


def test_a_dry_run_shows_what_a_real_one_does_and_saves_nothing(play):
    play.write("script.txt", SCRIPT)
    before = play.files()
    dry = play.text("batch script.txt --seed 5 --dry-run --json")
    assert play.files() == before
    real = play.text("batch script.txt --seed 5 --json")

    def essence(output):
        lines = map(json.loads, output.replace('"saved": false', '"saved": true').splitlines())
        return [{k: v for k, v in line.items() if k not in ("time", "next")} for line in lines]

    assert essence(dry) == essence(real) and len(essence(real)) == 9
    assert list(play.marks("piglet")) == ["furious", "scared"]


def test_one_seed_covers_the_whole_run(bare):
    bare.write("script.txt", "roll d1000000\n" * 2)
    first, again, other = (bare.lines(f"batch script.txt --seed {seed}") for seed in (1, 1, 2))
    assert first == again != other and first[0] != first[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_script_saved_elsewhere(bare, encoding, newline):
    bare.write("script.txt", f"quick Élan -m 1{newline}quick Zoë{newline}".encode(encoding))
    assert [each["action"] for each in bare.lines("batch script.txt")] == ["Élan", "Zoë"]


@pytest.mark.parametrize(
    "bad", ["quick -H nobody", "quick --nope", "quick fox's", "batch", "play", "init", "dance"]
)
def test_a_refusal_names_its_line(bare, bad):
    bare.write("script.txt", f"quick One\n\n{bad}\nquick Two\n")
    status, out, err = bare.attempt("batch script.txt --json")
    assert (status, len(out.splitlines())) == (1, 1) and err.startswith("Error: line 3: ")
    status, out, _ = bare.attempt("batch script.txt --json --keep-going")
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, [each.get("action") or each["line"] for each in lines]) == (
        1,
        ["One", 3, "Two"],
    )
    assert len(bare.lines("log")) == 3


def test_a_batch_streams_and_holds_no_lock_while_it_waits(play):
    with play.spawn("batch --json", stdin=subprocess.PIPE) as process:
        for name in ("One", "Two"):
            process.stdin.write(f"quick {name}\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["action"] == name
            assert play("undo")["undone"]["action"] == name
    assert process.returncode == 0


def test_a_long_batch_shows_progress_on_a_terminal(bare):
    bare.write("script.txt", "quick --odds\n" * 200_000)
    with Terminal(
        ["sh", "-c", "exec mistroll batch script.txt >/dev/null"], bare.folder
    ) as terminal:
        terminal.wait_for(r"\[[#.]{30}\] +\d+% +[\d,]+ lines")
