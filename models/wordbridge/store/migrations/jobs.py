"""Reads the job records of earlier formats."""

from typing import Any

import orjson


def upgraded_job_record(text: bytes) -> Any:
    """Returns a job's record. Format 2 gave an alignment the kind `train`."""
    record = orjson.loads(text)
    if isinstance(record, dict) and record.get("kind") == "train" and str(record.get("title")).startswith("align "):
        record["kind"] = "align"
    return record
