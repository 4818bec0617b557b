"""The one exception tree. Every message is a single line that says what to do next."""

from typing import Any


class WordbridgeError(Exception):
    """Anything that the user can act on; shown without a traceback.

    `code` names the cause for programs, and `parameters` hold what the message says of it. Advice that depends on
    where the user is stays out of `message`: `command` is for the command line, and `request` for HTTP.
    """

    code = "error"

    def __init__(
        self, message: str, *, code: str | None = None, command: str = "", request: str = "", **parameters: Any
    ) -> None:
        super().__init__(message)
        self.message, self.parameters = message, parameters
        self.code = code or self.code
        self._command, self._request = command, request

    def __str__(self) -> str:
        return f"{self.message}; {self._command}" if self._command else self.message

    @property
    def over_http(self) -> str:
        return f"{self.message}; {self._request}" if self._request else self.message


class InputError(WordbridgeError, ValueError):
    """A file, name or setting cannot be used."""

    code = "invalid-input"


class TooLargeError(InputError):
    """Input is past a stated limit."""

    code = "too-large"


class NotFoundError(WordbridgeError, LookupError):
    """The store has no such language, pair, version, upload or job."""

    code = "not-found"


class ConflictError(WordbridgeError):
    """The request is valid, but the present state does not allow it."""

    code = "conflict"


class OutdatedError(ConflictError):
    """A version of an earlier store format cannot do what is asked."""

    code = "outdated-version"


def no_model(source: str, target: str, wanted: str) -> ConflictError:
    """Returns the error for what needs vectors, from a pair that has only a memory."""
    return ConflictError(
        f"{source}/{target} has a memory but no model, and {wanted} needs one",
        code="no-model",
        command=f"`wordbridge train {source} {target}` adds one from the pair's own texts",
        request="POST /jobs/train adds one from the pair's own texts",
        src=source,
        tgt=target,
    )


class KeyNeededError(WordbridgeError):
    """The caller has sent no key, or one that does not open what is asked for."""

    code = "key-needed"


class RoleError(WordbridgeError):
    """The caller's key has too low a role."""

    code = "role-too-low"


class DamagedError(WordbridgeError):
    """A stored version cannot be trusted or read."""

    code = "damaged"


class UnavailableError(WordbridgeError):
    """Something that the work depends on is down or not installed."""

    code = "unavailable"


class BusyError(WordbridgeError):
    """A queue or a rate limit is full for now."""

    code = "busy"

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message, retry_after=retry_after)
        self.retry_after = retry_after


class FailedRunError(WordbridgeError):
    """Training finished, but its result is not worth serving."""

    code = "failed-run"


class NotServedError(FailedRunError):
    """A run's version is kept, but the one before it is better, and is still served."""

    code = "not-served"


def describe_os_error(error: OSError) -> str:
    """Returns the file's name and the system's reason, as one line."""
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}"


def unusable_store(error: OSError) -> UnavailableError:
    """Returns the error for a client, who is not told the server's paths."""
    return UnavailableError(f"the store cannot be used: {error.strerror}; nothing changed", code="store-unusable")
