from functools import partial

import numpy as np
import torch

from .. import attention_definitions as defined
from ..table import FLOATS, Case, Operand, call, given, mask, x

NARROW = FLOATS[:3]
TRIANGLE = Operand(lambda *_: ~np.tri(2048, dtype=bool), "bool")


def unit(*shape, special=False):
    return x(*shape, low=-1, high=1, special=special)


def int8(*shape):
    return x(*shape, low=-128, high=127, dtype="int8")


def bits(*shape):
    return x(*shape, low=0, high=255, dtype="uint8")


def factors(*shape, size=0.01, dtype="float32"):
    return x(*shape, low=size / 2, high=size, dtype=dtype, special=False)


def heads(layout, queries, keys, batch=2, cache=unit, query=unit):
    """4 heads of 6 features, on 2 heads of keys and values."""

    def shape(count, length):
        return {
            "BSH": (batch, length, 6 * count),
            "SBH": (length, batch, 6 * count),
            "BSND": (batch, length, count, 6),
            "TND": (length, count, 6),
        }.get(layout, (batch, count, length, 6))

    return query(*shape(4, queries)), cache(*shape(2, keys)), cache(*shape(2, keys))


def special(*shape):
    return unit(*shape, special=True)


def training(layout, queries, keys, cache=unit, **keywords):
    return call(*heads(layout, queries, keys, cache=cache), 4, input_layout=layout, **keywords)


def packed(**keywords):
    return training(
        "TND", 23, 40, actual_seq_qlen=[3, 3, 19, 23], actual_seq_kvlen=[8, 16, 32, 40], **keywords
    )


def inference(layout, queries, keys, cache=unit, query=unit, **keywords):
    operands = heads(layout, queries, keys, cache=cache, query=query)
    return call(*operands, num_heads=4, num_key_value_heads=2, input_layout=layout, **keywords)


def decoding(layout, caches, cache=unit, **keywords):
    """`caches` holds the shape of each tensor of the cache."""
    query = heads(layout, 1, 0)[0]
    key, value = ([cache(*shape) for shape in caches] for _ in range(2))
    return call(
        query, key, value, num_heads=4, num_key_value_heads=2, input_layout=layout, **keywords
    )


PAGES = {"block_table": given([[4, 0, 2], [1, -1, 99]], "int32"), "block_size": 8}
# The float32 numbers 2^-14 and 1.5 * 2^-15, beside high bits that mean something else.
PACKED_FACTORS = given([2**46 + 0x38800000], "uint64"), given([0x38400000], "uint64")
BNSD = unit(2, 3, 5, 4), unit(2, 3, 7, 4), unit(2, 3, 7, 4)
ONE_HEAD = unit(2, 1, 4), unit(2, 7, 4), unit(2, 7, 4)

FLASH = [
    *(training(layout, 9, 21) for layout in ("BSH", "BNSD", "BSND", "SBH")),
    call(*BNSD, 3, unit(1, 3, 5, 7), scalar_value=0.5, input_layout="BNSD"),
    training("BSH", 9, 21, real_shift=special(2, 4, 9, 21), padding_mask=None, inner_precise=1),
    training("BSH", 9, 21, special, attn_mask=mask(9, 21), pre_tokens=3, next_tokens=2),
    training("BSH", 9, 21, attn_mask=mask(2, 4, 9, 21), pre_tokens=-2, next_tokens=9),
    training("BSH", 9, 21, pre_tokens=1, next_tokens=1),
    training("SBH", 9, 21, attn_mask=x(2, 1, 9, 21, high=1, dtype="uint8"), sparse_mode=1),
    training("BNSD", 9, 21, special, sparse_mode=2),
    training("BNSD", 21, 9, attn_mask=TRIANGLE, sparse_mode=3),
    training("BNSD", 9, 21, sparse_mode=4, pre_tokens=5, next_tokens=-1),
    training("BNSD", 9, 21, sparse_mode=5, prefix=[14, 19]),
    training("BSND", 9, 24, drop_mask=bits(2, 4, 9, 3), keep_prob=0.75, sparse_mode=3),
    packed(cache=special),
    packed(sparse_mode=3),
    packed(sparse_mode=2, real_shift=unit(4, 4, 16, 16)),
    packed(drop_mask=bits(4 * (3 + 32 + 4)), keep_prob=0.5, attn_mask=mask(16, 16)),
    training("BSH", 0, 5),
    training("BSH", 3, 0),
]

