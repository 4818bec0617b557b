"""Compares letter case, for the entries that are checked only in their own."""


def has_case_of(written: str, listed: str, may_begin_otherwise: bool = False) -> bool:
    """Returns whether a use has its entry's letter case. An ending, or a word that is put in, does not count."""
    if may_begin_otherwise and written[:1].lower() == listed[:1].lower():
        written = listed[:1] + written[1:]
    for used, own in zip(written.split(), listed.split(), strict=False):
        for letter, expected in zip(used, own, strict=False):
            if letter.lower() != expected.lower():
                break
            if letter != expected:
                return False
    return True
