import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import normalize

from wordbridge.compute import csls, device, search


def vectors(count, seed, kind):
    rows = torch.randn(count, 12, generator=torch.Generator().manual_seed(seed))
    if kind == "close":  # Closer than bfloat16 can tell apart.
        rows = 0.02 * rows + 1
    elif kind == "opposed":  # Every score is negative.
        rows = rows.abs() * (-1) ** seed
    elif kind == "repeated":
        rows = rows[torch.arange(count) % 7]
    return normalize(rows)


def assert_is_top(best, scores, k):
    expected = scores.topk(min(k, scores.shape[1])).values
    torch.testing.assert_close(best.scores, expected, atol=2e-6, rtol=0)
    torch.testing.assert_close(scores.gather(1, best.ids), expected, atol=2e-6, rtol=0)
    assert (best.ids.sort(1).values.diff() > 0).all()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@given(
    st.integers(1, 900),
    st.integers(1, 900),
    st.sampled_from([1, 10, 100]),
    st.sampled_from(["plain", "close", "opposed", "repeated"]),
)
def test_both_sides_equal_brute_force(dtype, n, m, k, kind):
    x, z = vectors(n, 0, kind), vectors(m, 1, kind)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "coarse_dtype", lambda _: dtype)
        patch.setattr(device, "CPU_BLOCK_BYTES", 2**15)
        patch.setattr(search, "MAX_COLUMNS", 500)
        patch.setattr(csls, "MAX_COLUMNS", 500)
        forward, backward = search.top_k_both(x, z, k)
        r_x, r_z = csls.r_terms(x, z)
        tables, alone = csls.csls_top_both(x, z, r_x, r_z, k), csls.csls_top(x, z, r_x, r_z, k)
    cosines = x @ z.T
    assert_is_top(forward, cosines, k)
    assert_is_top(backward, cosines.T, k)
    scores = (
        2 * cosines - cosines.topk(min(10, m)).values.mean(1, keepdim=True) - cosines.topk(min(10, n), 0).values.mean(0)
    )
    assert_is_top(tables[0], scores, k)
    assert_is_top(tables[1], scores.T, k)
    assert_is_top(alone, scores, k)


def test_running_out_of_memory_gives_smaller_blocks(monkeypatch):
    multiply, heights = torch.mm, []

    def cramped(left, right, out):
        heights.append(len(left))
        if len(left) > 256:
            raise torch.OutOfMemoryError
        return multiply(left, right, out=out)

    x, z = vectors(3000, 0, "plain"), vectors(3000, 1, "plain")
    monkeypatch.setattr(torch, "mm", cramped)
    assert_is_top(search.top_k_both(x, z, 5)[1], z @ x.T, 5)
    assert heights[0] > 256
