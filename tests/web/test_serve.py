"""Starting and stopping the server, and its links."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from servers import PATIENCE, fetch, post, sent, serving, spawned, token_of, update
from terminals import Terminal

from mistroll import Campaign, run
from mistroll.web import server

WEB_PACKAGES = {"starlette", "uvicorn", "jinja2", "segno", "ifaddr", "anyio", "h11"}


def tokens(links):
    return {seat: token_of(link) for seat, link in links.items()}


def test_links_survive_a_restart_until_they_are_replaced(mill):
    with serving() as first:
        assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}", e) for e in first.values())
    with serving() as second:
        assert tokens(second) == tokens(first) and len(set(first.values())) == 3
    with spawned(mill, "--new-links") as (_, third):
        assert not set(tokens(third).values()) & set(tokens(first).values())
        base = third["ash"].rpartition("/")[0]
        assert fetch(f"{base}/{token_of(first['ash'])}").status == 404
    with serving() as fourth:
        assert tokens(fourth) == tokens(third)


@pytest.mark.unix("file modes")
def test_tokens_are_in_one_private_file_outside_the_campaign(mill):
    with serving() as links:
        post(links["ash"], line="q hatchet")
        assert token_of(links["bea"]) not in fetch(links["ash"]).text + fetch(links["table"]).text
    (path,) = (p for p, held in mill.files().items() if token_of(links["ash"]).encode() in held)
    assert mill.folder not in path.parents
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_killing_the_server_loses_nothing(mill):
    mill("d ash hatchet keen 6,6")
    with spawned(mill) as (process, links):
        assert post(links["ash"], line="s boar wounded-2").status == 200
        assert post(links["bea"], line="q brawny : I lift the beam").status == 200
        process.kill()
    with serving() as links:
        assert "I lift the beam" in fetch(links["bea"]).text
    assert mill.marks("boar")["wounded"] == [2]
    assert mill("approve")["action"] == "I lift the beam"


@pytest.mark.unix("Ctrl-C as a signal")
def test_ctrl_c_ends_the_server_quietly_with_a_page_open(mill):
    with spawned(mill) as (process, links), closing(sent(links["ash"])) as page:
        page.getresponse().read()
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(timeout=PATIENCE), process.returncode) == ("", "", 0)


def test_a_port_in_use_is_refused_and_replaces_no_link(mill):
    with serving(), socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        told = " ".join(mill.refusal(f"serve --port {port} --new-links").split())
    assert f"Cannot listen on 127.0.0.1, port {port}" in told and "--port 0" in told


def test_serving_needs_a_campaign(play):
    assert "mistroll init" in play.refusal("serve --port 0")


@pytest.fixture
def network(monkeypatch):
    """Invented interfaces, and a listening call that only records its address."""
    network = SimpleNamespace(adapters={"lo": "127.0.0.1"}, asked=[])

    short_names = {"Ethernet Adapter #2": "vEthernet (Default Switch)"}

    def adapters():
        return [
            SimpleNamespace(
                nice_name=name, ips=[SimpleNamespace(ip=ip, nice_name=short_names.get(name, name))]
            )
            for name, ip in network.adapters.items()
        ]

    def listen(address, family):
        network.asked.append(address)
        return SimpleNamespace(getsockname=lambda: (address[0], 4321))

    monkeypatch.setattr("ifaddr.get_adapters", adapters)
    monkeypatch.setattr("socket.create_server", listen)
    monkeypatch.setattr(server.Server, "run", lambda self, after_look: None)
    return network


def test_lan_links_have_the_address_that_phones_can_reach(mill, network):
    assert "on no network" in mill.refusal("serve --lan --port 0")
    network.adapters |= {"docker0": "172.17.0.1", "en1": "169.254.3.3", "en2": ("fe80::1", 0, 0)}
    network.adapters |= {"wlan0": "192.168.7.20"}
    assert mill("serve --lan --port 0")["table"].startswith("http://192.168.7.20:4321/")
    assert network.asked == [("0.0.0.0", 0)]
    assert "Pick one" in mill.refusal("serve --lan --host 127.0.0.1 --port 0", 2)


@pytest.mark.parametrize(
    "name",
    [
        "tun0",
        "utun4",
        "wg0",
        "bridge100",
        "TAP-Windows Adapter V9",
        "Microsoft Hyper-V Network Adapter",
        "VMware Virtual Ethernet Adapter for VMnet8",
        "Ethernet Adapter #2",
    ],
)
def test_lan_passes_over_virtual_adapters_and_offers_their_addresses(mill, network, name):
    network.adapters = {"lo": "10.255.255.254", name: "10.8.0.2", "Wi-Fi": "192.168.7.20"}
    printed = mill.text("serve --lan --port 0")
    assert set(re.findall(r"http://([\d.]+)", printed)) == {"192.168.7.20"}
    assert re.findall(r"--host (\S+)", printed) == ["10.8.0.2"]


def test_a_new_or_renamed_hero_gets_a_link_from_the_running_server(mill):
    with spawned(mill) as (process, links):
        mill.write("cora", mill.read("bea").replace("Bea", "Cora"))
        cora = json.loads(process.stdout.readline())["heroes"]["cora"]
        assert "Cora" in fetch(cora).text
        mill("rename cora Dora")
        heroes = json.loads(process.stdout.readline())["heroes"]
        assert "Dora" in fetch(heroes["dora"]).text
        assert fetch(cora).status == 404
        assert heroes["ash"] == links["ash"]


def test_a_serving_prompt_names_broken_files_and_prints_links(mill):
    command = ["mistroll", "play", "--serve", "--port", "0"]
    with Terminal(command, mill.folder, size=(120, 200)) as terminal:
        terminal.shows("Spotlight")
        mill.write("cora", mill.read("bea").replace("Bea", "Cora"))
        mill.write("crow", "limits: {harm: [")
        terminal.shows(r"(?s)cannot use \S*crow.yaml.*Cora has a new link")
        terminal.type("\r")
        terminal.shows(r"Cora\s+http://", anywhere=True)
        terminal.type("serve\r")
        terminal.shows(r"(?s)> serve\n.*Shared screen\s+http://", anywhere=True)


def test_a_qr_code_sets_its_own_colours_on_a_terminal(mill, network, monkeypatch):
    monkeypatch.setattr("mistroll.cli.output.is_screen", lambda stream: True)
    rows = [line for line in mill.text("serve").splitlines() if "█" in line]
    assert rows and all(line.startswith("\x1b[38;5;231;48;5;16m") for line in rows)
    assert all(line.endswith("\x1b[0m") for line in rows)


def test_by_default_it_listens_on_loopback_and_prints_a_code_for_each_link(mill, network):
    printed = mill.text("serve")
    assert network.asked == [("127.0.0.1", 8642)] and "add --lan" in printed
    links = re.findall(r"http://\S+", printed)
    assert len(links) == 3 and all(
        server.Server.qr_code(link, in_colour=False) in printed for link in links
    )


@pytest.mark.parametrize("line", ["quick -H ash -t hatchet", "--help", "serve --help"])
def test_other_commands_import_no_web_package(mill, line):
    command = [sys.executable, "-X", "importtime", "-m", "mistroll", *line.split()]
    timings = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    imported = set(re.findall(r"(?m)\| +(\w+)[\w.]*\s*$", timings))
    assert "mistroll" in imported and not imported & WEB_PACKAGES


def test_a_proposal_reaches_the_prompt_and_two_keys_approve_it(mill):
    command = ["mistroll", "play", "--serve", "--port", "0"]
    with Terminal(command, mill.folder, size=(120, 160)) as terminal:
        terminal.shows("Spotlight")
        ash = re.search(r"Ash\s+(http://\S+)", terminal.text)[1]
        terminal.type("d bea bra")
        terminal.shows("> d bea bra\n")
        post(ash, line="q boar hatchet : I [b]swing")
        terminal.shows(r"(?s)> d bea bra\n.*Ash proposes quick")
        terminal.type("wny")
        terminal.shows(r"> d bea brawny\n +Power \+1")
        terminal.type("\x15\t")
        terminal.shows(r"> approve ash --id 1\n.*I \[b\]swing · \+1 hatchet.*Power \+1.*%")
        terminal.type("\r")
        terminal.shows(r"Ash · I \[b\]swing · Quick against Boar", anywhere=True)
        assert "I [b]swing" in str(update(ash))
        assert "proposes" not in terminal.shows(r"^mistroll>\n +Spotlight")
        terminal.type("\x04")
        assert terminal.process.wait(PATIENCE) == 0
    assert mill.lines("log")[-1]["by"] == "Ash"


def test_the_prompt_shows_a_players_spend_and_wraps_between_words(mill):
    mill("d ash boar hatchet keen 6,6")
    with Terminal(["mistroll", "play"], mill.folder, size=(60, 40)) as terminal:
        terminal.shows(r"Ash\s+has\s+2\s+Power")
        run(Campaign(mill.folder).seat("ash"), "s boar muddled-2")
        shown = " ".join(terminal.shows(r"--link\s+muddled=LIMIT").split())
    assert "Spent 2 Power" in shown and "'muddled' feeds none of Boar's limits" in shown
    assert "has 2 Power" not in shown.rpartition("mistroll>")[2]


def test_play_takes_the_servers_flags_only_with_serve(mill, network):
    assert "go with --serve" in mill.refusal("play --port 0", 2)
    assert "not --dry-run" in mill.refusal("play --serve --port 0 --dry-run", 2)
    assert network.asked == []


def test_play_serve_prints_its_links_as_json_and_ends_with_its_input(mill):
    process = mill.spawn("play --serve --port 0 --json", stdin=subprocess.PIPE)
    out, err = process.communicate("roll 1\n", PATIENCE)
    assert (process.returncode, err) == (0, "")
    assert list(json.loads(out.splitlines()[0])["heroes"]) == ["ash", "bea"]
