"""One suite over every method."""

from itertools import count

import pytest
import torch
from torch.nn.functional import normalize

from support import worlds
from support.problems import accuracy, planted
from wordbridge.errors import InputError
from wordbridge.maps import adversarial, anchored, contrastive, margin_training, neighborhoods, norma, rcsls
from wordbridge.maps.problem import Linear, Map, fit
from wordbridge.methods import METHODS
from wordbridge.progress import SILENT

SMALL = {"neighborhood_count": 30}


@pytest.fixture(scope="module")
def tongues():
    return worlds.two_tongues(noise=0.05)


@pytest.fixture(scope="module")
def played():
    return {}


@pytest.fixture
def games_played_once(played, monkeypatch):
    """The adversarial game is slow, and trains in float32 whatever the precision. So both precisions share it."""
    play, numbers = adversarial._train_against_critic, count()

    def remembered(*arguments):
        number = next(numbers)
        if number not in played:
            played[number] = play(*arguments)
        return played[number]

    monkeypatch.setattr(adversarial, "_train_against_critic", remembered)


@pytest.mark.usefixtures("games_played_once")
@pytest.mark.parametrize(
    ("method", "settings"),
    [
        *((method, {}) for method in METHODS),
        *((method, {"layers": 2}) for method in ("mlp", "highway")),
        ("norma", {"orthogonality": 1.0, "margin": 0.2, "negatives": 3}),
    ],
)
def test_a_planted_map_is_recovered_in_both_directions(tongues, method, settings, full_training, precision):
    problem, gold = planted(*tongues, 200, method=method, **SMALL, **settings)
    assert accuracy(problem, fit(problem), gold) > 0.9


@pytest.mark.parametrize("wasserstein", [False, True])
def test_the_game_alone_mends_a_poor_start(tongues, wasserstein, monkeypatch):
    problem, gold = planted(*tongues, 100, method="procrustes", wasserstein=wasserstein)
    noise = torch.randn(16, 16, generator=torch.Generator().manual_seed(0))
    start = fit(problem).source.weight.data @ torch.matrix_exp(0.2 * (noise - noise.T))
    monkeypatch.setattr(adversarial, "_random_rotation", lambda size, device: start)
    monkeypatch.setattr(adversarial, "STEPS_PER_CHECK_AND_AXIS", 4)
    played = adversarial._train_against_critic(problem, problem.x, problem.z)
    assert accuracy(problem, Map(Linear(start)), gold) < 0.3
    assert accuracy(problem, Map(Linear(played)), gold) > 0.8


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("larger", ["source", "target"])
def test_unequal_dimensions_and_few_seeds_work_and_repeat(method, larger, monkeypatch):
    monkeypatch.setattr(adversarial, "STEPS_PER_CHECK_AND_AXIS", 1)
    tongues = worlds.two_tongues(200, noise=0.05, target_dimensions=20)
    problem, gold = planted(*tongues[:: 1 if larger == "target" else -1], 12, method=method, restarts=1, **SMALL)
    first = fit(problem)
    x, z = first.embed(problem.x, problem.z)
    assert x.shape[1] == z.shape[1] and x.isfinite().all() and z.isfinite().all()
    if METHODS[method].needs_seeds:
        assert accuracy(problem, first, gold) > 0.15
    if larger == "target":
        assert torch.equal(fit(problem).embed(problem.x, problem.z)[0], x)


def test_procrustes_finds_the_rotation_itself(tongues):
    problem, gold = planted(*tongues, 100, method="procrustes")
    rotation = torch.linalg.qr(torch.randn(16, 16))[0]
    exact = type(problem)(problem.x, problem.x @ rotation, gold[:, [0, 0]], [], [], problem.settings)
    torch.testing.assert_close(fit(exact).source.weight.data, rotation, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("method", "seeds"),
    [("self-learning", 25), ("self-learning", 0), ("norma", 0), ("contrastive", 0), ("anchored", 10)],
)
def test_with_few_seeds_or_none_between_scripts_that_share_no_string(tongues, method, seeds, full_training):
    assert not set(tongues[0].words) & set(tongues[1].words)
    problem, gold = planted(*tongues, seeds, method=method, **SMALL)
    assert accuracy(problem, fit(problem), gold) > 0.9


