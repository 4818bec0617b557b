"""Streams the translations of a word list, or of a whole vocabulary, in constant memory."""

from collections.abc import Iterator

from wordbridge import limits
from wordbridge.flows.selection import Selection
from wordbridge.formats.exports import Entry
from wordbridge.progress import Progress
from wordbridge.translate import Translator
from wordbridge.translate.routes import Route

CHUNK_TRANSLATIONS = 20_000


def induce_entries(
    route: Route, words: list[str] | None, top: int | None, selection: Selection, progress: Progress
) -> Iterator[Entry]:
    """Without `words`, the `top` most frequent, or all. Raises at once if the selection cannot be met."""
    translator = Translator(route)
    options = selection.options()
    translator.induce([], **options)
    rows = route.source.frequent_rows(top) if top else range(len(route.source_words))
    count, step = len(rows if words is None else words[:top]), max(1, CHUNK_TRANSLATIONS // selection.k)

    def entries() -> Iterator[Entry]:
        unknown = []
        for first in progress.track("inducing", range(0, count, step)):
            part = slice(first, min(count, first + step))
            chunk = [route.source_words[row] for row in rows[part]] if words is None else words[part]
            for answer in translator.induce([word for word in chunk if len(word) <= limits.WORD_LENGTH], **options):
                if answer.matched is None and answer.basis in (None, "parts") and not answer.translations:
                    unknown.append(answer.word)
                for found in answer.translations:
                    yield Entry(answer.matched or answer.word, found.word, found.score, found.confidence, found.origin)
        if unknown:
            hint = "" if selection.guess else " (--guess answers such words too)"
            progress.note(
                f"{len(unknown):,} of {count:,} words are not in the vocabulary{hint}: {', '.join(unknown[:5])}"
            )

    return entries()
