"""The base of everything that a client sends as JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wordbridge import limits

MAX_KEYS = 100


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _has_few_keys(cls, given: Any) -> Any:
        """Refuses an object with very many keys.

        Otherwise each unknown key would get an error of its own, at a thousand times the key's size.
        """
        if isinstance(given, dict) and len(given) > MAX_KEYS:
            raise ValueError(f"{len(given):,} keys, where at most {len(cls.model_fields)} are known")
        return given


class CapOptions(Body):
    """What the reading of one document may take."""

    document_seconds: float = Field(
        limits.DOCUMENT_SECONDS, gt=0, description="Skip a document that takes longer to read."
    )
    document_megabytes: int = Field(
        limits.DOCUMENT_MEGABYTES, ge=1, description="Skip a document that takes more memory to read."
    )
