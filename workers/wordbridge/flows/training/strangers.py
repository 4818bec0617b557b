"""Tells a right glossary that barely meets the texts from one that is swapped, or for another language."""

from wordbridge.errors import InputError
from wordbridge.flows.training.run import Dictionary
from wordbridge.progress import Progress
from wordbridge.store.language import Language

JUDGED_PAIRS = 2000
# If one text has so many of its column's terms, and the other has this share as many, that column is not its own.
LOPSIDED_TERMS, LOPSIDED_SHARE = 30, 0.1


def admit_stranger(dictionary: Dictionary, languages: tuple[Language, Language], progress: Progress) -> None:
    """Raises if a column is in another language, and otherwise notes how little the texts have of the glossary."""
    from wordbridge.texts.foreign import ForeignText

    name, pairs = dictionary.origin.name, [pair for pair in dictionary.pairs if pair[0].lower() != pair[1].lower()]
    known = [sum(language.words.has(pair[side]) for pair in pairs) for side, language in enumerate(languages)]
    for side, language in enumerate(languages):
        advice = "swap its columns, or give the glossary for these two languages"
        column = ForeignText(language.name)
        column.is_foreign(". ".join(pair[side] for pair in pairs[:JUDGED_PAIRS]))
        try:
            column.check()
        except InputError as error:
            found = error.parameters["found"]
            raise InputError(
                f"{name}: its {language.name} column is in another language ({found}); {advice}", code="wrong-language"
            ) from None
        if known[1 - side] >= LOPSIDED_TERMS and known[side] < LOPSIDED_SHARE * known[1 - side]:
            raise InputError(
                f"{name}: the texts have {known[1 - side]:,} of its {languages[1 - side].name} terms, but only "
                f"{known[side]:,} of its {language.name} ones; {advice}",
                code="wrong-language",
            )
    progress.note(
        f"{name}: these texts have hardly any of its {len(dictionary.pairs):,} pairs. They are kept all the same."
    )
