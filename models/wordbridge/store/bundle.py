"""Keeps a tree of dataclasses as a JSON file and one memory-mapped file of its arrays. Nothing is pickled."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, SerializationInfo, TypeAdapter, ValidationInfo

from wordbridge.store.mapping import map_file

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


Array = Annotated[NDArray[Any], PlainValidator(_mapped), PlainSerializer(_written)]


def write_bundle(path: Path, tree: object, elsewhere: Mapping[str, NDArray[Any]]) -> None:
    """The arrays of `elsewhere` have files of their own, and are only named."""
    with path.with_suffix(".bin").open("wb") as file:
        file.write(bytes(_ALIGNMENT))  # An empty file cannot be mapped.
        names = {id(array): name for name, array in elsewhere.items()}
        path.write_bytes(TypeAdapter(type(tree)).dump_json(tree, context=(file, names)))


class Bundle:
    """Holds the files from the start, so that they can still be read after their version has been pruned."""

    def __init__(self, path: Path) -> None:
        self._text = path.read_bytes()
        self._data = map_file(path.with_suffix(".bin"))

    def read(self, kind: type[T], elsewhere: Mapping[str, NDArray[Any]]) -> T:
        return TypeAdapter(kind).validate_json(self._text, context=(self._data, elsewhere))
