"""What happens when a GPU fails, shown without one by raising its errors."""

import numpy as np
import pytest
import torch

from support.running import cli
from wordbridge.compute.device import choose_device, with_cpu_fallback
from wordbridge.errors import UnavailableError
from wordbridge.flows.training import building
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.progress import Noting
from wordbridge.retrieval import index

FULL = torch.AcceleratorError("CUDA error: out of memory\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1")
NO_KERNEL = torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device\nMore")


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (torch.OutOfMemoryError(), "GPU is out of memory"),
        (FULL, "GPU is out of memory"),
        (NO_KERNEL, "no kernel image"),
    ],
)
def test_a_card_that_fails_gets_one_line(world, own_store, monkeypatch, error, said):
    monkeypatch.setattr(building, "training_data", raising(error))
    result = cli(own_store, "train", "en", "ru", "--dictionary", world.seeds_file, code=1)
    assert said in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), FULL])
def test_work_that_cannot_be_split_moves_to_the_processor(error):
    assert with_cpu_fallback(torch.device("cuda"), lambda device: device.type == "cpu" or raising(error)())


@pytest.mark.parametrize("error", [FULL, NO_KERNEL])
def test_a_card_that_cannot_run_a_kernel_is_passed_over_or_refused(monkeypatch, error):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", raising(error))
    progress, cause = Noting(), str(error).splitlines()[0]
    assert choose_device("auto", progress).type == "cpu" and cause in progress.notes[0]
    with pytest.raises(UnavailableError, match=cause):
        choose_device("cuda")


def test_faiss_tries_the_card_in_a_process_that_may_abort(monkeypatch, caplog):
    monkeypatch.setattr(index, "gpu_count", lambda: 1)
    monkeypatch.setattr(index, "gpu_fault", index.gpu_fault.__wrapped__)
    monkeypatch.setattr(index, "_TRIAL", "import os; os.write(2, b'Faiss assertion failed'); os.kill(os.getpid(), 9)")
    monkeypatch.setattr(index, "_on_gpu", raising(SystemExit))
    space = np.eye(8, dtype=np.float32)
    assert index.Index(space, gpu=True).search(space[3:4], 1)[0].tolist() == [3] and "assertion" in caplog.text


def test_a_finished_fit_outlives_faiss_dying_on_the_card(world, monkeypatch):
    class Aborting(FaissProcess):
        def call(self, module, function, *arguments):
            if function == "can_use_gpu":
                return True
            return super().call("os", "_exit", 134) if arguments[-1] else super().call(module, function, *arguments)

    progress = Noting()
    with Aborting(True, progress) as faiss:
        results = faiss.results(world.store.pair("en", "ru").folder, ("en", "ru"), "en", world.test)
    assert np.mean(list(results.values())) > 0.8 and "crashed on the GPU" in progress.notes[0]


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
    monkeypatch.setattr(index, "gpu_fault", lambda: None)
    monkeypatch.setattr(index, "_on_gpu", Broken)
    space = np.eye(8, dtype=np.float32)
    assert index.Index(space, gpu=True).search(space[3:4], 1)[0].tolist() == [3] and "cudaMalloc" in caplog.text
