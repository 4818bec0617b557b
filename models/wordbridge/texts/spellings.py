"""How a term is written: which of its forms is its dictionary form, and in what letter case."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wordbridge.analysis.lowercase import lowered
from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.store.corpus import BREAK
from wordbridge.term_kinds import NAME, TERM
from wordbridge.texts.candidates import NgramForms
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.termhood import TextAnalysis
from wordbridge.texts.words import Flags, WordStatistics

# Headings and menus capitalise common words, so lower case wins even as a minority.
LOWER_WEIGHT = 6.0
# Of two forms, one that is this much rarer is an accident: `human rights` is not listed as `human right`.
STRAY_SHARE = 0.03
# The same share, for two forms that differ in an adjective. A word counts as an adjective if it follows determiners at
# most this share as often as its noun does.
AGREEING_SHARE, ADJECTIVE_RATIO = 0.4, 0.4
_HASH = 1_000_003


def dictionary_forms(analysis: TextAnalysis) -> tuple[Rows, Flags]:
    """Returns each candidate's form that is nearest to its lemmas, and whether that is known to be uninflected.

    Adjectives agree with their noun, so of two such forms the one that begins more sentences is taken.
    """
    corpus, candidates = analysis.corpus, analysis.candidates
    forms, owners, is_word = candidates.forms, candidates.owners, candidates.forms.words != NO_ROW
    is_inflected = np.array([word != lemma for word, lemma in zip(corpus.words, analysis.words.lemmas, strict=True)])
    # What follows a function word keeps its own number, as in `meeting of creditors`.
    is_word &= ~np.logical_or.accumulate(analysis.words.is_function[forms.words] & is_word, 1)
    inflected = (is_inflected[forms.words] & is_word).sum(1)
    letters = (np.array(list(map(len, corpus.words)))[forms.words] * is_word).sum(1)
    endings = np.where((inflected > 0) & (forms.lengths > 1), letters, 0)
    starts = np.where(inflected > 0, analysis.usage.form_starts, 0)
    is_stray = forms.counts < STRAY_SHARE * forms.counts[candidates.commonest][owners]
    is_stray &= np.bincount(owners)[owners] == 2
    is_stray |= _disagrees(analysis)
    order = np.lexsort((-forms.counts, endings, -starts, inflected, is_stray, owners))
    chosen = order[np.flatnonzero(np.diff(owners[order], prepend=-1))]
    has_plainer = np.bincount(owners, inflected < inflected[chosen][owners]) > 0
    has_other = np.bincount(owners, inflected > inflected[chosen][owners]) > 0
    return chosen, (inflected[chosen] == 0) | (has_other & ~has_plainer)


def _disagrees(analysis: TextAnalysis) -> Flags:
    """Returns which forms are a rare phrase in which only an adjective differs, as `page suivant` does.

    The word then belongs to another noun. It can agree if it has more forms than two, or if its noun is inflected.
    """
    words, candidates, forms = analysis.words, analysis.candidates, analysis.candidates.forms
    lemmas, commonest = words.lemma_rows(), candidates.commonest[candidates.owners]
    uses = np.maximum(1, np.bincount(lemmas, words.counts))
    determined = np.bincount(lemmas, words.after_determiner * words.counts) / uses
    differs = forms.words != forms.words[commonest]
    shares, first = determined[lemmas][forms.words], forms.words[:, :1]
    is_inflected = np.array([word != lemma for word, lemma in zip(analysis.corpus.words, words.lemmas, strict=True)])
    can_agree = (np.bincount(lemmas)[lemmas] > 2)[forms.words] | is_inflected[first]
    is_adjective = can_agree & (shares < ADJECTIVE_RATIO * shares[:, :1])
    is_rare = forms.counts < AGREEING_SHARE * forms.counts[commonest]
    return is_rare & (differs.sum(1) == 1) & (differs & is_adjective)[:, 1:].any(1)


def usual_spellings(analysis: TextAnalysis, forms: NgramForms, owners: Rows) -> list[str]:
    """Returns each form as it is usually written. A candidate that is usually in lower case is so in every form.

    A term has only the capitals that a dictionary would give it.
    """
    corpus, words = analysis.corpus, analysis.words
    votes: list[Counter[str]] = [Counter() for _ in range(len(forms))]
    for chunk, found in forms.occurrences(corpus):
        for one in found:
            written = chunk.spellings[one.places[:, None] + np.arange(one.length)]
            keys = written @ _HASH ** np.arange(one.length)
            _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
            # Any word may have a capital at the start of a clause, so there it gets no vote.
            weights = np.bincount(kinds, chunk.words[one.places - 1] != BREAK)
            for form, tokens, weight in zip(
                one.forms[firsts].tolist(), written[firsts].tolist(), weights.tolist(), strict=True
            ):
                spelling = "".join([corpus.spellings[token] for token in tokens]).strip()
                votes[form][spelling] += weight * (LOWER_WEIGHT if spelling.islower() else 1)
    lower_lead = np.bincount(owners, [sum(n if one.islower() else -n for one, n in own.items()) for own in votes])
    usual = _usual_words(corpus, words)
    spelled = []
    for counted, members, owner in zip(votes, forms.words.tolist(), owners.tolist(), strict=True):
        spelling, own = max(counted, key=counted.__getitem__), [word for word in members if word != NO_ROW]
        if lower_lead[owner] > 0 and analysis.kinds[owner] != NAME and not spelling.islower():
            spelling = lowered(spelling, corpus.code)
        elif not counted[spelling] and analysis.kinds[owner] != NAME:
            wanted = [usual[word] for word in own]
            spelling = _respelled(spelling, wanted, corpus.words, own)
            # Nothing shows that the first capital belongs to the word.
            if not wanted[0] and not corpus.has_capital_nouns and spelling[1:] == spelling[1:].lower():
                spelling = lowered(spelling, corpus.code)
        if analysis.kinds[owner] == TERM and owner not in analysis.abbreviations and spelling != spelling.lower():
            written_words = [spelling[start:end] for start, end in _spans(spelling, corpus.words, own)]
            wanted = [analysis.capitals.in_dictionary_case(*one) for one in zip(written_words, own, strict=True)]
            spelling = _respelled(spelling, wanted, corpus.words, own)
        spelled.append(spelling.replace("' ", "'"))
    return spelled


def _usual_words(corpus: Corpus, words: WordStatistics) -> list[str]:
    """Returns how each word is written inside a clause, or its other forms are. Empty where nothing shows it."""
    inner = corpus.inner_spellings
    is_small = {lemma: one.islower() for lemma, one in zip(words.lemmas, inner, strict=True) if one}
    return [
        one or (word if is_small.get(lemma) else "")
        for word, lemma, one in zip(corpus.words, words.lemmas, inner, strict=True)
    ]


def _respelled(spelling: str, wanted: list[str], words: list[str], members: list[int]) -> str:
    """Returns the spelling with each of its words as it is wanted, where that is not empty. Its spaces stay."""
    pieces, done = [], 0
    for new, (start, end) in zip(wanted, _spans(spelling, words, members), strict=True):
        pieces += [spelling[done:start], new or spelling[start:end]]
        done = end
    return "".join(pieces)


def _spans(spelling: str, words: list[str], members: list[int]) -> Iterator[tuple[int, int]]:
    """Yields where each word begins and ends in a phrase's spelling."""
    end = 0
    for member in members:
        start = end + (spelling[end : end + 1] == " ")
        end = start + len(words[member])
        yield start, end
