"""What a training run can be told. The flags, the job request and the manifest all come from here."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from wordbridge.errors import InputError
from wordbridge.methods import AUTO, METHOD_NAMES

Options = TypeVar("Options", bound=BaseModel)
_STEP = "(unit|center|centre)"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    method: str = Field(AUTO, description="How to learn the map.", json_schema_extra={"enum": list(METHOD_NAMES)})
    seed: int = Field(0, ge=0, le=2**31 - 1, description="Random seed; the same seed gives the same result.")
    normalize: str = Field(
        "unit,center,unit",
        pattern=f"^(none|iterative|{_STEP}(,{_STEP}){{0,9}})$",
        description="Steps applied to both languages: unit and center joined by commas, iterative, or none.",
    )
    encoder: bool = Field(False, description="auto: also use the multilingual encoder.")
    encoder_tuning: Literal["projection", "full"] = Field(
        "projection", description="What the seeds train: a map of the encoder's vectors, or all of it, on a GPU."
    )
    lemmas: Literal["auto", "learned"] = Field(
        "auto", description="Where words' forms come from: a lemmatiser if the language has one, or the vectors."
    )
    neighborhoods: bool = Field(False, description="Find neighbourhoods, as the NORMA methods always do.")
    neighborhood_count: int = Field(2000, ge=1, le=20_000, description="NORMA's K; at most a quarter of the words.")
    orthogonality: float = Field(0.0, ge=0, le=1000, description="NORMA: weight that keeps neighbourhoods apart.")
    margin: float = Field(0.4, gt=0, le=2, description="Margin of the max-margin loss.")
    negatives: int = Field(10, ge=1, le=1000, description="Wrong words per pair in the max-margin loss.")
    layers: int = Field(1, ge=1, le=2, description="mlp, highway, norma-highway: number of layers.")
    ridge: float = Field(0.01, ge=0, le=1e6, description="least-squares: weight of the penalty.")
    start: Literal["auto", "spelling", "numerals", "identity", "profile"] = Field(
        "auto", description="Where self-learning finds its first pairs when there is no dictionary."
    )
    restarts: int = Field(6, ge=1, le=50, description="adversarial: most runs to choose from.")
    wasserstein: bool = Field(False, description="adversarial: use a Wasserstein critic.")
    pivots: int = Field(1500, ge=1, le=50_000, description="Source words that the isf and gc rules compare with.")

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        if method not in METHOD_NAMES:
            raise ValueError(f"choose one of {', '.join(METHOD_NAMES)}")
        return method


def parse_options(kind: type[Options], spelled: Callable[[str], str], /, **values: Any) -> Options:
    """Returns validated settings or options of this kind.

    `spelled` gives an option's name as the user wrote it, for the error message.
    """
    try:
        return kind(**values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        reason = kind.model_fields[name].description if first["type"] == "string_pattern_mismatch" else first["msg"]
        raise InputError(f"{spelled(name)} cannot be {first['input']!r}. {reason}") from None


def pop_fields(kind: type[BaseModel], values: dict[str, Any]) -> dict[str, Any]:
    """Takes the values that are fields of this kind out of `values`, and returns them."""
    return {name: values.pop(name) for name in kind.model_fields if name in values}
