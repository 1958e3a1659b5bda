import json
import shutil
import subprocess

import pytest
from folders import ROOT
from terminals import Terminal, with_mistroll

from mistroll.cli.completion import SCRIPTS, at_cursor, offers
from mistroll.cli.console import new_console

SHELLS = {
    "bash": ("bash --norc --noprofile", 'eval "$(mistroll completions bash)"'),
    "zsh": ("zsh -f", 'autoload -U compinit; compinit -u -D; eval "$(mistroll completions zsh)"'),
    "fish": ("fish --no-config", "mistroll completions fish | source"),
}
ODD_TAGS = [
    "épée d'argent",
    "keen ears",
    "fox's cunning",
    "salt, flour",
    "a $5 (fake!) coin",
    "note: sharp",
    'the "eye"',
]
# What is typed before Tab, and the tag that must arrive.
TYPED = {
    "-t ép": "épée d'argent",
    "-t kee": "keen ears",
    "-t keen\\ e": "keen ears",
    '-t "keen e': "keen ears",
    "-t fox": "fox's cunning",
    '-t "fox': "fox's cunning",
    "-t 'fox": "fox's cunning",
    "-t sal": "salt, flour",
    "-t a": "a $5 (fake!) coin",
    '-t "a': "a $5 (fake!) coin",
    "-t note:": "note: sharp",
    "-t the": 'the "eye"',
    "--tag=kee": "keen ears",
    "-t -kee": "keen ears",
    "-t KEE": "keen ears",
    "-t cunn": "fox's cunning",
    "--bu\tkee": "keen ears",
}


def offered(line):
    before, _, after = line.partition("|")
    return offers(before, after, new_console())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("qu", ["quick"]),
        ("ladder s", ["skill", "step"]),
        ("help qu", ["quick"]),
        ("quick -t help --bu", ["--burn"]),
        ("ladder step ", ["up", "down"]),
        ("quick --st", ["--status", "--stance"]),
        ("untrained --stance be", ["before", "beside", "behind"]),
        ("quick --might=ex", ["--might=extremely-favored", "--might=extremely-imperiled"]),
        ("quick -H b", ["bea"]),
        ("quick -c m", ["market-guard", "mire-hound", "mob"]),
        ("quick --with b", ["band", "bea"]),
        ("ladder skill -H ", ["anselm", "hedda", "quill"]),
        ("quick -H ./b", ["./band.yaml", "./bea.yaml", "./boar.yaml"]),
        ("quick -H ash -t qui", ["quick fingers", "quick wit"]),
        ("quick -t tu| -c boar", ["tusks"]),
        ("quick -H ash -c bea -t hat", ["ash/hatchet", "bea/hatchet"]),
        ("quick -H ash -c boar -t bo/", ["bo/tusks", "bo/bristles", "bo/poor sight"]),
        ("quick -H ash -c boar -b s", ["salt, flour and lard"]),
        ("quick -H bea -c boar -s ", ["blessed", "tired", "furious"]),
        ("suffer -H ash -s hob", ["hobbled-"]),
        ("mark ash --improve fi", ["fiddler"]),
        ("threat boar P", ["Paw the ground"]),
        ("forecast -c boar --limit s", ["scare"]),
        ("overworld check --map salt --weakness ", ["curfew"]),
        ("quick -H nobody -t ", []),
        ("dance -t ", []),
    ],
)
def test_what_is_offered(play, line, words):
    assert offered(line) == words


def test_defaults_and_the_latest_roll_are_known(play):
    play("use -H ash -c boar")
    assert (offered("quick -t tu"), offered("threat Sq")) == (["tusks"], ["Squeal"])
    play("detailed -c crow -b lantern -t keen -m 1")
    assert (offered("quick -t lan"), offered("spend --recover ")) == ([], ["lantern"])
    assert offered("spend --scratch wi") == offered("amend -t win") == ["wings"]
    assert offered("amend --drop ") == ["crow", "lantern", "keen ears", "modifier"]


@pytest.mark.parametrize("shell", SCRIPTS)
def test_the_command_prints_the_script_in_the_folder(bare, shell):
    script = ROOT / "completions" / SCRIPTS[shell]
    assert bare.text(f"completions {shell}") == script.read_text()


@pytest.mark.parametrize("shell", [*SHELLS, "play"])
def test_pressing_tab(bare, shell):
    if shell != "play" and not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    bare.write("cy", json.dumps({"tags": ODD_TAGS}))
    bare.write("broken", "tags: [")
    command, setup = SHELLS.get(shell, ("mistroll play", "use"))
    program = "" if shell == "play" else "mistroll "
    with Terminal(command.split(), bare.folder) as terminal:

        def run(keys):
            terminal.type(f"{program}{keys} --json\n")
            report, before = terminal.wait_for(r'(\{"[^\r\n]*\})\r\n')
            terminal.wait_for("[>#$%][ \r\x1b]")
            return json.loads(report), before

        terminal.wait_for("[>#$%][ \r\x1b]")
        terminal.type(f"{setup}\n")
        run("use -H cy")
        for keys, tag in TYPED.items():
            assert [f["name"] for f in run(f"qui\t--dry-run {keys}\t")[0]["factors"]] == [tag], keys
        roll, screen = run("quick -H broken -t \t\x15" + program + "roll 1")
        assert roll["total"] == 1 and "Error" not in screen and "Traceback" not in screen


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_tab_in_powershell_gives_lines_that_run(bare):
    bare.write("cy", json.dumps({"tags": ODD_TAGS}))
    typed = {keys: tag for keys, tag in TYPED.items() if not set(keys) & set("\\\t")}
    script = """
        mistroll completions powershell | Out-String | Invoke-Expression
        foreach ($line in $env:LINES_TYPED | ConvertFrom-Json) {
            $tab = TabExpansion2 $line $line.Length
            $whole = $line.Substring(0, $tab.ReplacementIndex)
            Invoke-Expression ($whole + $tab.CompletionMatches[0].CompletionText + ' --json')
        }"""
    lines = json.dumps([f"mistroll quick -H cy --dry-run {keys}" for keys in typed])
    env = with_mistroll(bare.folder) | {"LINES_TYPED": lines, "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    printed = subprocess.check_output(["pwsh", "-NoProfile", "-Command", script], env=env)
    names = [json.loads(line)["factors"][0]["name"] for line in printed.splitlines()]
    assert names == list(typed.values())


def test_a_tag_that_counts_a_tier_is_offered_with_that_worth(play):
    play.write("cy", "name: Cy\nkind: hero\ntags: [enraged-3]")
    _, found = at_cursor("quick -H cy -t enr", "", new_console())
    assert found == [("enraged-3", "Cy +3")]
