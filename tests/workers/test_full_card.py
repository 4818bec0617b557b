"""What happens when a GPU fails, shown without one by raising its errors."""

import numpy as np
import pytest
import torch

from support.running import cli
from wordbridge.compute.device import choose_device, on_the_processor_if_need_be
from wordbridge.flows.training import building
from wordbridge.retrieval import index


def out_of_memory(*_, **__):
    raise torch.OutOfMemoryError


def test_a_full_card_gets_one_line(world, own_store, monkeypatch):
    monkeypatch.setattr(building, "fit_pair", out_of_memory)
    result = cli(own_store, "train", "en", "ru", "--dictionary", world.seeds_file, code=1)
    assert "GPU is out of memory" in result.stderr.splitlines()[-1]


def test_work_that_cannot_be_split_moves_to_the_processor():
    assert on_the_processor_if_need_be(torch.device("cuda"), lambda device: device.type == "cpu" or out_of_memory())


def test_products_are_true_float32_whatever_the_program_had_set():
    torch.set_float32_matmul_precision("medium")
    choose_device("cpu")
    assert torch.get_float32_matmul_precision() == "highest"


@pytest.mark.parametrize("when", ["moving", "searching"])
def test_an_index_that_fails_on_the_card_goes_on_without_it(monkeypatch, caplog, when):
    class Broken:
        d = 8

        def __init__(self, _):
            assert index._GPU_LOCK._is_owned()
            if when == "moving":
                self.search()

        def search(self, *_):
            raise RuntimeError("cudaMalloc failed")

    monkeypatch.setattr(index, "gpu_count", lambda: 1)
    monkeypatch.setattr(index, "_on_gpu", Broken)
    space = np.eye(8, dtype=np.float32)
    assert index.Index(space, gpu=True).search(space[3:4], 1)[0].tolist() == [3] and "cudaMalloc" in caplog.text
