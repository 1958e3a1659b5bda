"""The `mistroll` command."""

import gc
import sys


def main() -> None:
    # Starting up makes many objects and no garbage, so this comes before any import.
    gc.set_threshold(100_000)
    if not sys.flags.safe_path:
        del sys.path[0]  # As `python -P` would: every import looks there first, in vain.
    from mistroll.cli.app import run_process

    run_process()


if __name__ == "__main__":
    main()
