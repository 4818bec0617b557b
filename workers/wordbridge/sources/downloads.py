"""Streams the public fastText vectors and MUSE dictionaries."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from wordbridge import limits
from wordbridge.analysis.codes import language_code
from wordbridge.errors import InputError, UnavailableError
from wordbridge.formats.tables import TableFile

FASTTEXT_LICENCE = "CC BY-SA 3.0"
MUSE_LICENCE = "CC BY-NC 4.0 (non-commercial use only)"

_FASTTEXT_PATHS = {"wiki": "fasttext/vectors-wiki/wiki.{}.vec", "cc": "fasttext/vectors-crawl/cc.{}.300.vec.gz"}
# Wikipedia's own codes of several parts, which are languages by themselves.
_WIKIPEDIA_CODES = (
    *("bat_smg", "be_x_old", "cbk_zam", "fiu_vro", "map_bms", "nds_nl"),
    *("roa_rup", "roa_tara", "zh_classical", "zh_min_nan", "zh_yue"),
)
_MUSE_RANGES = {"train": "0-5000", "test": "5000-6500"}


def fasttext_url(mirror: str, corpus: str, language: str) -> str:
    code = next((code for code in _WIKIPEDIA_CODES if language.startswith(code)), language_code(language))
    return f"{mirror.rstrip('/')}/{_FASTTEXT_PATHS[corpus].format(code)}"


def muse_dictionary(mirror: str, source: str, target: str, part: str) -> TableFile:
    url = f"{mirror.rstrip('/')}/arrival/dictionaries/{source}-{target}.{_MUSE_RANGES[part]}.txt"
    with download(url) as stream:
        return TableFile(public_name(url), stream.read(limits.TABLE_FILE_BYTES))


def public_name(url: str) -> str:
    """Returns the address without a mirror's credentials, for messages and manifests."""
    return str(httpx.URL(url).copy_with(username=None, password=None))


@contextmanager
def download(url: str) -> Iterator[io.BufferedReader]:
    """Opens the address as a stream of bytes.

    Leaving the block early drops the connection, so a reader fetches only what it uses.
    """
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
            if response.status_code in (403, 404):
                raise InputError(f"{public_name(url)}: no such file ({response.status_code}); check the language code")
            if response.is_error:
                raise UnavailableError(
                    f"{public_name(url)}: the server answered {response.status_code}; try again later"
                )
            yield io.BufferedReader(_ChunkStream(response.iter_bytes(), url))
    except httpx.InvalidURL as error:
        raise InputError(f"--mirror is not an address ({error})") from error
    except httpx.HTTPError as error:
        raise _failed(url, error) from error


def _failed(url: str, error: Exception) -> UnavailableError:
    return UnavailableError(
        f"{public_name(url)}: the download failed ({error}); try again, or fetch it yourself and give its path"
    )


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes], url: str) -> None:
        self._chunks, self._url, self._rest = chunks, url, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._rest or next(self._chunks, b"")
        except httpx.HTTPError as error:
            raise _failed(self._url, error) from error
        size = min(len(buffer), len(data))
        buffer[:size], self._rest = data[:size], data[size:]
        return size
