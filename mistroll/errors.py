"""The two ways in which a command says no."""


class Refusal(Exception):
    """The rules or a file say no. The message names the cause and the way out."""

    exit_code = 1


class UsageError(Refusal):
    """The command line is wrong, whatever the sheets hold."""

    exit_code = 2


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
