"""Sets the GPU's results beside the CPU's."""

import faiss
import numpy as np
import pytest
import torch
from torch.nn.functional import normalize

from support import worlds
from support.problems import accuracy, planted
from support.running import train
from wordbridge.compute import csls, search
from wordbridge.flows.machine import Machine
from wordbridge.maps.problem import fit
from wordbridge.methods import METHOD_NAMES, METHODS
from wordbridge.retrieval import index
from wordbridge.retrieval.rules import RULES
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.served import ServedVersions

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch sees no CUDA device")
needs_faiss_gpu = pytest.mark.skipif(not faiss.get_num_gpus(), reason="FAISS sees no GPU (needs faiss-gpu and a card)")


def two_clouds(count):
    return (normalize(torch.randn(count, 64, generator=torch.Generator().manual_seed(seed))) for seed in (0, 1))


@needs_cuda
def test_r_terms_and_tables():
    x, z = two_clouds(9000)
    expected, found = csls.r_terms(x, z), csls.r_terms(x.cuda(), z.cuda())
    torch.testing.assert_close([r.cpu() for r in found], list(expected), atol=1e-5, rtol=0)
    for on_cpu, on_gpu in zip(
        csls.csls_top_both(x, z, *expected, 10), csls.csls_top_both(x.cuda(), z.cuda(), *found, 10), strict=True
    ):
        torch.testing.assert_close(on_gpu.scores.cpu(), on_cpu.scores, atol=1e-5, rtol=0)
        assert (on_gpu.ids.cpu() == on_cpu.ids).float().mean() > 0.999


@needs_cuda
def test_a_nearly_full_card_gives_smaller_blocks():
    x, z = (side.cuda() for side in two_clouds(60_000))
    expected = search.top_k_both(x, z, 10)[1].scores
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 2**29) / torch.cuda.mem_get_info()[1])
    failures = torch.cuda.memory_stats()["num_ooms"]
    try:
        torch.testing.assert_close(search.top_k_both(x, z, 10)[1].scores, expected, atol=1e-5, rtol=0)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures


@needs_cuda
@pytest.mark.parametrize("method", METHODS)
def test_every_method(method, precision):
    problem, gold = planted(*worlds.two_tongues(noise=0.05), 200, "cuda", method=method, neighborhood_count=30)
    result = fit(problem)
    assert result.embed(problem.x, problem.z)[0].is_cuda and accuracy(problem, result, gold) > 0.9


@needs_cuda
@pytest.mark.parametrize(("method", "seeds"), [*((method, 400) for method in METHOD_NAMES), ("auto", 0)])
def test_a_whole_build(world, own_store, method, seeds):
    scores, answers = [], []
    for device in ("cpu", "cuda"):
        version = train(own_store, "en", "ru", world.seeds[:seeds], world.test, machine=Machine(device), method=method)
        scores.append(PairManifest.of(version).test[0].p_at_1)
        translator = Translator.open("en", "ru", own_store.home)
        answers.append(
            [
                [entry.score for entry in answer.translations]
                for rule in RULES[:3]
                for answer in translator.induce(world.en.words, 5, rule)
            ]
        )
    assert scores[1] == pytest.approx(scores[0], abs=0.4 if method == "vecmap" else 5)
    if method == "vecmap":
        np.testing.assert_allclose(*answers, atol=1e-3)


@needs_faiss_gpu
def test_indexes_on_the_gpu(world, tmp_path):
    on_cpu, on_gpu = (
        Translator(Catalog(world.store, ServedVersions(world.store, gpu=gpu)).direction("en", "ru"))
        for gpu in (False, True)
    )
    assert on_gpu.induce(world.en.words, 20, "csls") == on_cpu.induce(world.en.words, 20, "csls")
    space = np.pad(next(two_clouds(20_000)).numpy(), ((0, 0), (0, 2)))
    assert index.build_compressed(space, tmp_path / "index", space[:500], np.arange(500), gpu=True) >= 0.99
    assert index.Index(space, tmp_path / "index").search(space[7:8], 1)[0].tolist() == [7]
