"""Checks a translation's segments against a glossary."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from wordbridge import limits
from wordbridge.analysis.codes import is_same_language
from wordbridge.budget import charge
from wordbridge.errors import InputError, TooLargeError
from wordbridge.terminology.findings import Finding, Findings, Problem, SegmentPair, TermUses, Unmatched
from wordbridge.terminology.letter_case import has_case_of
from wordbridge.terminology.swapped_sides import has_swapped_stop_words, has_swapped_terms
from wordbridge.terminology.termbase import Demand, Termbase
from wordbridge.terminology.translations import TranslatedText, Use

# So many of the first segments show whether the two sides are swapped.
_SAMPLE_SEGMENTS = 100
# A name or a label may stay as it is, but not a whole text of so many words.
_COPIED_WORDS = 5


class Check:
    """One run over a translation. Its counts grow as `findings` is read.

    A finding whose key is `dismissed`, or is in the `baseline`, is counted apart and not reported.
    """

    def __init__(
        self,
        termbase: Termbase,
        dismissed: Collection[tuple[str, ...]] = (),
        baseline: Collection[tuple[str, ...]] = (),
    ) -> None:
        if not termbase.has_checked_entries:
            cause = "has no entry that is to be checked" if len(termbase) else "is empty"
            raise InputError(
                f"nothing was checked, because the glossary of {termbase.source}/{termbase.target} {cause}",
                code="empty-glossary",
                command="fill it with `wordbridge glossary import`, or give --glossary FILE",
                request="add entries to it",
            )
        self._termbase, self._dismissed_keys, self._baseline = termbase, dismissed, baseline
        self._uses, self._right = Counter[str](), Counter[str]()
        self._sample: list[SegmentPair] = []
        self._is_copied = True
        self.checked = self.untranslated = self.count = self.forbidden = self.known = 0
        self.files: set[str | None] = set()
        self.dismissed: list[Finding] = []
        self.unmatched: list[Unmatched] = []
        self.failures: list[InputError] = []

    def findings(self, segments: Iterable[SegmentPair]) -> Iterator[Finding]:
        for segment in segments:
            if max(len(segment.source), len(segment.target)) > limits.SEGMENT_LETTERS:
                raise TooLargeError(
                    f"segment {segment.number} has more than {limits.SEGMENT_LETTERS:,} characters; split it"
                )
            if not self._count_segment(segment):
                continue
            charge("translations", 0)  # A server's client may have gone.
            for finding in self._of_segment(segment):
                if self._dismissed_keys and finding.key in self._dismissed_keys:
                    self.dismissed.append(finding)
                elif self._baseline and finding.key in self._baseline:
                    self.known += 1
                else:
                    self.count += 1
                    if finding.problem == "forbidden":
                        self.forbidden += 1
                    yield finding

    def as_list(self, segments: Iterable[SegmentPair], is_whole: bool) -> Findings:
        """Returns all the findings. A text or a file `is_whole`, and is refused if it is no translation."""
        found = Findings(self.findings(segments))
        if is_whole and (fault := self.fault()):
            raise fault
        found.checked, found.untranslated, found.uses = self.checked, self.untranslated, self.uses
        found.unmatched, found.dismissed = self.unmatched, self.dismissed
        return found

    def fault(self) -> InputError | None:
        """Returns why the segments so far are no translation that could be checked, if that is so."""
        source, target = self._termbase.source, self._termbase.target
        if not self.checked:
            cause = f"no segment is translated into {target}" if self.untranslated else "there are no segments"
        elif is_same_language(source, target):
            return None
        elif self._is_copied and sum(len(one.source.split()) for one in self._sample) >= _COPIED_WORDS:
            cause = "each translation is a copy of its original"
        elif has_swapped_stop_words(self._sample, source, target) or (
            not self.uses and has_swapped_terms(self._sample, self._termbase)
        ):
            cause = f"the two sides are swapped: the original is in {target}, and the translation in {source}"
        else:
            return None
        return InputError(f"nothing was checked, because {cause}", code="nothing-checked")

    @property
    def would_summary_mislead(self) -> bool:
        """Whether "0 findings" would mislead, since something could not be checked."""
        return bool(self.failures) and not self.count

    @property
    def warnings(self) -> list[str]:
        if self.failures or self.uses:
            return []
        cause = "no term of the glossary stands in the original" if self.checked else "no segment is translated"
        return [f"Warning: {cause}, so no term was checked."]

    @property
    def uses(self) -> int:
        """How many uses of terms were checked. A term counts once in a segment."""
        return self._uses.total()

    @property
    def terms(self) -> list[TermUses]:
        """Each term that was used, those with the most findings first."""
        found = [TermUses(term, uses, self._right[term]) for term, uses in self._uses.items()]
        return sorted(found, key=lambda one: (one.right - one.uses, -one.uses, one.term))

    def _count_segment(self, segment: SegmentPair) -> bool:
        """Counts a segment, and returns whether it is to be checked."""
        if segment.is_unmatched:
            text = segment.source or segment.target
            self.unmatched.append(
                Unmatched("source" if segment.source else "target", int(segment.id), text, segment.file)
            )
        if not segment.target.strip():
            self.untranslated += 1
            return False
        if not segment.source.strip():
            return False
        self.checked += 1
        self.files.add(segment.file)
        self._is_copied = self._is_copied and segment.source == segment.target
        if len(self._sample) < _SAMPLE_SEGMENTS:
            self._sample.append(segment)
        return True

    def _of_segment(self, segment: SegmentPair) -> Iterator[Finding]:
        # A term counts once, since a pronoun may stand for its second use.
        demands: dict[str, Demand] = {}
        for demand in self._termbase.demands(segment.source):
            demands.setdefault(demand.use.term, demand)
        if not demands:
            return
        target = TranslatedText(segment.target, self._termbase.target_language)

        def uses(demand: Demand, translation: str, is_lenient: bool) -> list[Use]:
            found = target.uses(translation, is_lenient)
            if translation in demand.cased:
                return [use for use in found if _is_in_case(segment.target, use, translation, is_lenient)]
            return found

        def approved_uses(demand: Demand) -> Iterator[Use]:
            return (use for translation in demand.use.approved for use in uses(demand, translation, True))

        def has_approved(demand: Demand) -> bool:
            # In most segments the translation is easy to find, and then the other words need not be looked up.
            is_plain = not demand.cased and any(map(target.has_simple_use, demand.use.approved))
            return is_plain or any(approved_uses(demand))

        approved_in_segment: _ApprovedUses | None = None
        for term, demand in demands.items():
            found = []
            for translation in demand.forbidden:
                for use in uses(demand, translation, False):
                    approved_in_segment = approved_in_segment or _ApprovedUses(
                        one for own in demands.values() for one in approved_uses(own)
                    )
                    if not approved_in_segment.covers(use):
                        finding = _finding(segment, demand, "forbidden", translation)
                        finding.found_start, finding.found_end = use.spans[0][0], use.spans[-1][1]
                        found.append(finding)
                        break
            if not found and demand.is_required and not has_approved(demand):
                found.append(_finding(segment, demand, "missing", None))
            self._uses[term] += 1
            if not found:
                self._right[term] += 1
            yield from found


def _finding(segment: SegmentPair, demand: Demand, problem: Problem, found: str | None) -> Finding:
    use, texts = demand.use, (segment.source, segment.target)
    finding = Finding(segment.number, segment.id, problem, use.term, use.approved, found, *texts, use.start, use.end)
    if segment.file:
        finding.file = segment.file
    if segment.line:
        finding.line = segment.line
    if use.projects:
        finding.projects = use.projects
    return finding


def _is_in_case(text: str, use: Use, translation: str, is_lenient: bool) -> bool:
    """Returns whether a use has the letter case of the listed translation.

    An approved translation may get a capital at a sentence's start, and lose its own inside a compound.
    """
    start, end = use.spans[0][0], use.spans[-1][1]
    may_begin_otherwise = is_lenient and (translation[:1].islower() or text[start - 1 : start].isalpha())
    return has_case_of(text[start:end], translation, may_begin_otherwise)


class _ApprovedUses:
    """The uses of the approved translations of all a segment's terms. A rejected word inside one is no finding."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self._at: dict[int, set[Use]] = {}
        for use in uses:
            for start, end in use.spans:
                for place in range(start, end):
                    self._at.setdefault(place, set()).add(use)

    def covers(self, rejected: Use) -> bool:
        """Returns whether a rejected translation's use is really a part of an approved one's.

        Where both fit the same letters, as "email" and "e-mail" do, the closer one is what was written.
        """
        for approved in self._at.get(rejected.spans[0][0], ()):
            if _has_same_extent(rejected, approved):
                if approved.distance <= rejected.distance:
                    return True
            elif rejected.lies_in(approved):
                return True
        return False


def _has_same_extent(one: Use, other: Use) -> bool:
    return (one.spans[0][0], one.spans[-1][1]) == (other.spans[0][0], other.spans[-1][1])
