"""Streams the translations of a word list, or of a whole vocabulary, in constant memory."""

from collections.abc import Iterator

from wordbridge import limits
from wordbridge.formats.exports import Entry
from wordbridge.pipeline.inputs import Selection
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
    available = len(route.source_words if words is None else words)
    count, step = min(top or available, available), max(1, CHUNK_TRANSLATIONS // selection.k)

    def entries() -> Iterator[Entry]:
        unknown = []
        for start in progress.track("inducing", range(0, count, step)):
            rows = range(start, min(count, start + step))
            chunk = [route.source_words[row] for row in rows] if words is None else words[rows.start : rows.stop]
            for answer in translator.induce([word for word in chunk if len(word) <= limits.WORD_LENGTH], **options):
                if answer.matched is None:
                    unknown.append(answer.word)
                    continue
                for found in answer.translations:
                    yield Entry(answer.matched, found.word, found.score, found.confidence, found.origin)
        if unknown:
            progress.note(f"{len(unknown):,} of {count:,} words are not in the vocabulary: {', '.join(unknown[:5])}")

    return entries()
