"""A platform of opdock's, and the device that PyTorch works on beside it."""

from typing import Any

import opdock
import torch


class Pair:
    """On cuda the two share memory. Beside any other platform, PyTorch is on the CPU."""

    def __init__(self, platform: str) -> None:
        self.platform = platform
        self.home = "cuda" if platform == "cuda" else "cpu"
        self.backend = torch.get_device_module(self.home)

    def normal(self, *shape: int) -> Any:
        return torch.randn(shape, device=self.home)

    def to_opdock(self, tensor: Any) -> Any:
        return opdock.from_dlpack(tensor).to(self.platform)

    def to_torch(self, tensor: Any) -> Any:
        return torch.from_dlpack(tensor.to(self.home))

    def synchronize(self) -> None:
        self.backend.synchronize()
        opdock.synchronize(self.platform)
