"""The base of everything that a client sends as JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

MAX_KEYS = 100


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _has_few_keys(cls, given: Any) -> Any:
        """Otherwise each unknown key would get an error of its own, at a thousand times its size."""
        if isinstance(given, dict) and len(given) > MAX_KEYS:
            raise ValueError(f"{len(given):,} keys, where at most {len(cls.model_fields)} are known")
        return given
