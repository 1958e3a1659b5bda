"""The operations that differ between Windows and other operating systems."""

import errno
import os
import signal
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from mistroll import quoting

_DEVICE_DIGITS = "0123456789¹²³"
# Windows treats these names as devices, with any extension. Any campaign may be copied to Windows.
_RESERVED = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"com{digit}" for digit in _DEVICE_DIGITS),
    *(f"lpt{digit}" for digit in _DEVICE_DIGITS),
}


def is_reserved(path: Path) -> bool:
    return path.name.partition(".")[0].strip().lower() in _RESERVED


def state_folder(environment: Mapping[str, str], home: str) -> Path:
    """Return the folder in which programs keep the user's state."""
    for name in ("XDG_STATE_HOME", *_STATE_VARIABLES):
        if os.path.isabs(environment.get(name, "")):
            return Path(environment[name])
    return Path(home, ".local", "state")


def is_stream(path: Path) -> bool:
    """Return whether a path is a device, a pipe, or an open descriptor such as /dev/stdout."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    if not stat.S_ISREG(mode):
        return not stat.S_ISDIR(mode)
    descriptors = os.path.realpath("/dev/fd")
    while os.path.realpath(path.parent) != descriptors:
        if not path.is_symlink():
            return False
        path = path.parent / os.readlink(path)
    return True


class Terminated(KeyboardInterrupt):
    """Raised for SIGTERM and SIGHUP. It unwinds as Ctrl-C does, and it also ends the prompt."""

    def __init__(self, signal_number: int) -> None:
        super().__init__()
        self.exit_status = 128 + signal_number


class _Interrupts:
    """Turns Ctrl-C, SIGTERM and SIGHUP into exceptions, which a block of code can put off."""

    def __init__(self) -> None:
        self._holds = 0
        self._pending: KeyboardInterrupt | None = None
        self._repeats_until = 0.0

    def catch(self) -> None:
        """Handle the signals, except any that the parent chose to ignore, as nohup does."""
        for number in (signal.SIGINT, *_ENDING_SIGNALS):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._on_signal)

    @contextmanager
    def put_off(self) -> Iterator[None]:
        """Let the block finish, and only then raise an interrupt that arrived during it."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._raise_pending()

    def _on_signal(self, number: int, frame: object) -> None:
        if number == signal.SIGINT:
            self._pending = self._pending or KeyboardInterrupt()
        elif time.monotonic() >= self._repeats_until:
            # A closing terminal and `timeout` send theirs twice, which would cut the cleanup short.
            self._repeats_until = time.monotonic() + 1
            self._pending = Terminated(number)
        self._raise_pending()

    def _raise_pending(self) -> None:
        interrupt = self._pending
        if interrupt and not self._holds:
            self._pending = None
            raise interrupt


interrupts = _Interrupts()


HAS_MODES = sys.platform != "win32"  # whether a file has Unix permissions

if sys.platform == "win32":
    import msvcrt

    _STATE_VARIABLES: tuple[str, ...] = ("LOCALAPPDATA",)
    _ENDING_SIGNALS: tuple[int, ...] = (signal.SIGTERM,)
    _PATIENCE = 2
    shell_word = quoting.powershell_word

    def open_lock(folder: Path, records: Path, make: bool) -> int:
        """Open a lock file in the records folder, because Windows cannot lock a folder."""
        flags = os.O_RDWR
        if make:
            records.mkdir(exist_ok=True)
            flags |= os.O_CREAT
        return os.open(records / "lock", flags)

    def lock(descriptor: int, wait: bool) -> bool:
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return True
            except OSError as error:
                if error.errno not in (errno.EACCES, 0):  # Wine reports errno 0.
                    raise
            if not wait:
                return False
            time.sleep(0.005)

    def close_lock(descriptor: int) -> None:
        with suppress(OSError):
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        os.close(descriptor)

    @contextmanager
    def stops_put_off() -> Iterator[None]:
        yield

    def replace(source: Path, target: Path | None) -> None:
        """Move or delete `source`, retrying while a scanner or a sync has either file open."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            with suppress(PermissionError):
                return _move_or_delete(source, target)
            time.sleep(0.02)
        return _move_or_delete(source, target)

    def flush_folder(folder: Path) -> None:
        """Do nothing, because Windows cannot open a folder to flush it."""

    def copy_access(original: Path, descriptor: int) -> None:
        """Do nothing, because a new file on Windows inherits its folder's permissions."""

    def is_closed_pipe(error: OSError) -> bool:
        return isinstance(error, BrokenPipeError) or (
            error.errno == errno.EINVAL and not error.filename
        )

    def takes_escapes(stream: TextIO) -> bool:
        """Enable ANSI escapes if the stream is a console, and return whether that worked."""
        import ctypes

        kernel = ctypes.windll.kernel32
        mode = ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        is_console = kernel.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(handle, mode.value | 4))

else:
    import fcntl

    _STATE_VARIABLES = ()
    _ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    shell_word = quoting.posix_word
    close_lock = os.close

    def open_lock(folder: Path, records: Path, make: bool) -> int:
        return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

    def lock(descriptor: int, wait: bool) -> bool:
        operation = fcntl.LOCK_EX
        if not wait:
            operation |= fcntl.LOCK_NB
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, operation)
            return True
        return False

    @contextmanager
    def stops_put_off() -> Iterator[None]:
        """Defer Ctrl-Z until the block ends, because a stopped process would keep its locks."""
        was = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTSTP})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, was)

    def replace(source: Path, target: Path | None) -> None:
        """Move `source` to `target`, or delete `source` if `target` is None."""
        _move_or_delete(source, target)

    def flush_folder(folder: Path) -> None:
        """Make the folder's renames survive a power cut, on the file systems that allow it."""
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def copy_access(original: Path, descriptor: int) -> None:
        status = os.stat(original)
        with suppress(OSError):  # Only root may change a file's owner.
            os.fchown(descriptor, status.st_uid, status.st_gid)
        os.fchmod(descriptor, status.st_mode & 0o7777)

    def is_closed_pipe(error: OSError) -> bool:
        return error.errno == errno.EPIPE

    def takes_escapes(stream: TextIO) -> bool:
        return True


def _move_or_delete(source: Path, target: Path | None) -> None:
    if target is None:
        os.unlink(source)
    else:
        os.replace(source, target)
