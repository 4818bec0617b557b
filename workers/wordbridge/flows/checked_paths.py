"""Runs a check over the paths that the user gave, and records whatever could not be checked."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wordbridge.errors import InputError
from wordbridge.flows.bilingual_inputs import find_inputs
from wordbridge.formats.bilingual.finding import Translations
from wordbridge.progress import Progress
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import Finding
from wordbridge.translate import segments

if TYPE_CHECKING:
    from wordbridge.alignment.passages import Sentence
    from wordbridge.flows.reading import Cap


class CheckedPaths:
    """The files that one check reads: bilingual files and their folders, or an original and its translation.

    `only_file` names the translated file, if there is just one. The `ignored` file is the termbase, which may lie in a
    folder that is checked.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        source: str,
        target: str,
        encoding: str,
        progress: Progress,
        cap: "Cap",
        ignored: Path | None = None,
    ) -> None:
        self._paths, self._languages = paths, (source, target)
        self._encoding, self._progress, self._cap = encoding, progress, cap
        self._found = found = find_inputs(paths, source, target, encoding)
        self.only_file: str | None = None
        self.passed_over: list[str] = []
        if found is None:
            is_many = any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths)
            self.only_file = None if is_many else str(paths[1])
            return
        if ignored and ignored not in paths:
            found.files = [one for one in found.files if Path(one.name).resolve() != ignored.resolve()]
            found.unread = [one for one in found.unread if Path(one.name).resolve() != ignored.resolve()]
        if len(paths) == 1 and not paths[0].is_dir() and len(found.files) == 1:
            self.only_file = found.files[0].name
        self.passed_over = [*found.other_languages, *found.other_kinds]

    def findings(self, check: Check) -> Iterator[Finding]:
        """Yields the findings of all that can be read. The rest goes into the check's `failures`."""
        if self._found is None:
            yield from self._of_documents(check)
        else:
            yield from self._of_files(check, self._found)
        if (check.checked or not check.failures) and (fault := check.fault()):
            check.failures.append(fault)

    def _of_files(self, check: Check, found: Translations) -> Iterator[Finding]:
        check.failures += [one.error for one in found.unread]
        if not (found.files or found.unread):
            places, languages = ", ".join(map(str, self._paths)), " and ".join(self._languages)
            cause = f"nothing was checked, because no file in {places} has translations of {languages}"
            check.failures.append(InputError(cause, code="missing-language"))
        for file in found.files:
            before = check.checked
            try:
                yield from check.findings(segments.of_file(file, self._progress, None if self.only_file else file.name))
            except InputError as error:
                check.failures.append(error if file.name in str(error) else InputError(f"{file.name}: {error}"))
            else:
                if check.checked == before and not self.only_file:
                    self._progress.note(f"Warning: {file.name} has no translated segment.")

    def _of_documents(self, check: Check) -> Iterator[Finding]:
        """Yields the findings of documents and their translations.

        Two folders are paired by their documents' content, since the names are often translated too.
        """
        from wordbridge.alignment.documents import pair_documents

        originals, translations = (self._read(check, *side) for side in zip(self._paths, self._languages, strict=True))
        if len(originals) == len(translations) == 1:
            partners = dict(zip(originals, translations, strict=True))
        else:
            texts = [[[one.text for one in own] for own in side.values()] for side in (originals, translations)]
            names = list(originals), list(translations)
            pairs = pair_documents(texts[0], texts[1], self._progress)
            partners = {names[0][pair.source]: names[1][pair.target] for pair in pairs}
        if not partners:
            original, translation = self._paths
            raise InputError(
                f"no document of {translation} is a translation of one of {original}; give two files at a time"
            )
        for name, sentences in originals.items():
            if name not in partners:
                self._progress.note(f"Warning: no translation of {name} was found.")
                check.untranslated += len(sentences)
                continue
            shown = None if self.only_file else name
            yield from check.findings(segments.of_texts(sentences, translations[partners[name]], self._progress, shown))
        for name in sorted(translations.keys() - partners.values()):
            check.failures.append(InputError(f"{name} was not checked, because no original of it was found"))

    def _read(self, check: Check, path: Path, language: str) -> dict[str, list["Sentence"]]:
        from wordbridge.flows.reading import open_documents
        from wordbridge.sources.documents import Given

        with (
            tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch,
            open_documents(language, Path(scratch), self._progress, self._cap) as documents,
        ):
            read = {
                document.name: segments.sentences_of((one.text for one in document.paragraphs), language)
                for document in documents.read([Given(path, str(path), self._encoding)])
            }
            check.failures += map(InputError, documents.skipped)
        return read
