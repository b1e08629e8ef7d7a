"""Where models run. Importing this module does not import torch."""

import os
import re

from modeling.errors import ModelError


def choose_device(name: str | None = None) -> str:
    """Return torch's name for the device: `name`, else LOCKHORN_DEVICE, else the best one here."""
    import torch

    asked = (name or os.environ.get("LOCKHORN_DEVICE", "")).strip().lower()
    if asked in ("", "auto"):
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"

    source = "The device" if name else "LOCKHORN_DEVICE"
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9][0-9]*))?", asked):
        raise ModelError(f"{source} is {asked!r}. Use auto, cpu, mps, cuda or cuda:N.")
    kind, _, number = asked.partition(":")
    if (kind == "cuda" and int(number or 0) >= torch.cuda.device_count()) or (
        kind == "mps" and not torch.backends.mps.is_available()
    ):
        raise ModelError(f"{source} is {asked!r}, but PyTorch finds no such GPU. Use auto or cpu.")
    return asked


def describe_device(device: str) -> str:
    """Put a result of `choose_device` in words, such as `CUDA (NVIDIA A100)`."""
    import torch

    if device.startswith("cuda"):
        return f"CUDA ({torch.cuda.get_device_name(device)})"
    if device == "mps":
        return "MPS (Apple GPU)"
    threads = torch.get_num_threads()
    return f"CPU ({threads} thread{'' if threads == 1 else 's'})"
