"""How alike the two words look, after transliteration."""

from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.spelling import letters


def likeness(shortlist: Shortlist) -> Signals:
    shared, beginning = letters.likeness(shortlist.queries.latin, shortlist.target.lexicon.latin[shortlist.ids])
    return {
        "shared letters": shared,
        "shared letters, behind the best": shared - shared.max(1, keepdims=True),
        "shared beginning": beginning,
        "equal": shared == 1,
        "length": shortlist.asked["length"],
        "longer": shortlist.listed["length"] - shortlist.asked["length"],
    }
