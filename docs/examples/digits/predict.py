"""Classifies handwritten digits with a small CNN, and shows which plugin ran each node.

train.py made the model, and credits the images.
"""

from pathlib import Path

import numpy as np
import opdock
from opdock.graph import Step

FOLDER = Path(__file__).parent
SHADES = " .:*#"


def main() -> None:
    images = np.load(FOLDER / "images.npy")
    labels = np.load(FOLDER / "labels.npy")

    model = opdock.onnx.prepare(FOLDER / "digits.onnx")
    probabilities = model.run(images)["probabilities"]
    predictions = probabilities.argmax(axis=1)

    for row in np.rint(images[:, 0] * (len(SHADES) - 1)).astype(int).swapaxes(0, 1):
        print(" " * 10 + "".join(SHADES[level] for level in row.flat))
    print("label     " + "".join(f"{label:^8}" for label in labels))
    print("predicted " + "".join(f"{digit:^8}" for digit in predictions))
    print("certainty " + "".join(f"{best:^8.0%}" for best in probabilities.max(axis=1)))
    print(f"\n{np.sum(predictions == labels)} of {len(labels)} are right.\n")

    steps: list[Step] = []
    model.run(images, profile=steps.append)
    print(f"{'time':>9}  {'plugin':8} {'op':10} nodes")
    for step in steps:
        print(f"{step.seconds * 1e6:6.0f} us  {step.plugin:8} {step.op:10} {' '.join(step.nodes)}")


if __name__ == "__main__":
    main()
