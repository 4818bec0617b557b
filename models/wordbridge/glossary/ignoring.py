"""What the user has marked as not a term of a language, in any of its glossaries."""

from wordbridge.glossary.database import Glossary
from wordbridge.store.home import Store


def ignored_terms(store: Store, language: str) -> list[str]:
    partners = [other if one == language else one for one, other in store.glossaries() if language in (one, other)]
    found = (Glossary(store, language, partner).entries(state="ignored")[1] for partner in partners)
    return sorted({entry.source for entries in found for entry in entries})
