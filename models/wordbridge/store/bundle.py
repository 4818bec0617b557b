"""Keeps a tree of dataclasses as a JSON file and one memory-mapped file of its arrays. Nothing is pickled."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, TypeVar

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
from wordbridge.store.mapping import map_file
from wordbridge.store.migrations.models import read_tree
from wordbridge.store.shelf import FORMAT_VERSION

T = TypeVar("T")

_ALIGNMENT = 64


def _written(array: NDArray[Any], info: SerializationInfo) -> object:
    assert info.context is not None
    file, elsewhere = info.context
    if id(array) in elsewhere:
        return elsewhere[id(array)]
    file.write(bytes(-file.tell() % _ALIGNMENT))
    place = {"offset": file.tell(), "type": dtype_to_descr(array.dtype), "shape": array.shape}
    file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return place


def _mapped(place: Any, info: ValidationInfo) -> NDArray[Any]:
    assert info.context is not None
    data, elsewhere = info.context
    if isinstance(place, str):
        return elsewhere[place]
    kind: Any = place["type"] if isinstance(place["type"], str) else list(map(tuple, place["type"]))
    return np.ndarray(place["shape"], descr_to_dtype(kind), data, place["offset"])


def _named_or_written(value: object, write: Callable[[object], object], info: SerializationInfo) -> object:
    assert info.context is not None
    return info.context[1].get(id(value)) or write(value)


def _found_or_read(value: object, read: Callable[[object], object], info: ValidationInfo) -> object:
    assert info.context is not None
    return info.context[1][value] if isinstance(value, str) else read(value)


# Marks a subtree that may be a bundle of its own, and is then only named, as an array of `elsewhere` is.
MAY_BE_ELSEWHERE = WrapValidator(_found_or_read), WrapSerializer(_named_or_written)
Array = Annotated[NDArray[Any], PlainValidator(_mapped), PlainSerializer(_written)]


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
        file.write(bytes(_ALIGNMENT))  # An empty file cannot be mapped.
        names = {id(array): name for name, array in elsewhere.items()}
        plain = TypeAdapter(type(tree)).dump_python(tree, mode="json", by_alias=True, context=(file, names))
    path.write_bytes(orjson.dumps({"format": FORMAT_VERSION, "tree": plain}))


class Bundle:
    """Holds the files from the start, so that they can still be read after their version has been pruned."""

    def __init__(self, path: Path) -> None:
        self._path, self._text = path, path.read_bytes()
        self._data = map_file(path.with_suffix(".bin"))

    def read(self, kind: type[T], elsewhere: Mapping[str, object]) -> T:
        """Returns the tree, with its arrays mapped from the file or taken from `elsewhere`."""
        try:
            return TypeAdapter(kind).validate_python(read_tree(self._text), context=(self._data, elsewhere))
        except ValidationError as error:
            first = error.errors()[0]
            raise DamagedError(
                f"{self._path.name} of {self._path.parent.name} is no model that this release can read "
                f"({'.'.join(map(str, first['loc']))}: {first['msg']}); upgrade wordbridge, or train again"
            ) from None
