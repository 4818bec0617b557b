"""Tells terms from names and from code: by letter case, by code markup, and by what translators leave as it is."""

from functools import cached_property

import numpy as np
import regex

from wordbridge.analysis.usual_case import Case, CaseDictionary
from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.store.corpus import BREAK
from wordbridge.term_kinds import CODE, NAME, TERM
from wordbridge.texts.candidates import TermCandidates
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.usage import Usage, in_running_text
from wordbridge.texts.words import Flags, WordStatistics

# A name has its capitals in this share of its uses in running text, and code its markup in this share.
NAME_SHARE, CODE_SHARE = 0.7, 0.5
# If this share of the sentences are in title case, the text is a program's interface. Such a text capitalises its terms
# in sentences too.
INTERFACE_SHARE = 0.15
# The last part of a compound has at least this many letters.
HEAD_LETTERS = 4
# As in `max_size`, `.gitignore`, `setup.py` and `getValue`, but not `mRNA`.
_IDENTIFIER = regex.compile(r"\w_\w|^\.[a-z]|^[a-z]{2,}\.[a-z]{2,4}$|^[a-z]{3,}[A-Z][a-z]")


class Capitals:
    """What a text's capitals say of each of its words."""

    def __init__(self, corpus: Corpus, words: WordStatistics) -> None:
        self._corpus, self._words, self._cases = corpus, words, CaseDictionary(corpus.analyzer)
        self._small, self._large, self._alone_small, self._alone_large = np.zeros((4, len(corpus.words)))
        titles = sentences = 0
        for chunk in corpus:
            is_running, in_titles, in_all = in_running_text(corpus, words, chunk)
            titles, sentences = titles + in_titles, sentences + in_all
            is_capital, is_inner = corpus.is_capital[chunk.spellings], np.roll(chunk.words, 1) != BREAK
            # Beside another capital, a word may be part of a longer name or of a label.
            is_alone = is_inner & is_running & ~np.roll(is_capital & is_inner, 1) & ~np.roll(is_capital, -1)
            for total, is_counted in (
                (self._small, ~is_capital),
                (self._large, is_capital & is_inner & is_running),
                (self._alone_small, ~is_capital & is_alone),
                (self._alone_large, is_capital & is_alone),
            ):
                total += np.bincount(chunk.words[is_counted], minlength=len(total))
        self.has_small = self._small > 0
        self.is_interface = titles > INTERFACE_SHARE * sentences
        self.has_capital_nouns = corpus.has_capital_nouns
        self.has_title_case = corpus.analyzer.grammar.has_title_case

    @cached_property
    def is_proper(self) -> Flags:
        """For each word, whether its capitals are its own, as those of a name or an acronym are."""
        corpus, found = self._corpus, np.zeros(len(self._small), bool)
        lemmas = self._words.lemma_rows()
        # `git` in a command says nothing of `Git`.
        marked = np.array([corpus.code_uses.get((word,), 0) for word in range(len(found))])
        small, alone_small = (
            np.bincount(lemmas, np.maximum(0, one - marked))[lemmas] for one in (self._small, self._alone_small)
        )
        is_usual = self._alone_large >= np.maximum(2, NAME_SHARE * (self._alone_large + alone_small))
        if self.is_interface:
            is_usual &= small < (1 - NAME_SHARE) * self._alone_large
        written = {corpus.word_of[one]: corpus.spellings[one].strip() for one in np.flatnonzero(corpus.is_capital)}
        for word in np.flatnonzero((is_usual | (small == 0)) & ~self._words.is_function & (corpus.counts > 0)).tolist():
            if word in written:
                spelling = corpus.inner_spellings[word] or written[word]
                found[word] = self._is_proper(spelling, bool(is_usual[word]), bool(self._large[word]))
        return found

    def _is_proper(self, spelling: str, is_usual: bool, is_inner: bool) -> bool:
        if self.has_capital_nouns:
            return self._is_name_among_nouns(spelling.rpartition("-")[2])
        if self._cases.is_acronym(spelling):
            return True
        if {self._cases.of(part) for part in spelling.split("-")} <= {Case.SMALL, Case.EITHER}:
            return is_usual and spelling.istitle()  # The capitals of `Auto-CLEAR` are only a stress.
        # With no dictionary, a capital at the start of a clause is no evidence.
        return is_inner or self._corpus.analyzer.dictionary is not None

    def are_common(self, words: Rows) -> Flags:
        """Returns which of these words the dictionary has in lower case."""
        distinct, places = np.unique(words, return_inverse=True)
        cases = [self._cases.of(self._corpus.words[word]) for word in distinct.tolist()]
        return np.isin(cases, (Case.SMALL, Case.EITHER))[places]

    def _is_name_among_nouns(self, spelling: str) -> bool:
        """Returns whether a word is a name, in a language where every noun has a capital.

        A name is then a place, an acronym, or a word that does not end in a known word.
        """
        if not spelling.istitle() or spelling in self._cases.names:
            return not spelling.islower()
        dictionary = self._corpus.analyzer.dictionary
        cuts = range(max(1, len(spelling) - HEAD_LETTERS + 1))
        return dictionary is not None and not any(dictionary.has(spelling[cut:]) for cut in cuts)

    def in_dictionary_case(self, spelling: str, word: int) -> str:
        """Returns a word of a term without the capitals that a heading or a label gave it."""
        if self.is_proper[word]:
            return spelling
        has_small = bool(self._small[word]) or not self._large[word]
        return self._cases.without_capitals(spelling, has_small, self._small[word] > self._large[word])


