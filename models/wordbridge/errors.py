"""The one exception tree. Every message is a single line that says what to do next."""


class WordbridgeError(Exception):
    """Anything that the user can act on; shown without a traceback."""


class InputError(WordbridgeError, ValueError):
    """A file, name or setting cannot be used."""


class TooLargeError(InputError):
    """Input is past a stated limit."""


class NotFoundError(WordbridgeError, LookupError):
    """The store has no such language, pair, version, upload or job."""


class ConflictError(WordbridgeError):
    """The request is sound, but the present state does not allow it."""


class OutdatedError(ConflictError):
    """A version of an earlier store format cannot do what is asked."""


class DamagedError(WordbridgeError):
    """A stored version cannot be trusted or read."""


class UnavailableError(WordbridgeError):
    """Something that the work depends on is down or not installed."""


class BusyError(WordbridgeError):
    """A queue or a rate limit is full for now."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class FailedRunError(WordbridgeError):
    """Training finished, but its result is not worth serving."""


def describe_os_error(error: OSError) -> str:
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}"
