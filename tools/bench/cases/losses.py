import numpy as np
from case import Case, alike
from operands import define

from .activations import functional

define(
    target_classes=lambda d: d.random.integers(0, d.width, d.height),
    plus_or_minus=lambda d: np.copysign(1, d.z),
    row_signs=lambda d: np.copysign(1, d.column),
    # Each row lists a sixteenth of the classes.
    label_scores=lambda d: d.normal(d.near(4, 64, 512), d.near(4, 256, 1024)),
    label_lists=lambda d: np.where(
        np.arange(d.label_scores.shape[1]) <= d.label_scores.shape[1] // 16,
        d.random.random(d.label_scores.shape).argsort(),
        -1,
    ),
    emissions=lambda d: d.normal(d.near(4, 100, 800), d.pick(1, 16, 64), d.pick(4, 32, 64)) - 4,
    transcripts=lambda d: d.random.integers(
        1, d.emissions.shape[2], (d.emissions.shape[1], len(d.emissions) // 4)
    ),
    emission_lengths=lambda d: np.full(len(d.transcripts), len(d.emissions)),
    transcript_lengths=lambda d: np.full(*d.transcripts.shape),
    cloud=lambda d: d.normal(d.near(4, 256, 2048), d.near(4, 32, 128)),
    other_cloud=lambda d: d.normal(d.near(4, 256, 2048), d.cloud.shape[1]),
    vocabulary=lambda d: d.near(16, 10_000, 1_000_000),
    wanted=lambda d: d.near(4, 64, 8192),
    true_words=lambda d: d.random.integers(0, d.vocabulary, (d.height, 1)),
    zipf=lambda d: np.diff(np.log1p(np.arange(d.vocabulary + 1))) / np.log1p(d.vocabulary),
)

SEQUENCES = "emissions, transcripts, emission_lengths, transcript_lengths"
CANDIDATES = "true_words, 1, wanted, True, vocabulary"

CASES = [
    *(functional(op, "x, y") for op in ("l1_loss", "huber_loss")),
    Case("smooth_l1_loss", "ops.smooth_l1_loss(x, y, 1.0, 'mean')", "F.smooth_l1_loss(x, y)"),
    functional("gaussian_nll_loss", "x, y, positive"),
    functional("hinge_embedding_loss", "x, plus_or_minus"),
    functional("soft_margin_loss", "x, plus_or_minus"),
    functional("margin_ranking_loss", "x, y, plus_or_minus"),
    functional("cosine_embedding_loss", "x, y, row_signs"),
    functional("triplet_margin_loss", "x, y, z"),
    functional("multilabel_margin_loss", "label_scores, label_lists"),
    *(
        functional(op, "x, target_classes")
        for op in ("multi_margin_loss", "nll_loss", "cross_entropy")
    ),
    functional("binary_cross_entropy", "unit, unit"),
    functional("binary_cross_entropy_with_logits", "x, unit"),
    functional("multilabel_soft_margin_loss", "x, unit"),
    functional("kl_div", "x, unit, reduction='batchmean'"),
    functional("ctc_loss", SEQUENCES),
    alike("cdist", "cloud, other_cloud", None),
    Case("cdist", "ops.cdist(cloud, cloud, 1.0)", "torch.cdist(cloud, cloud, 1.0)", variant="p=1"),
    alike("pdist", "cloud", None),
    alike("dist", "x, y", "np.linalg.norm(x - y)", 1e-2),
    Case(
        "choice_with_mask",
        "ops.choice_with_mask(mask, 2)",
        "(found := mask.nonzero())[torch.randperm(len(found))[:2]]",
        "rng.choice(np.argwhere(mask), 2, False)",
        tolerance=None,
    ),
    Case(
        "random_categorical",
        "ops.random_categorical(x, 3)",
        "torch.multinomial(x.softmax(-1), 3, True)",
        tolerance=None,
    ),
    Case(
        "uniform_candidate_sampler",
        f"ops.uniform_candidate_sampler({CANDIDATES})",
        "torch.randperm(vocabulary)[:wanted]",
        "rng.choice(vocabulary, wanted, False)",
        tolerance=None,
    ),
    Case(
        "log_uniform_candidate_sampler",
        f"ops.log_uniform_candidate_sampler({CANDIDATES})",
        "torch.multinomial(zipf, wanted)",
        "rng.choice(vocabulary, wanted, False, zipf)",
        tolerance=None,
    ),
]
