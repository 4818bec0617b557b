"""How `check` treats an entry. The setting is the entry's field `check`, so files, history and undo all carry it."""

from collections.abc import Mapping
from typing import Literal

CHECK_FIELD = "check"
# `case` checks an entry only in its own letter case.
CheckSetting = Literal["yes", "no", "case"]
_SPELLINGS: dict[str, CheckSetting] = {
    **dict.fromkeys(("", "yes", "true", "on", "1"), "yes"),
    **dict.fromkeys(("no", "false", "off", "0"), "no"),
    **dict.fromkeys(("case", "case-sensitive", "case sensitive"), "case"),
}


def check_setting(fields: Mapping[str, str]) -> CheckSetting | None:
    """Returns an entry's setting, or None if its field holds something else. Such an entry is checked as usual."""
    value = next((value for name, value in fields.items() if name.lower() == CHECK_FIELD), "")
    return _SPELLINGS.get(value.strip().lower())


def as_fields(setting: CheckSetting) -> dict[str, str]:
    """Returns the fields of an edit that makes this setting."""
    return {CHECK_FIELD: "" if setting == "yes" else setting}
