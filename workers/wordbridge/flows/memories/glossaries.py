"""The glossary that comes with `extract`: checks it against the texts, and imports it."""

from collections.abc import Mapping

from wordbridge.errors import InputError
from wordbridge.evaluation.gold import FEW_USABLE, match_pairs
from wordbridge.flows.training.run import Dictionary
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Change, Edit
from wordbridge.glossary.importing import ImportOptions, import_file
from wordbridge.progress import Progress
from wordbridge.store.vocabulary import WordIndex

JUDGED_PAIRS = 2000
# A column is for another language if its text has under this share of the terms that the other text has of the other
# column. The other text must have at least this number of terms.
LOPSIDED_TERMS, LOPSIDED_SHARE = 30, 0.1


def import_dictionary(glossary: Glossary, dictionary: Dictionary, dry_run: bool = False) -> Change:
    """Puts a dictionary's entries into a glossary as one change. A file's entries keep their notes and fields."""
    if dictionary.file:
        return import_file(glossary, dictionary.file, ImportOptions(dictionary.reading, dry_run)).change
    edits = [Edit(source, target, "approved") for source, target in dictionary.pairs]
    return glossary.apply(edits, f"import {dictionary.origin.name}", dry_run)


def check_dictionary(dictionary: Dictionary, languages: Mapping[str, WordIndex], progress: Progress) -> None:
    """Refuses a dictionary that is swapped, or for another language. `languages` has the source's words first."""
    try:
        if dictionary.pairs:
            source, target = languages.values()
            match_pairs(dictionary.origin.name, dictionary.pairs, source, target)
    except InputError as error:
        if error.code != FEW_USABLE:
            raise
        _check_columns(dictionary, languages, progress)


def _check_columns(dictionary: Dictionary, languages: Mapping[str, WordIndex], progress: Progress) -> None:
    """Raises if a column is in another language, and otherwise notes how little the texts have of the glossary."""
    from wordbridge.texts.foreign import ForeignText

    name, pairs = dictionary.origin.name, [pair for pair in dictionary.pairs if pair[0].lower() != pair[1].lower()]
    known = [sum(words.has(pair[side]) for pair in pairs) for side, words in enumerate(languages.values())]
    for side, language in enumerate(names := list(languages)):
        advice = "swap its columns, or give the glossary for these two languages"
        column = ForeignText(language)
        column.is_foreign(". ".join(pair[side] for pair in pairs[:JUDGED_PAIRS]))
        try:
            column.check()
        except InputError as error:
            found = error.parameters["found"]
            raise InputError(
                f"{name}: its {language} column is in another language ({found}); {advice}", code="wrong-language"
            ) from None
        if known[1 - side] >= LOPSIDED_TERMS and known[side] < LOPSIDED_SHARE * known[1 - side]:
            raise InputError(
                f"{name}: the texts have {known[1 - side]:,} of its {names[1 - side]} terms, but only "
                f"{known[side]:,} of its {language} ones; {advice}",
                code="wrong-language",
            )
    progress.note(
        f"{name}: these texts have hardly any of its {len(dictionary.pairs):,} pairs. They are kept all the same."
    )
