"""The profiles: which sources of evidence a kind of pair is ranked by, and with what weights.

One is chosen before fitting begins. All later code reads its fields, and no code asks which profile it has.
The weights were chosen on held-out pairs of the benchmark's training lists and glossaries.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from wordbridge.fitting.data import Source, TrainingData, Weights
from wordbridge.fitting.evidence.cldr import Cldr
from wordbridge.fitting.evidence.contexts import Contexts
from wordbridge.fitting.evidence.encoder import Encoder
from wordbridge.fitting.evidence.forms import LemmaForms
from wordbridge.fitting.evidence.letters import Letters
from wordbridge.fitting.evidence.parts import Parts
from wordbridge.fitting.evidence.rivals import NearestRivals
from wordbridge.fitting.evidence.seeds import SeedCounts
from wordbridge.fitting.evidence.segments import SegmentLinks
from wordbridge.fitting.evidence.tuning import Tunings
from wordbridge.fitting.evidence.vectors import Vectors
from wordbridge.fitting.profile_settings import ProfileSettings
from wordbridge.fitting.reranker.calibration import FIXED_CALIBRATION
from wordbridge.fitting.seeds.mapping import Mapper, NamedMethod, SeedsAlone
from wordbridge.fitting.seeds.self_training import self_trained
from wordbridge.methods import AUTO
from wordbridge.model.evidence import source_of
from wordbridge.model.evidence.vectors import CSLS
from wordbridge.model.shortlist import CSLS_SHARPNESS


@dataclass(frozen=True)
class Profile(ProfileSettings):
    """How one kind of material is fitted."""

    name: str
    sources: tuple[Source, ...]  # In the order in which they are prepared and fitted, and propose.
    mapper: Callable[[TrainingData], Mapper] = self_trained


# The paper's method, on the dictionary as it was given, ranked by CSLS. It holds out only rarer seeds.
NAMED_METHOD = Profile(
    "named method",
    (Vectors(weights=Weights(1, 1), word_rule={CSLS: CSLS_SHARPNESS}, guess_rule={CSLS: CSLS_SHARPNESS}),),
    NamedMethod,
    candidates=10,
    answers=10,
    family_share=0,
    rarity_weight=0,
    reranks=False,
    drops_outliers=False,
    reported_share=1,
)

# A guessed vector is rough, so spelling and the encoder count for more in a guess.
VECTORS = Profile(
    "vectors",
    (
        Vectors(weights=Weights(words=1, guesses=1)),
        Letters(weights=Weights(words=0.25, guesses=1, claims=0.5), guess_rule={"letters: cosine": 8}),
        SegmentLinks(),
        Cldr(word_rule={"cldr: same thing": 4}),
        Encoder(
            weights=Weights(words=0.6, guesses=2, claims=1.2),
            word_rule={"tuning: encoder": 5, "encoder: cosine": 4},
            guess_rule={"tuning: encoder": 15},
            calibration=FIXED_CALIBRATION,
        ),
        LemmaForms(
            word_rule={
                "tuning: forms": 8.5,
                "forms: cosine": -4,
                "forms: is a lemma": 0.7,
                "forms: family, together": 0.2,
            }
        ),
        Tunings(word_rule={"tuning: vectors": 4.5}, guess_rule={"tuning: vectors": 10}),
        NearestRivals(word_rule={"rivals: lead over other forms": 1.5, "rivals: shortfall with the other spaces": 2}),
        SeedCounts(word_rule={"seeds: nearby, agreement": -4, "seeds: nearby, correction": 6}),
        Source(
            "affixes",
            word_rule={
                "affixes: inflection with inflection": 0.4,
                "affixes: last 2 with last 2": 0.1,
                "affixes: typical inflection": 0.5,
                "affixes: first 2 with first 2": 0.15,
            },
        ),
        Source("frequency", word_rule={"frequency: rarer": -0.85, "frequency: difference": -0.45}),
        Source(
            "spelling",
            word_rule={"spelling: shared letters": 1.2, "spelling: shared beginning": 1},
            guess_rule={"spelling: shared letters": 1.5, "spelling: shared beginning": 2},
        ),
    ),
)

# CLDR's and a memory's pairs are mostly nouns, so a rule that is made for a dictionary's seeds would prefer nouns.
# This rule is used where such pairs replace a dictionary. `python -m benchmarks.fixed_rule` fits it.
NO_DICTIONARY_RULE = {
    "affixes: first 2 with first 2": 0.19,
    "affixes: inflection with inflection": 0.52,
    "affixes: last 1 with last 1": 0.09,
    "affixes: last 2 with inflection": -0.07,
    "affixes: last 2 with last 2": 0.13,
    "affixes: typical inflection": 0.77,
    "affixes: typical last 2": 0.19,
    "affixes: typical vector": 0.28,
    "forms: cosine": -4.94,
    "forms: first 4, commoner": 0.18,
    "forms: first 4, together": 0.12,
    "forms: forms": 0.3,
    "forms: is a lemma": 0.53,
    "forms: lemmas' cosine": -2.84,
    "forms: lemmas' csls, behind the best": 0.66,
    "frequency: difference of families": -0.13,
    "frequency: rarer": -0.34,
    "frequency: rarer family": -0.16,
    "letters: cosine": -1.34,
    "rivals: lead": -1.55,
    "rivals: lead over other forms": 1.03,
    "rivals: lead with the other spaces": -0.29,
    "rivals: order in the group, either way": -0.5,
    "rivals: shortfall with the other spaces": 2.77,
    "rivals: stronger": -0.32,
    "seeds: a stranger took it": 0.16,
    "seeds: closeness of what took its lemma": -0.95,
    "seeds: its stem took it": -0.75,
    "seeds: its stem took its lemma": 0.87,
    "seeds: nearby, agreement": -3.2,
    "seeds: nearby, correction": 6.38,
    "spelling: shared beginning": 1.15,
    "spelling: shared letters": 2.02,
    "tuning: forms": 11.64,
    "tuning: vectors": 5.26,
    "vectors: place": -0.36,
}

# The vectors of a small text are poor, so all else counts for more.
DOCUMENTS = Profile(
    "documents",
    (
        Vectors(weights=Weights(words=0.3, guesses=1)),
        Letters(
            weights=Weights(words=0.3, guesses=1, claims=0.5, anchors=0.3),
            word_rule={"letters: cosine": 3},
            guess_rule={"letters: cosine": 4},
        ),
        SegmentLinks(word_rule={"segments: linked": 5}),
        Contexts(
            weights=Weights(words=0.7, claims=3),
            word_rule={"contexts: cosine": 7, "contexts: hubness": -3.5},
            guess_rule={"contexts: cosine": 4},
        ),
        Parts(
            weights=Weights(words=0.7, guesses=2, claims=3),
            word_rule={"parts: cosine": 7, "parts: hubness": -3.5},
            guess_rule={"parts: cosine": 8, "parts: hubness": -4},
        ),
        Encoder(
            weights=Weights(words=1, guesses=2, claims=1.2, anchors=1),
            word_rule={"tuning: encoder": 10},
            guess_rule={"tuning: encoder": 15},
        ),
        LemmaForms(),
        Tunings(word_rule={"tuning: vectors": 3}, guess_rule={"tuning: vectors": 3}),
        NearestRivals(by_blend=True, word_rule={"rivals: lead with the other spaces": 1}),
        SeedCounts(),
        Source("affixes"),
        Source("frequency", word_rule={"frequency: difference": -0.5}),
        Source("spelling"),
    ),
    partial(self_trained, under=0),  # The contexts have found good pairs already, so a glossary is only widened.
    least_trust=1,  # The fixed rule knows less here: held-out seeds gain a point from the whole correction.
)

# The segments answer nearly every term themselves. The model is only for the few other terms, so the slow sources are
# left out.
TRANSLATED_TEXTS = Profile(
    "translated texts",
    (
        Vectors(weights=Weights(words=0.5, guesses=1), word_rule={CSLS: 3}),
        Letters(
            weights=Weights(words=0.3, guesses=1), word_rule={"letters: cosine": 3}, guess_rule={"letters: cosine": 4}
        ),
        SegmentLinks(word_rule={"segments: linked": 5}),
        Parts(
            weights=Weights(words=0.7, guesses=2),
            word_rule={"parts: cosine": 7, "parts: hubness": -3.5},
            guess_rule={"parts: cosine": 8, "parts: hubness": -4},
        ),
        Encoder(
            weights=Weights(words=1, guesses=2), word_rule={"encoder: cosine": 10}, guess_rule={"encoder: cosine": 15}
        ),
        LemmaForms(),
        Source("frequency", word_rule={"frequency: difference": -0.5}),
        Source("spelling"),
    ),
    SeedsAlone,
    least_trust=1,
)

# Only what needs no dictionary between the two languages. `multilingual/` makes its sides, and only ranks with it.
SPACE = Profile(
    "space",
    (
        Source("vectors", Weights(words=1), word_rule={CSLS: 6}),
        Source("forms", word_rule={"forms: cosine": 6.5, "forms: is a lemma": 0.5}),
        Source("frequency", word_rule={"frequency: rarer": -0.7, "frequency: difference": -0.4}),
        Source("spelling", word_rule={"spelling: shared letters": 1.5, "spelling: shared beginning": 1.4}),
    ),
)


def _with_rule(profile: Profile, rule: dict[str, float]) -> Profile:
    """Returns the profile with this rule for words. The sources that the rule does not name keep their own."""

    def ruled(source: Source) -> Source:
        own = {name: weight for name, weight in rule.items() if source_of(name) == source.name}
        return replace(source, word_rule=own) if own else source

    return replace(profile, sources=tuple(map(ruled, profile.sources)))


def choose_profile(
    method: str, are_texts: Sequence[bool], is_translated: bool = False, is_borrowed: bool = False
) -> Profile:
    """Returns the profile for a method and a kind of material.

    `are_texts` says whether each language was made from documents. `is_translated` says that aligned segments hold
    nearly all of both texts. `is_borrowed` says that pairs of CLDR or of a memory replace a dictionary.
    """
    if is_translated:
        profile = TRANSLATED_TEXTS
    elif method != AUTO:
        profile = NAMED_METHOD
    else:
        profile = DOCUMENTS if all(are_texts) else VECTORS
    if is_borrowed:
        profile = _with_rule(profile, NO_DICTIONARY_RULE)
    # The vectors of a small text are too poor to judge one pair by.
    return replace(profile, judges_single_rows=not any(are_texts))
