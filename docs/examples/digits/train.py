"""Trains the small CNN in digits.onnx, and saves samples that it has not seen.

It needs torch, onnx and scikit-learn, which opdock's own environment does not have.

The data is scikit-learn's copy of "Optical Recognition of Handwritten Digits" by E. Alpaydin and
C. Kaynak (UCI Machine Learning Repository, 1998, CC BY 4.0): 1,797 images of 8 by 8 pixels. Here
the pixels are scaled to lie between 0 and 1.
"""

from pathlib import Path

import numpy as np
import torch
from sklearn.datasets import load_digits  # type: ignore[import-not-found]
from torch import nn

FOLDER = Path(__file__).parent
HELD_OUT = 360
EPOCHS = 30
BATCH = 64


def make_network() -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(1, 16, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(32 * 4 * 4, 10),
    )


def train(network: nn.Module, images: torch.Tensor, labels: torch.Tensor) -> None:
    optimizer = torch.optim.Adam(network.parameters(), lr=3e-3)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(images)).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimizer.step()


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    digits = load_digits()
    images = torch.tensor(digits.images / 16, dtype=torch.float32).unsqueeze(1)
    labels = torch.tensor(digits.target)
    network = make_network()
    train(network, images[:-HELD_OUT], labels[:-HELD_OUT])

    images, labels = images[-HELD_OUT:], labels[-HELD_OUT:]
    classifier = network.append(nn.Softmax(dim=1)).eval()
    right = int((classifier(images).argmax(dim=1) == labels).sum())
    print(f"{right} of {HELD_OUT} held-out images are right")
    torch.onnx.export(
        classifier,
        (images[:1],),
        FOLDER / "digits.onnx",
        input_names=["images"],
        output_names=["probabilities"],
        dynamic_axes={"images": {0: "batch"}, "probabilities": {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )
    first_of_each = np.unique(labels.numpy(), return_index=True)[1]
    np.save(FOLDER / "images.npy", images.numpy()[first_of_each])
    np.save(FOLDER / "labels.npy", labels.numpy()[first_of_each])


if __name__ == "__main__":
    main()
