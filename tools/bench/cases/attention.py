from case import Case
from operands import define

define(
    prompt_shape=lambda d: (1, d.pick(2, 8, 12), d.near(8, 256, 2048), d.pick(16, 64, 64)),
    prompt_heads=lambda d: d.prompt_shape[1],
    prompt_queries=lambda d: d.normal(*d.prompt_shape),
    prompt_keys=lambda d: d.normal(*d.prompt_shape),
    prompt_values=lambda d: d.normal(*d.prompt_shape),
    prompt_bias=lambda d: d.normal(*d.prompt_shape[:3], d.prompt_shape[2]),
    cache_shape=lambda d: (
        d.pick(1, 1, 4),
        d.pick(1, 4, 8),
        d.near(8, 512, 4096),
        d.pick(16, 64, 128),
    ),
    cache_heads=lambda d: d.cache_shape[1],
    cached_keys=lambda d: d.normal(*d.cache_shape),
    cached_values=lambda d: d.normal(*d.cache_shape),
    next_queries=lambda d: d.normal(*d.cache_shape[:2], 1, d.cache_shape[3]),
    grouped_heads=lambda d: 4 * d.cache_heads,
    grouped_queries=lambda d: d.normal(d.cache_shape[0], d.grouped_heads, 1, d.cache_shape[3]),
)

PROMPT = "prompt_queries, prompt_keys, prompt_values"
CACHE = "cached_keys, cached_values"
BNSD = "input_layout='BNSD'"


def attention(op: str, operands: str, options: str, torch: str) -> Case:
    return Case(
        op,
        f"ops.{op}({operands}, {options}, {BNSD})",
        f"F.scaled_dot_product_attention({operands}, {torch})",
    )


CASES = [
    attention("flash_attention_score", PROMPT, "prompt_heads, scalar_value=0.125", "scale=0.125"),
    attention(
        "speed_fusion_attention",
        PROMPT,
        "prompt_heads, pse=prompt_bias, pse_type=0, scale=0.125",
        "prompt_bias, scale=0.125",
    ),
    attention(
        "prompt_flash_attention",
        PROMPT,
        "num_heads=prompt_heads, scale_value=0.125, sparse_mode=2",
        "is_causal=True, scale=0.125",
    ),
    attention(
        "incre_flash_attention",
        f"next_queries, {CACHE}",
        "num_heads=cache_heads, scale_value=0.125",
        "scale=0.125",
    ),
    attention(
        "fused_infer_attention_score",
        f"grouped_queries, {CACHE}",
        "num_heads=grouped_heads, num_key_value_heads=cache_heads, scale=0.125",
        "scale=0.125, enable_gqa=True",
    ),
]
