"""Puts both languages' words where a set of learned maps carries them."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wordbridge.compute import csls
from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.device import mixed_precision
from wordbridge.compute.search import listed_dots, top_k_both
from wordbridge.compute.selection import Best
from wordbridge.fitting.habits import learn_habits
from wordbridge.fitting.holdout import oriented
from wordbridge.fitting.inducing import RARITY_WEIGHT, Maps, blend_of
from wordbridge.fitting.material import Material, Materials, as_array
from wordbridge.fitting.tuning import TUNED, contrast
from wordbridge.model.arrays import Floats
from wordbridge.model.habits import Habits
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.projection import Layer, LayerKind
from wordbridge.model.side import Side
from wordbridge.model.spaces import CONTEXTS, FAMILY, MAIN, SHARED, SUPPORT, Rivals, Space, Tuning
from wordbridge.progress import Progress

# How much a candidate gains from being an inflection that the dictionary likes to list, per unit of log odds.
TYPICALITY_WEIGHT = 0.03
_BLOCK = 2**13

Sides = tuple[Side, Side]
Images = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Learned:
    """Maps, and the pairs that the reranker's second opinions and habits are to learn from, if it has any."""

    maps: Maps
    pairs: Tensor | None = None
    images: dict[str, Images] = field(default_factory=dict)

    def placed(self, materials: Materials) -> "Learned":
        """With the images of every space that has none yet."""
        images = dict(self.images)
        for space in self.maps.keys() - images.keys():
            x, z = (one.sources[space].vectors[: len(one.lexicon)] for one in materials)
            images[space] = (x, z) if space in SHARED else self.maps[space].embed(x, z)
        return replace(self, images=dict(sorted(images.items())))


@dataclass(frozen=True)
class Crowding:
    """What the passes over both lexicons found, for each side."""

    rivals: list[Rivals]
    hubness: dict[str, list[Floats]]  # In the spaces of `SHARED`.


def find_crowding(materials: Materials, learned: Learned, progress: Progress) -> Crowding:
    images = {
        space: (x[: len(materials[0].lexicon)], z[: len(materials[1].lexicon)])
        for space, (x, z) in learned.images.items()
    }
    nearest = top_k_both(*images[MAIN], NEIGHBORS, report=partial(progress.update, "CSLS r-terms"))
    hubness, rivals = [best.scores.mean(1) for best in nearest], []
    shared = {
        space: csls.r_terms(*images[space], exact=False, report=partial(progress.update, f"r-terms of the {space}"))
        for space in SHARED
        if space in images
    }
    if CONTEXTS in images:  # The main space is then too poor to tell who a word's rivals are.
        nearest = _nearest_by_blend(images, shared | {MAIN: (hubness[0], hubness[1])})
    for side, best in enumerate(nearest):
        scores = 2 * best.scores - hubness[side][:, None] - hubness[1 - side][best.ids]
        support = torch.zeros_like(scores)
        for space in sorted(SUPPORT.keys() & images.keys()):
            cosines = listed_dots(images[space][side], images[space][1 - side], best.ids)
            support += SUPPORT[space] * (
                cosines - shared[space][1 - side][best.ids] / 2 if space in shared else cosines
            )
        rows, scores, support = (part.T.contiguous() for part in (best.ids.int(), scores, support))
        rivals.append(Rivals(as_array(rows), as_array(scores), as_array(hubness[side]), as_array(support)))
    return Crowding(rivals, {space: list(map(as_array, both)) for space, both in shared.items()})


def _nearest_by_blend(images: dict[str, Images], r_terms: dict[str, Images]) -> tuple[Best, Best]:
    """With their cosines in the main space."""
    blend = blend_of(images)
    x, z = (torch.cat([weight**0.5 * images[name][side] for name, weight in blend.items()], 1) for side in (0, 1))
    r_x, r_z = (torch.stack([blend[name] * both[side] for name, both in r_terms.items()]).sum(0) for side in (0, 1))
    forward, backward = csls.csls_top_both(x, z, r_x, r_z, NEIGHBORS, exact=False)
    x, z = images[MAIN]
    return Best(listed_dots(x, z, forward.ids), forward.ids), Best(listed_dots(z, x, backward.ids), backward.ids)


def plain_sides(materials: Materials, learned: Learned, hubness: list[Tensor]) -> Sides:
    """The main space alone, ranked by CSLS."""
    source, target = (
        Side(one.lexicon, {MAIN: _space(one, learned, MAIN, side)}, as_array(r), as_array((r.mean() - r) / 2))
        for side, (one, r) in enumerate(zip(materials, hubness, strict=True))
    )
    return source, target


