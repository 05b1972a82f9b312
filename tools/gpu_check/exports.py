"""Real models' shapes with random weights, since the real files are too large to pack."""

from pathlib import Path
from typing import Any

import torch

# Those of all-MiniLM-L6-v2.
WORDS, POSITIONS, WIDTH, HEADS, HIDDEN, LAYERS = 30522, 512, 384, 12, 1536, 6


class Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.projections = torch.nn.ModuleList(torch.nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.norms = torch.nn.ModuleList(torch.nn.LayerNorm(WIDTH, 1e-12) for _ in range(2))
        self.feed_forward = torch.nn.Sequential(
            torch.nn.Linear(WIDTH, HIDDEN), torch.nn.GELU(), torch.nn.Linear(HIDDEN, WIDTH)
        )

    def forward(self, states: Any, bias: Any) -> Any:
        query, key, value = (
            project(states).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for project in self.projections[:3]
        )
        scores = query @ key.transpose(2, 3) / (WIDTH // HEADS) ** 0.5 + bias
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.norms[0](states + self.projections[3](attended))
        return self.norms[1](states + self.feed_forward(states))


class Encoder(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.words = torch.nn.Embedding(WORDS, WIDTH)
        self.positions = torch.nn.Parameter(torch.randn(POSITIONS, WIDTH))
        self.layers = torch.nn.ModuleList(Layer() for _ in range(LAYERS))

    def forward(self, words: Any, mask: Any) -> Any:
        states = self.words(words) + self.positions[: words.shape[1]]
        bias = (1 - mask[:, None, None, :].float()) * torch.finfo(torch.float32).min
        for layer in self.layers:
            states = layer(states, bias)
        return states


def encoder(is_small: bool) -> tuple[Any, tuple[Any, ...]]:
    batch, length = (2, 9) if is_small else (8, 128)
    mask = torch.arange(length) < torch.randint(length // 2, length + 1, (batch, 1))
    return Encoder(), (torch.randint(WORDS, (batch, length)), mask.long())


def resnet50(is_small: bool) -> tuple[Any, tuple[Any, ...]]:
    import torchvision

    shape = (1, 3, 64, 64) if is_small else (8, 3, 224, 224)
    return torchvision.models.resnet50(), (torch.randn(shape),)


def export(name: str, is_small: bool, path: Path) -> list[Any]:
    """Writes the model, and gives arrays to run it on."""
    torch.manual_seed(0)
    module, inputs = {"encoder": encoder, "resnet50": resnet50}[name](is_small)
    torch.onnx.export(module.eval(), inputs, path, external_data=False, verbose=False)
    return [tensor.numpy() for tensor in inputs]