SPEED_FUSION = [
    training("BSH", 9, 21, padding_mask=None, inner_precise=1, gen_mask_parallel=False, sync=True),
    call(*BNSD, 3, "BNSD", scale=0.5),
    *(training("SBH", 9, 21, pse=unit(1, 4, 9, 21), scale=0.3, pse_type=kind) for kind in (0, 1)),
    training("BSND", 9, 21, pse=factors(4, size=0.5), pse_type=2, sparse_mode=3, keep_prob=1.0),
    training(
        "BNSD", 9, 21, pse=factors(2, 4, size=1), pse_type=3, q_start_idx=[7], kv_start_idx=[2]
    ),
    training("BNSD", 9, 21, special, atten_mask=mask(9, 21), pre_tokens=1, next_tokens=0),
    training("BNSD", 9, 21, sparse_mode=5, prefix=[12, 21], atten_mask=mask(2, 1, 9, 21)),
    packed(sparse_mode=2),
    packed(sparse_mode=2, pse=factors(4, 4, size=0.5), pse_type=2),
    training("BSH", 0, 5),
    training("BSH", 3, 0),
]

PROMPT = [
    inference("BSH", 9, 21, inner_precise=0),
    call(unit(2, 5, 4), *ONE_HEAD[1:], scale_value=0.5),
    inference("BNSD", 9, 21, special, attn_mask=mask(9, 21)),
    inference("BSH", 9, 21, attn_mask=x(2, 9, 21, high=1, dtype="int8"), next_tokens=30),
    inference("BSH", 9, 21, attn_mask=mask(2, 1, 12, 32), sparse_mode=1),
    inference("BNSD", 9, 21, pse_shift=unit(1, 4, 12, 32), attn_mask=TRIANGLE, sparse_mode=2),
    *(
        inference(
            "BNSD",
            9,
            21,
            special,
            actual_seq_lengths=[9, 4],
            actual_seq_lengths_kv=given([6, 17], "int64"),
            sparse_mode=mode,
            pre_tokens=3,
            next_tokens=1,
        )
        for mode in (0, 2, 3, 4)
    ),
    inference("BSH", 9, 21, quant_scale2=factors(1, size=900)),
    inference(
        "BNSD", 9, 21, quant_scale2=factors(4, 6, size=200), quant_offset2=factors(4, 6, size=9)
    ),
    inference("BSH", 0, 5),
]

INT8_PROMPT = {"deq_scale1": PACKED_FACTORS[0], "deq_scale2": PACKED_FACTORS[1]}
INT8_PROMPT |= {"quant_scale1": given([127], "float32")}
INT8_FUSED = {"dequant_scale1": factors(1, size=1e-4), "dequant_scale2": factors(1, size=1e-4)}
INT8_FUSED |= {"quant_scale1": given([127], "float32")}
TO_INT8 = {"quant_scale2": factors(1, size=100), "quant_offset2": factors(1, size=9)}

INCREMENTAL = [
    decoding("BSH", [(2, 21, 12)], dequant_scale1=None, quant_scale1=None, dequant_scale2=None),
    call(*ONE_HEAD, scale_value=0.5),
    decoding("BNSD", [(2, 2, 21, 6)], special, actual_seq_lengths=[2, 20], inner_precise=0),
    decoding("BSH", [(2, 21, 12)], attn_mask=mask(2, 21), pse_shift=unit(1, 4, 1, 21)),
    decoding("BSH", [(1, 21, 12), (1, 5, 12)], attn_mask=mask(2, 1, 21)),
    decoding("BSH", [(2, 21, 12)], actual_seq_lengths=[7, 20], kv_padding_size=given([3], "int64")),
    decoding("BSH", [(2, 21, 12)], actual_seq_lengths=[7], kv_padding_size=-3),
    decoding("BSH", [(5, 8, 12)], actual_seq_lengths=[19, 8], attn_mask=mask(2, 1, 1, 19), **PAGES),
    decoding("BNSD", [(5, 2, 8, 6)], special, actual_seq_lengths=[24, 3], **PAGES),
    decoding("BSH", [(2, 21, 12)], int8, antiquant_scale=factors(2, 12, dtype=None)),
    decoding(
        "BNSD",
        [(5, 2, 8, 6)],
        int8,
        antiquant_scale=factors(2, 2, 1, 6),
        antiquant_offset=factors(2, 2, 1, 6, size=20),
        actual_seq_lengths=[19, 0],
        **PAGES,
    ),
    decoding("BSH", [(2, 21, 12)], **TO_INT8),
    decoding("BSH", [(2, 0, 12)]),
]

