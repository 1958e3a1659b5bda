"""Installs mistroll, its last release and its peers, measures them, and prints the ratios.

    python3 benchmarks/run.py [WORD]

With a word, only the measurements whose function has it in its name are made.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = ["dice==4.0.0", "d20==1.1.2"]
RELEASE = f"git+{HERE.parent.as_uri()}@2387eac"  # 1.2.0


def installed(folder, *packages):
    venv.create(folder, with_pip=True)
    python = f"{folder}/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


with tempfile.TemporaryDirectory() as folder:
    # Bytecode must be cached, as it is for anyone who has run a command before.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    installed(f"{folder}/release", RELEASE)
    python = installed(f"{folder}/now", HERE.parent, *PEERS)
    os.environ["RELEASED_MISTROLL"] = f"{folder}/release/bin/mistroll"
    sys.exit(subprocess.run([python, HERE / "measure.py", *sys.argv[1:]]).returncode)
