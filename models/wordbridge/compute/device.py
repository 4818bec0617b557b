"""Which device does the work, in what precision, and how much at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch

from wordbridge.errors import InputError, UnavailableError
from wordbridge.progress import SILENT, Progress

T = TypeVar("T")

SMALLEST_BLOCK_BYTES = 2**20
CPU_BLOCK_BYTES = 2**28
GPU_BLOCK_BYTES = 2**32


def choose_device(name: str, progress: Progress = SILENT) -> torch.device:
    """Returns the device to work on. `auto` takes the GPU only if the GPU can really run a kernel."""
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"unknown device {name!r}; choose auto, cpu or cuda")
    advice, on_card = "use --device cpu or see `wordbridge doctor`", name != "cpu" and torch.cuda.is_available()
    if name == "cuda" and not on_card:
        raise UnavailableError("torch sees no CUDA device", command=advice)
    if on_card and (fault := gpu_fault()):
        if name == "cuda":
            raise UnavailableError(f"the GPU cannot be used: {fault}", command=advice)
        progress.note(f"The GPU cannot be used, so the processor does the work: {fault}.")
        on_card = False
    # The bound that proves a search exact assumes true float32 products, not TF32, and sums kept in float32.
    torch.set_float32_matmul_precision("highest")
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    return torch.device("cuda" if on_card else "cpu")


def gpu_fault() -> str | None:
    """Returns why the GPU cannot run a kernel, or None if it can.

    The GPU may be full, or this build of torch may have no kernels for it.
    """
    try:
        ones = torch.ones(8, 8, device="cuda")
        (ones @ ones).sum().item()
    except RuntimeError as error:
        return _first_line(error)
    return None


def is_out_of_memory(error: RuntimeError) -> bool:
    """Returns whether the error means that the GPU is full.

    When another process has filled the GPU, the error comes from CUDA or cuBLAS, and not from torch.
    """
    signs = "CUDA error: out of memory", "CUBLAS_STATUS_ALLOC_FAILED"
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].removesuffix(".")


@cache
def has_native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def coarse_dtype(device: torch.device) -> torch.dtype:
    """Returns the fastest type in which this hardware multiplies matrices."""
    # Emulated bfloat16 is far slower than float32.
    return torch.bfloat16 if has_native_bfloat16(device) else torch.float32


def block_bytes(device: torch.device) -> int:
    """Returns how large one block of a similarity matrix may be."""
    if device.type != "cuda":
        return CPU_BLOCK_BYTES
    free, _ = torch.cuda.mem_get_info(device)
    reusable = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return min(GPU_BLOCK_BYTES, int(free + reusable) // 6)


def with_shrinking_blocks(device: torch.device, work: Callable[[int], T]) -> T:
    """Calls `work` with a block size in bytes, and with a smaller one each time memory runs out."""
    room = block_bytes(device)
    while True:
        try:
            return work(room)
        except RuntimeError as error:
            if not is_out_of_memory(error) or room <= SMALLEST_BLOCK_BYTES:
                raise
        room //= 4
        torch.cuda.empty_cache()


def release_memory() -> None:
    """Releases the GPU memory that torch has cached, so that FAISS can use it."""
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()


def with_cpu_fallback(device: torch.device, work: Callable[[torch.device], T]) -> T:
    """Runs work that cannot be split into blocks. If the GPU is full, runs the work again on the processor."""
    try:
        return work(device)
    except RuntimeError as error:
        if not is_out_of_memory(error) or device.type == "cpu":
            raise
    release_memory()
    return work(torch.device("cpu"))


@contextmanager
def explaining_gpu_errors() -> Iterator[None]:
    """Turns a GPU's errors into one line that says what to do."""
    try:
        yield
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise UnavailableError(
                "the GPU is out of memory; nothing changed, so free the card or add fewer words",
                command="or use --device cpu",
            ) from None
        if isinstance(error, torch.AcceleratorError):
            raise UnavailableError(
                f"the GPU failed, and nothing changed: {_first_line(error)}",
                command="use --device cpu or see `wordbridge doctor`",
            ) from None
        raise


def mixed_precision(device: torch.device) -> torch.autocast:
    """Runs the matrix products of a training step in the coarse type."""
    return torch.autocast(device.type, torch.bfloat16, enabled=coarse_dtype(device) != torch.float32)