@pytest.mark.parametrize("start", ["spelling", "numerals", "identity"])
def test_each_start(start):
    source, target = worlds.two_tongues(noise=0.05)
    if start == "identity":
        target.vectors[target.rows] = source.vectors[source.rows] + 0.1 * target.vectors[target.rows]
    else:
        with pytest.raises(InputError, match="gives no pairs"):
            fit(planted(source, target, 0, method="self-learning", start=start)[0])
        for meaning in range(30):
            shared = str(meaning) if start == "numerals" else source.word(meaning)
            source.words[source.rows[meaning]] = target.words[target.rows[meaning]] = shared
    problem, gold = planted(source, target, 0, method="self-learning", start=start)
    assert accuracy(problem, fit(problem), gold) > 0.9


def test_linear_norma_is_served_as_one_matrix_equal_to_the_papers_form(tongues):
    problem, _ = planted(*tongues, 200, method="norma", **SMALL)
    result = fit(problem)
    assert isinstance(result.source, Linear) and result.source.weight.shape == (16, 16)
    layer = norma.NeighborhoodLayer(result.centers, torch.randn(16, 16))
    layer.from_centers.data.normal_()
    joined = torch.cat([problem.x @ result.centers.T, problem.x], 1)
    projection = torch.cat([norma.MEMBERSHIP_SCALE * layer.from_centers, layer.from_word])
    torch.testing.assert_close(layer(problem.x), joined @ projection, atol=1e-4, rtol=0)


def test_neighbourhoods_find_planted_topics_with_sparse_non_negative_codes():
    torch.manual_seed(0)
    topics = torch.arange(1200) % 12
    words = normalize(torch.randn(12, 40)[topics] + 0.4 * torch.randn(1200, 40))
    centers = neighborhoods.discover(words, 40, 0.0, SILENT)
    weights, ids = neighborhoods.encode(words, centers)
    assert ids.shape[1] == 8 and (weights >= 0).all() and (weights.diff() <= 0).all()
    assert ((weights[..., None] * centers[ids]).sum(1) - words).norm(dim=1).mean() < 0.4
    strongest_members = (centers @ words.T).topk(10).indices[ids[:, 0]]
    assert (topics[strongest_members] == topics[:, None]).float().mean() > 0.95


def _margin_loss(problem, result):
    x, z = result.embed(problem.x, problem.z)
    cosines = x[problem.seeds[:, 0]] @ z.T
    right = cosines.gather(1, problem.seeds[:, 1:])
    return float((cosines.scatter(1, problem.seeds[:, 1:], -1).topk(10).values + 0.4 - right).relu().mean())


def _csls_loss(problem, result):
    """Of the images as they are: RCSLS does not scale them."""
    cosines = result.source(problem.x).detach() @ problem.z.T
    csls = 2 * cosines - cosines.topk(10, 1).values.mean(1, keepdim=True) - cosines.topk(10, 0).values.mean(0)
    return -float(csls[problem.seeds[:, 0], problem.seeds[:, 1]].mean())


@pytest.mark.parametrize(
    ("method", "module", "loss", "gain"),
    [
        *(
            (name, margin_training, _margin_loss, 0.01)
            for name in ("max-margin", "mlp", "highway", "norma", "norma-highway")
        ),
        ("contrastive", contrastive, _margin_loss, 0.01),
        ("rcsls", rcsls, _csls_loss, 0.02),
        ("anchored", anchored, _csls_loss, 0.02),
    ],
)
def test_training_improves_on_the_closed_form_map(method, module, loss, gain, full_training, monkeypatch):
    """The closed form alone recovers a planted map, so each method is set beside itself without its steps."""
    problem, _ = planted(*worlds.two_tongues(dimensions=32, noise=0.5), 300, method=method, **SMALL)
    trained = loss(problem, fit(problem))
    monkeypatch.setattr(module, "STEPS", 0)
    assert trained < loss(problem, fit(problem)) - gain
