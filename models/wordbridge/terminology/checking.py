"""Checks a translation's segments against a glossary."""

from collections import Counter
from collections.abc import Iterable, Iterator

from wordbridge import limits
from wordbridge.budget import charge
from wordbridge.errors import TooLargeError
from wordbridge.terminology.findings import Annotation, Finding, Problem, SegmentPair, TermUses
from wordbridge.terminology.termbase import Termbase
from wordbridge.terminology.translations import TranslatedText, Use


class Check:
    """One run over a translation. Its counts grow as `findings` is read."""

    def __init__(self, termbase: Termbase) -> None:
        self._termbase = termbase
        self._uses, self._right = Counter[str](), Counter[str]()
        self.checked = self.untranslated = self.count = 0

    def findings(self, segments: Iterable[SegmentPair]) -> Iterator[Finding]:
        for segment in segments:
            if max(len(segment.source), len(segment.target)) > limits.SEGMENT_LETTERS:
                raise TooLargeError(
                    f"segment {segment.number} has more than {limits.SEGMENT_LETTERS:,} characters; split it"
                )
            if not segment.target.strip():
                self.untranslated += 1
                continue
            self.checked += 1
            charge("translations", 0)  # A server's client may have gone.
            for finding in self._of_segment(segment):
                self.count += 1
                yield finding

    @property
    def terms(self) -> list[TermUses]:
        """Each term that was used, those with the most findings first."""
        found = [TermUses(term, uses, self._right[term]) for term, uses in self._uses.items()]
        return sorted(found, key=lambda one: (one.right - one.uses, -one.uses, one.term))

    def _of_segment(self, segment: SegmentPair) -> Iterator[Finding]:
        # A term counts once, since a pronoun may stand for its second use.
        terms: dict[str, Annotation] = {}
        for annotation in self._termbase.annotate(segment.source):
            terms.setdefault(annotation.term, annotation)
        if not terms:
            return
        target = TranslatedText(segment.target, self._termbase.target_language)
        approved = {
            term: [use for translation in annotation.approved for use in target.uses(translation, is_lenient=True)]
            for term, annotation in terms.items()
        }
        excuses = _Excuses(use for uses in approved.values() for use in uses)
        for term, one in terms.items():
            problems: list[tuple[Problem, str | None]] = [
                ("forbidden", translation)
                for translation in one.rejected
                if not all(map(excuses.covers, target.uses(translation, is_lenient=False)))
            ]
            if not problems and one.approved and not approved[term]:
                problems = [("missing", None)]
            self._uses[term] += 1
            self._right[term] += not problems
            for problem, found in problems:
                number, own_id, source, translated, file = segment
                finding = Finding(
                    number, own_id, problem, term, one.approved, found, source, translated, one.start, one.end
                )
                if file:
                    finding.file = file
                if one.projects:
                    finding.projects = one.projects
                yield finding


class _Excuses:
    """The uses of the approved translations of all a segment's terms. A rejected word inside one is no finding."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self._at: dict[int, set[Use]] = {}
        for use in uses:
            for start, end in use.spans:
                for place in range(start, end):
                    self._at.setdefault(place, set()).add(use)

    def covers(self, rejected: Use) -> bool:
        """Where both fit the same letters, as "email" and "e-mail" do, the closer one is what was written."""
        for approved in self._at.get(rejected.spans[0][0], ()):
            if approved.distance <= rejected.distance if _fills(rejected, approved) else rejected.lies_in(approved):
                return True
        return False


def _fills(one: Use, other: Use) -> bool:
    return (one.spans[0][0], one.spans[-1][1]) == (other.spans[0][0], other.spans[-1][1])
