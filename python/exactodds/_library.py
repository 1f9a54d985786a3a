"""libexactodds, through ctypes, which lets other threads run during a call."""

import ctypes
from collections.abc import Generator, Sequence
from ctypes import c_char_p, c_int, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

_library = ctypes.CDLL(str(Path(__file__).with_name("libs") / "libexactodds.so"))


def _function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, _library))


_new = _function("xo_calc_new", c_void_p)
_set_host = _function("xo_calc_set_host", None, c_void_p, c_void_p)
_command = _function("xo_calc_command", c_int, c_void_p, c_void_p, c_char_p)
_written = _function("xo_calc_written", c_char_p, c_void_p, c_int)
_diagnostic = _function("xo_calc_diagnostic", c_void_p, c_void_p)
_field = _function("xo_answer_get", c_char_p, c_void_p, c_int)
_line = _function("xo_answer_line", c_int, c_void_p)
_column = _function("xo_answer_column", c_int, c_void_p)
VERSION: str = _function("xo_calc_version", c_char_p)().decode()

# As in <exactodds/exactodds.h>
_REPORT, _CERTIFICATE, _MESSAGES, _LEAN = range(4)
_PROBLEM, _CURE, _FILE = range(10, 13)
_HOST_MEMBERS = 7  # of which `cancel` is the last


class Status(IntEnum):
    OK = 0
    INVALID = 1
    UNDECIDED = 2
    LIMIT = 3
    STOPPED = 4


class Diagnostic(NamedTuple):
    problem: str
    cure: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class Outcome(NamedTuple):
    status: int
    report: bytes
    messages: bytes
    diagnostic: Diagnostic | None
    certificate: bytes = b""
    lean: bytes = b""


_REASON = ctypes.create_string_buffer(b"interrupted")


class _Calculator:
    def __init__(self) -> None:
        self.handle = _new()
        self.interruption: BaseException | None = None
        self.start_watching()

    def watch(self) -> Generator[int | None, None, None]:
        """Python runs its signal handlers when the library asks whether to go on. A function would
        meet their exception before it reached any `try`, but a generator resumes inside one."""
        try:
            yield None
            while True:
                yield None
        except GeneratorExit:
            raise
        except BaseException as interruption:
            self.interruption = interruption
        while True:
            yield ctypes.addressof(_REASON)

    def start_watching(self) -> None:
        watcher = self.watch()
        next(watcher)
        self.cancel = ctypes.CFUNCTYPE(c_void_p, c_void_p)(watcher.send)
        host = (c_void_p * _HOST_MEMBERS)()
        host[-1] = ctypes.cast(self.cancel, c_void_p).value
        _set_host(self.handle, host)

    def diagnostic(self) -> Diagnostic:
        answer = _diagnostic(self.handle)
        problem, cure, file = (
            text and text.decode(errors="replace")
            for text in (_field(answer, field) for field in (_PROBLEM, _CURE, _FILE))
        )
        return Diagnostic(problem, cure, file, _line(answer) or None, _column(answer) or None)

    def command(self, words: list[bytes], text: bytes | None) -> Outcome:
        handle = self.handle
        status = _command(handle, (c_char_p * (len(words) + 1))(*words), text)
        if self.interruption:
            interruption, self.interruption = self.interruption, None
            self.start_watching()
            raise interruption
        streams = _written(handle, _REPORT), _written(handle, _MESSAGES)
        files = (_written(handle, _CERTIFICATE), _written(handle, _LEAN)) if words[0] == b"run" else ()
        return Outcome(status, *streams, self.diagnostic() if status else None, *files)


_idle: list[_Calculator] = []


def command(words: Sequence[str], text: str | None = None) -> Outcome:
    """Runs the words of a command line, with `text` as the file "-"."""
    if "\0" in "".join(words) or (text and "\0" in text):
        raise ValueError("exactodds takes no text with a NUL in it")
    try:
        calculator = _idle.pop()
    except IndexError:
        calculator = _Calculator()
    try:
        encoded = [word.encode(errors="surrogateescape") for word in words]
        return calculator.command(encoded, None if text is None else text.encode())
    finally:
        _idle.append(calculator)
