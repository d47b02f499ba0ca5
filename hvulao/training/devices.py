"""Where to train, and in what precision."""

import ctypes
import platform
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState

from hvulao.errors import InputError
from hvulao.models.neural_files import within_gpu_memory

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def choose(device: str = "auto", precision: str = "auto") -> tuple[str, str]:
    """Settle each `auto`: the GPU if there is one, and the narrowest numbers that the device works in."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    elif device == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch sees no GPU; install its CUDA build, or train with --device cpu")
    if device == "cpu" and precision == "fp16":
        raise InputError("fp16 needs a GPU; on a CPU use --precision bf16 or fp32")
    if precision != "auto":
        return device, precision
    # Emulated bf16 is slower than what it would replace, on either kind of device.
    if device == "cuda":
        return device, "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return device, "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"


def start_accelerator(device: str, precision: str) -> Accelerator:
    if device == "cpu" and platform.libc_ver()[0] == "glibc":
        # Left alone, glibc gives each step's memory back to the kernel, and faulting it in again takes
        # a third of the next step.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        mallopt(_M_MMAP_THRESHOLD, 2**25)
    return Accelerator(
        cpu=device == "cpu",
        mixed_precision="no" if precision == "fp32" else precision,
        # The frozen embedding table is a buffer, and the same everywhere.
        kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
    )


def attention_on(device: str) -> str | None:
    """With dropout, a CPU has no fused attention, and PyTorch's fallback for it works in fp32."""
    return "eager" if device == "cpu" else None


@contextmanager
def training_on(device: str, precision: str) -> Iterator[Accelerator]:
    with within_gpu_memory("lower --batch-size, or train with --device cpu"), warnings.catch_warnings():
        # Accelerate has no way to give the argument that replaces it.
        warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")
        try:
            accelerator = start_accelerator(*choose(device, precision))
            yield accelerator
            accelerator.wait_for_everyone()
            accelerator.end_training()
        finally:
            # Accelerate keeps its first device and precision for good; the Trainer resets them so too.
            AcceleratorState._reset_state(reset_partial_state=True)


def device_name(accelerator: Accelerator) -> str:
    if accelerator.device.type == "cuda":
        return torch.cuda.get_device_name(accelerator.device)
    return f"{platform.machine()} CPU, {torch.get_num_threads()} thread(s)"