def full_sides(materials: Materials, learned: Learned, hubness: list[Tensor], crowding: Crowding) -> Sides:
    assert learned.pairs is not None
    lexicons, pairs = [material.lexicon for material in materials], learned.pairs
    pairs = pairs[(pairs[:, 0] < len(lexicons[0])) & (pairs[:, 1] < len(lexicons[1]))]
    spaces = _tuned_spaces(materials, learned, pairs)
    habits = _habits(lexicons, spaces, pairs)
    sides = []
    for side, lexicon in enumerate(lexicons):
        own, appeal = crowding.rivals[side], TYPICALITY_WEIGHT * np.minimum(habits[1 - side].listed["inflection"], 0)
        blend = blend_of(spaces[side])
        appeal -= blend[MAIN] * own.hubness / 2 + RARITY_WEIGHT * lexicon.traits["rarity"]
        for space, both in crowding.hubness.items():
            spaces[side][space] = replace(spaces[side][space], hubness=both[side])
            appeal -= blend[space] * both[side] / 2
        sides.append(Side(lexicon, spaces[side], as_array(hubness[side]), appeal - appeal.mean(), own, habits[side]))
    return sides[0], sides[1]


def reseeded(sides: Sides, pairs: Tensor) -> Sides:
    """In the same spaces, with tunings and habits learned from other pairs."""
    lexicons, spaces = [side.lexicon for side in sides], [dict(side.spaces) for side in sides]
    tuned = (name for name in TUNED if name in spaces[0])
    images = {
        name: (
            torch.tensor(spaces[0][name].images, device=pairs.device),
            torch.tensor(spaces[1][name].images, device=pairs.device),
        )
        for name in tuned
    }
    _tune(lexicons, spaces, images, pairs)
    source, target = (
        replace(side, spaces=own, habits=habits)
        for side, own, habits in zip(sides, spaces, _habits(lexicons, spaces, pairs), strict=True)
    )
    return source, target


def _habits(lexicons: list[Lexicon], spaces: list[dict[str, Space]], pairs: Tensor) -> list[Habits]:
    return [
        learn_habits(
            lexicons[side],
            lexicons[1 - side],
            spaces[side][MAIN].images,
            spaces[1 - side][MAIN].images,
            oriented(pairs, side).cpu().numpy(),
        )
        for side in (0, 1)
    ]


def layers_of(projection: nn.Module) -> list[Layer]:
    modules = list(projection) if isinstance(projection, nn.Sequential) else [projection]
    return [
        Layer(cast(LayerKind, type(one).__name__), {name: as_array(t) for name, t in one.state_dict().items()})
        for one in modules
    ]


def family_means(images: Tensor, lexicon: Lexicon) -> Tensor:
    family = torch.tensor(lexicon.family, device=images.device).long()
    return normalize(
        images.new_zeros(int(family.max()) + 1, images.shape[1]).index_add_(0, family, images[: len(family)])
    )


def _space(material: Material, learned: Learned, name: str, side: int) -> Space:
    projection = material.sources[name].followed_by(layers_of(learned.maps[name][side]))
    return Space(as_array(learned.images[name][side]), projection)


def _tuned_spaces(materials: Materials, learned: Learned, pairs: Tensor) -> list[dict[str, Space]]:
    spaces = [{name: _space(materials[side], learned, name, side) for name in learned.images} for side in (0, 1)]
    x, z = (family_means(main, one.lexicon) for main, one in zip(learned.images[MAIN], materials, strict=True))
    spaces[0][FAMILY], spaces[1][FAMILY] = Space(as_array(x)), Space(as_array(z))
    _tune([material.lexicon for material in materials], spaces, learned.images | {FAMILY: (x, z)}, pairs)
    return spaces


def _tune(lexicons: list[Lexicon], spaces: list[dict[str, Space]], images: dict[str, Images], pairs: Tensor) -> None:
    families = [torch.tensor(one.family, device=pairs.device).long() for one in lexicons]
    family_pairs = torch.stack([families[side][pairs[:, side]] for side in (0, 1)], 1).unique(dim=0)
    for name in (name for name in TUNED if name in images):
        both = images[name][0][: len(families[0])], images[name][1][: len(families[1])]
        for side, matrix in enumerate(contrast(both, family_pairs if name == FAMILY else pairs)):
            spaces[side][name] = replace(spaces[side][name], tunings={"contrast": _tuning(both[side], matrix)})


def _tuning(images: Tensor, matrix: Tensor) -> Tuning:
    with mixed_precision(images.device):
        lengths = torch.cat([(block @ matrix).float().norm(dim=1) for block in images.split(_BLOCK)])
    return Tuning(as_array(matrix), as_array(lengths.clamp(min=1e-9)))
