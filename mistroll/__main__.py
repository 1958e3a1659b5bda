"""The `mistroll` command."""

import gc


def main() -> None:
    # Starting up makes many objects and no garbage, so this comes before any import.
    gc.set_threshold(100_000)
    from mistroll.cli.app import run_process

    run_process()


if __name__ == "__main__":
    main()
