"""Keeps a tree of dataclasses as a JSON file and one memory-mapped file of its arrays. Nothing is pickled."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import numpy as np
import orjson
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from pydantic import (
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    WrapSerializer,
    WrapValidator,
)

from wordbridge.errors import DamagedError
from wordbridge.store.migrations.models import read_tree
from wordbridge.store.shelf import FORMAT_VERSION
from wordbridge.system import map_file

T = TypeVar("T")

_ALIGNMENT = 64


def _write_array(array: NDArray[Any], info: SerializationInfo) -> object:
    """Appends an array to the bundle's file and returns its place there, or the name of its own file."""
    assert info.context is not None
    file, elsewhere = info.context
    if id(array) in elsewhere:
        return elsewhere[id(array)]
    file.write(bytes(-file.tell() % _ALIGNMENT))
    place = {"offset": file.tell(), "type": dtype_to_descr(array.dtype), "shape": array.shape}
    file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return place


def _map_array(place: Any, info: ValidationInfo) -> NDArray[Any]:
    assert info.context is not None
    data, elsewhere = info.context
    if isinstance(place, str):
        return elsewhere[place]
    kind: Any = place["type"] if isinstance(place["type"], str) else list(map(tuple, place["type"]))
    return np.ndarray(place["shape"], descr_to_dtype(kind), data, place["offset"])


def _write_subtree(value: object, write: Callable[[object], object], info: SerializationInfo) -> object:
    assert info.context is not None
    _, elsewhere = info.context
    return elsewhere.get(id(value)) or write(value)


def _read_subtree(value: object, read: Callable[[object], object], info: ValidationInfo) -> object:
    assert info.context is not None
    _, elsewhere = info.context
    return elsewhere[value] if isinstance(value, str) else read(value)


# Marks a subtree that may be a bundle of its own, and is then only named, as an array of `elsewhere` is.
MAY_BE_ELSEWHERE = WrapValidator(_read_subtree), WrapSerializer(_write_subtree)
Array = Annotated[NDArray[Any], PlainValidator(_map_array), PlainSerializer(_write_array)]


def stored(*keys: str, **renamed: str) -> Callable[[type[T]], type[T]]:
    """Declares the keys under which a dataclass's fields are stored. Any other key is refused on reading.

    The keys are the store's format. A field that gets a new name keeps its key: `new_name="key"`.
    """
    names = {key: key for key in keys} | renamed

    def declare(kind: Any) -> Any:
        if differing := names.keys() ^ {one.name for one in fields(kind)}:
            raise TypeError(f"the fields and the stored keys of {kind.__name__} differ in {sorted(differing)}")
        kind.__pydantic_config__ = ConfigDict(extra="forbid", alias_generator=names.__getitem__)
        return kind

    return declare


def write_bundle(path: Path, tree: object, elsewhere: Mapping[str, object]) -> None:
    """Writes a tree of `stored` dataclasses. What is in `elsewhere` has a file of its own, and is only named."""
    with path.with_suffix(".bin").open("wb") as file:
        path.write_bytes(_dump(tree, file, elsewhere))


class Bundle:
    """Reads what `write_bundle` wrote. The files are opened at once, and so outlast the pruning of their version."""

    def __init__(self, path: Path) -> None:
        self._path, self._text = path, path.read_bytes()
        self._data = map_file(path.with_suffix(".bin"))

    def read(self, kind: type[T], elsewhere: Mapping[str, object]) -> T:
        """Returns the tree, with its arrays mapped from the file or taken from `elsewhere`."""
        return _load(self._path, kind, self._text, self._data, elsewhere)


def write_compressed(path: Path, tree: object) -> None:
    """Writes a tree as one zip file. Use it for a small tree that changes in every version and is read whole."""
    arrays = io.BytesIO()
    text = _dump(tree, arrays, {})
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("tree.json", text)
        archive.writestr("arrays.bin", arrays.getvalue())


class CompressedBundle:
    """Reads what `write_compressed` wrote. Like a `Bundle`, it opens the file at once."""

    def __init__(self, path: Path) -> None:
        self._path, self._data = path, map_file(path)

    def read(self, kind: type[T]) -> T:
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            return _load(self._path, kind, archive.read("tree.json"), archive.read("arrays.bin"), {})


def _dump(tree: object, arrays: BinaryIO, elsewhere: Mapping[str, object]) -> bytes:
    """Writes the tree's arrays into the file, and returns the rest as JSON."""
    arrays.write(bytes(_ALIGNMENT))  # An empty file cannot be mapped.
    names = {id(array): name for name, array in elsewhere.items()}
    plain = TypeAdapter(type(tree)).dump_python(tree, mode="json", by_alias=True, context=(arrays, names))
    return orjson.dumps({"format": FORMAT_VERSION, "tree": plain})


def _load(path: Path, kind: type[T], text: bytes, arrays: object, elsewhere: Mapping[str, object]) -> T:
    try:
        return _adapter(kind).validate_python(read_tree(text), context=(arrays, elsewhere))
    except ValidationError as error:
        first = error.errors()[0]
        raise DamagedError(
            f"{path.name} of {path.parent.name} is no model that this release can read "
            f"({'.'.join(map(str, first['loc']))}: {first['msg']}); upgrade wordbridge, or train again"
        ) from None


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