def candidate_kinds(
    corpus: Corpus,
    words: WordStatistics,
    candidates: TermCandidates,
    usage: Usage,
    capitals: Capitals,
    long_forms: dict[int, int],
) -> Rows:
    """Returns each candidate's kind. An abbreviation has the kind of its long form."""
    kinds = np.where(_are_names(words, candidates, usage, capitals), NAME, TERM)
    # A long form may stand just once, as a label or at the start of a clause.
    defined = np.array(list(long_forms.values()), np.int64)
    if not capitals.has_capital_nouns:
        with_capitals = (usage.in_title_case + usage.first_titled)[defined]
        kinds[defined[with_capitals >= NAME_SHARE * candidates.counts[defined]]] = NAME
    kinds[_are_code(corpus, candidates)] = CODE
    kinds[list(long_forms)] = kinds[list(long_forms.values())]
    return kinds


def _are_names(words: WordStatistics, candidates: TermCandidates, usage: Usage, capitals: Capitals) -> Flags:
    members = candidates.forms.words[candidates.commonest]
    lengths, is_content = (members != NO_ROW).sum(1), (members != NO_ROW) & ~words.is_function[members]
    is_proper = capitals.is_proper[members] & is_content
    # The first name in a signature is never met inside a clause.
    is_common = is_content & ~is_proper & (capitals.has_small[members] | capitals.has_capital_nouns)
    is_name = is_proper.any(1) & ~is_common.any(1)
    if capitals.has_capital_nouns:
        # An adjective has a capital only in a name: `Europäische Kommission`.
        is_marked = (lengths == 2) & (usage.titled >= np.maximum(2, NAME_SHARE * usage.inner))
        return is_name | (is_marked & ~capitals.is_interface)
    least = np.maximum(1, NAME_SHARE * usage.inner)
    is_titled = (usage.titled >= least) & (is_proper.any(1) | (not capitals.is_interface))
    # Some languages give a name one capital: `Union européenne`. The capital of `Darrieus rotor` belongs only to its
    # first word.
    is_name |= (lengths > 1) & is_titled
    if not capitals.has_title_case:
        rows = np.flatnonzero((lengths > 1) & (usage.titled + usage.first_titled >= least))
        is_name[rows] |= capitals.are_common(members[rows, 0])
    return is_name


def _are_code(corpus: Corpus, candidates: TermCandidates) -> Flags:
    forms = candidates.forms
    spelled = (inner or word for inner, word in zip(corpus.inner_spellings, corpus.words, strict=True))
    # The last value is for NO_ROW.
    is_identifier = np.array([*(bool(_IDENTIFIER.search(one)) for one in spelled), False])
    marked = np.zeros(len(forms))
    in_markup = [uses[0] for uses in corpus.code_uses if len(uses) == 1]
    for form in np.flatnonzero(np.isin(forms.words, [NO_ROW, *in_markup]).all(1)).tolist():
        marked[form] = corpus.code_uses.get(tuple(word for word in forms.words[form].tolist() if word != NO_ROW), 0)
    is_marked = np.bincount(candidates.owners, marked) >= CODE_SHARE * candidates.counts
    return is_marked | is_identifier[forms.words[candidates.commonest]].any(1)
