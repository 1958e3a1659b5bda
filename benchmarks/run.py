"""Installs mistroll and its peers side by side, measures them, and prints the ratios.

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

with tempfile.TemporaryDirectory() as folder:
    venv.create(folder, with_pip=True)
    python = f"{folder}/bin/python"
    # Bytecode must be cached, as it is for anyone who has run a command before.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([python, "-m", "pip", "install", "--quiet", HERE.parent, *PEERS], check=True)
    sys.exit(subprocess.run([python, HERE / "measure.py", *sys.argv[1:]]).returncode)
