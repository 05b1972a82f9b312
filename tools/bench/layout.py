"""Where the benchmark finds and keeps its files."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"
PEERS = (ROOT / ".deps").resolve() / "peers"
MODELS = PEERS.with_name("models")