RESERVED = dict.fromkeys(["key_shared_prefix", "value_shared_prefix", "actual_shared_prefix_len"])
LSE = {"softmax_lse_flag": True}
FUSED = [
    inference("BSH", 9, 21, inner_precise=2, **RESERVED),
    call(*ONE_HEAD, scale=0.5),
    inference("BNSD_BSND", 9, 21, pse_shift=unit(2, 4, 9, 21), sparse_mode=3, **LSE),
    inference("BSND", 9, 21, atten_mask=mask(1, 9, 21), pre_tokens=2, next_tokens=1, **LSE),
    *(
        inference(
            "BNSD",
            9,
            21,
            actual_seq_lengths=[7, 4],
            actual_seq_lengths_kv=[6, 17],
            query_padding_size=given([2], "int64"),
            kv_padding_size=1,
            next_tokens=0,
            **options,
            **LSE,
        )
        for options in ({"sparse_mode": 3}, {"atten_mask": mask(9, 21)})
    ),
    inference("BSH", 1, 21, atten_mask=mask(2, 21), sparse_mode=2, actual_seq_lengths=[0], **LSE),
    decoding("BSND", [(1, 21, 2, 6), (1, 5, 2, 6)], actual_seq_lengths_kv=[9, 5], **LSE),
    inference(
        "BSH",
        9,
        21,
        int8,
        antiquant_scale=factors(2),
        antiquant_offset=factors(2, size=20),
        **LSE,
    ),
    decoding(
        "BSH",
        [(5, 8, 12)],
        int8,
        antiquant_scale=factors(2, 2, 24),
        antiquant_offset=factors(2, 2, 24, size=20),
        antiquant_mode=1,
        actual_seq_lengths_kv=[19, 8],
        **PAGES,
        **LSE,
    ),
    *(
        decoding(
            "BSH",
            [(1, 21, 12), (1, 5, 12)],
            int8,
            key_antiquant_scale=factors(*shape),
            key_antiquant_offset=factors(*shape, size=20),
            value_antiquant_scale=factors(*shape),
            value_antiquant_offset=factors(*shape, size=20),
            key_antiquant_mode=mode,
            value_antiquant_mode=mode,
            **LSE,
        )
        for mode, shape in enumerate([(2, 6), (2, 21)])
    ),
    inference("BSH", 9, 21, **TO_INT8),
    inference("BSH", 0, 5, **LSE),
]


def with_groups(function):
    return partial(function, enable_gqa=True)


def with_statistics(function):
    def attend(query, key, value, scale):
        scores = query @ key.mT * scale
        peaks = scores.amax(-1, keepdim=True)
        sums = (scores - peaks).exp().sum(-1, keepdim=True)
        statistics = [each.repeat(1, 1, 1, 8) for each in (peaks, sums)]
        state = torch.zeros(3, dtype=torch.int64)
        return function(query, key, value, scale=scale), *statistics, query.new_zeros(0), *state

    return attend


def without_logarithms(function):
    return lambda **keywords: (function(**keywords), torch.zeros(1))


def case(op, calls, dtypes=FLOATS, **options):
    return Case(op, calls, dtypes, getattr(defined, op), tolerance=8, **options)


def int8_cases(op, scales):
    calls = [inference("BSH", 9, 21, int8, int8, **scales, **more) for more in ({}, TO_INT8)]
    return [
        case(op, calls[:1], ["int8"], gives=["float16"]),
        case(op, calls[1:], ["int8"]),
    ]


CASES = [
    case("flash_attention_score", FLASH, around_torch=with_groups),
    *(
        case(
            "speed_fusion_attention",
            SPEED_FUSION,
            dtypes,
            gives=[None, wide, wide],
            around_torch=with_statistics,
        )
        for dtypes, wide in [(NARROW, "float32"), (["float64"], None)]
    ),
    case("prompt_flash_attention", PROMPT),
    *int8_cases("prompt_flash_attention", INT8_PROMPT),
    case("incre_flash_attention", INCREMENTAL),
    *(
        case(
            "fused_infer_attention_score",
            FUSED,
            dtypes,
            gives=[None, wide],
            around_torch=without_logarithms,
        )
        for dtypes, wide in [(NARROW, "float32"), (["float64"], None)]
    ),
    *int8_cases("fused_infer_attention_score", INT8_FUSED),
]
