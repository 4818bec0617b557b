"""Imports an optional part, or says how to get it."""

from importlib import import_module
from typing import Any

from wordbridge.errors import UnavailableError


def require(module: str, extra: str) -> Any:
    """Returns an optional module. If it is missing, the error names the `extra` to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise UnavailableError(
            f"this needs {error.name or module}; install wordbridge[{extra}] (in a checkout: pip install '.[{extra}]')"
        ) from error
