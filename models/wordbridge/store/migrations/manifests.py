"""Reads the manifest of an earlier format as today's."""

import json

# Format 2 recorded what its quick way of training again had started from.
_DROPPED_KEYS = {2: ("dictionary_digest", "glossary_tag", "updated_from")}


def upgraded_manifest(text: bytes) -> bytes:
    """Returns the manifest without the keys that have gone since its format."""
    manifest = json.loads(text)
    dropped = _DROPPED_KEYS.get(manifest["format_version"], ())
    return json.dumps({key: value for key, value in manifest.items() if key not in dropped}).encode()
