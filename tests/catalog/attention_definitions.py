"""The attention ops as MindSpore's documentation defines them, one sequence at a time."""

import inspect
from itertools import pairwise

import numpy as np
from opdock import ops


def softmax_attention(query, key, value, scale, bias=0.0, hidden=False, factors=1.0):
    """Of [heads, length, features]. It gives the output, and each row's maximum and sum."""
    key, value = (each.repeat(len(query) // len(key), axis=0) for each in (key, value))
    scores = np.where(hidden, -np.inf, np.einsum("nqd,nkd->nqk", query * scale, key) + bias)
    peaks = scores.max(-1, initial=-np.inf, keepdims=True)
    weights = np.exp(scores - np.where(peaks == -np.inf, 0, peaks))
    sums = weights.sum(-1, keepdims=True)
    weights = weights / np.where(sums == 0, 1, sums) * factors
    if np.isfinite(value).all():
        output = weights @ value
    else:
        terms = weights[..., None] * value[:, None]
        output = np.where(scores[..., None] == -np.inf, 0, terms).sum(2)
    return output, np.where(np.isnan(sums), np.nan, peaks)[..., 0], sums[..., 0]


def to_heads(array, layout, features):
    """As [batch, heads, length, features]."""
    if layout in ("BSH", "SBH"):
        array = array.reshape(*array.shape[:2], array.shape[2] // features, features)
    axes = {"BSH": "bsnd", "BSND": "bsnd", "SBH": "sbnd"}.get(layout, "bnsd")
    return np.einsum(f"{axes}->bnsd", array)


def from_heads(array, layout):
    axes = {"BNSD": "bnsd", "SBH": "sbnd"}.get(layout, "bsnd")
    array = np.einsum(f"bnsd->{axes}", array)
    if layout in ("BSH", "SBH"):
        return array.reshape(*array.shape[:2], array.shape[2] * array.shape[3])
    return array


def outside_pattern(mode, queries, keys, has_mask, pre_tokens, next_tokens, prefix=0):
    rows, columns = np.indices((queries, keys))
    lead = columns - rows - (keys - queries if mode >= 3 else 0)
    if mode == 4 or (mode == 0 and has_mask):
        return (lead < -pre_tokens) | (lead > next_tokens)
    return (mode > 1) & (lead > 0) & (columns >= prefix)


def of_sample(array, sample):
    return array[sample if len(array) > 1 else 0]


def position_bias(pse, pse_type, scale, sample, queries, keys, key_lead):
    rows, columns = np.indices((queries, keys))
    if pse_type >= 2:
        distances = np.abs(columns - rows + key_lead) ** (1 if pse_type == 2 else 0.5)
        return -of_sample(np.atleast_2d(pse), sample)[:, None, None] * distances
    return of_sample(pse, sample)[:, :queries, :keys] * (scale if pse_type == 1 else 1)


def speed_fusion_attention(
    query,
    key,
    value,
    head_num,
    input_layout,
    *,
    pse=None,
    atten_mask=None,
    scale=1.0,
    keep_prob=1.0,
    pre_tokens=2**31 - 1,
    next_tokens=2**31 - 1,
    prefix=None,
    actual_seq_qlen=None,
    actual_seq_kvlen=None,
    sparse_mode=0,
    pse_type=1,
    q_start_idx=(0,),
    kv_start_idx=(0,),
    drop_mask=None,
    **_,
):
    if input_layout == "TND":
        operands = [(query, actual_seq_qlen), (key, actual_seq_kvlen), (value, actual_seq_kvlen)]
        samples = [
            [array[first:end].swapaxes(0, 1) for first, end in pairwise([0, *ends])]
            for array, ends in operands
        ]
    else:
        features = query.shape[-1] // (head_num if query.ndim == 3 else 1)
        samples = [to_heads(each, input_layout, features) for each in (query, key, value)]
    bits = None if drop_mask is None else np.unpackbits(drop_mask.ravel(), bitorder="little")
    results = []
    for sample, (q, k, v) in enumerate(zip(*samples, strict=True)):
        sizes = q.shape[1], k.shape[1]
        own_prefix = prefix[sample] if sparse_mode == 5 else 0
        has_mask = atten_mask is not None
        hidden = outside_pattern(sparse_mode, *sizes, has_mask, pre_tokens, next_tokens, own_prefix)
        if has_mask and sparse_mode in (0, 1, 5):
            mask = of_sample(atten_mask, sample) if atten_mask.ndim == 4 else atten_mask
            hidden = hidden | (mask[..., : sizes[0], : sizes[1]] != 0)
        lead = kv_start_idx[0] - q_start_idx[0]
        bias = 0 if pse is None else position_bias(pse, pse_type, scale, sample, *sizes, lead)
        factors = 1
        if bits is not None:
            shape = head_num, sizes[0], -(-sizes[1] // 8) * 8
            own, bits = np.split(bits, [np.prod(shape)])
            factors = own.reshape(shape)[..., : sizes[1]] / keep_prob
        results.append(softmax_attention(q, k, v, scale, bias, hidden, factors))
    if input_layout == "TND":
        columns = zip(*results, strict=True)
        output, *statistics = (np.concatenate(each, 1).swapaxes(0, 1) for each in columns)
    else:
        output, *statistics = map(np.stack, zip(*results, strict=True))
        output = from_heads(output, input_layout)
    statistics = [each[..., None].repeat(8, -1) for each in statistics]
    return output, *statistics, np.zeros(0), *np.zeros(3, np.int64)


def dequantized(cache, scale, offset, mode, sample):
    """Of [heads, length, features]."""

    def spread(values):
        if mode == 1:
            return values[sample, : cache.shape[1], None]
        return values.reshape(()) if values.size == 1 else values.reshape(len(cache), 1, -1)

    if scale is None:
        return cache.astype(float)
    scale = spread(scale)
    cache = cache[:, : len(scale)] if mode == 1 else cache
    return (cache + (0 if offset is None else spread(offset))) * scale


def factor(given):
    if given is None:
        return 1
    return (given.astype(np.uint32).view(np.float32) if given.dtype.kind in "iu" else given).item()


def used_part(lengths, padding, sample, capacity):
    length = capacity if lengths is None else int(of_sample(lengths, sample))
    if padding is None or lengths is None:
        return slice(0, length)
    end = capacity - max(int(np.asarray(padding).item()), 0)
    return slice(end - length, end) if end >= length else slice(0, 0)


def cache_of(caches, sample, given, features):
    caches = caches if isinstance(caches, list | tuple) else [caches]
    if given["block_table"] is None:
        pieces = [to_heads(each, given["input_layout"], features) for each in caches]
        return pieces[0][sample] if len(pieces) == 1 else pieces[sample][0]
    pool = to_heads(caches[0], "BSH" if caches[0].ndim == 3 else "BNSD", features)
    pages = given["block_table"][sample].clip(0, len(pool) - 1)
    return np.concatenate(pool[pages], axis=1)


def infer_sample(query, sample, given):
    """The output and the logarithms of one sample, with zeros and -inf for unused queries."""
    caches = []
    for place, name in enumerate(("key", "value")):
        scaling = [given[f"{name}_antiquant_{part}"] for part in ("scale", "offset", "mode")]
        if given["antiquant_scale"] is not None:
            both = given["antiquant_scale"], given["antiquant_offset"]
            scaling = [each if each is None else each[place] for each in both]
            scaling.append(given["antiquant_mode"])
        cache = cache_of(given[name], sample, given, query.shape[-1])
        caches.append(dequantized(cache, *scaling, sample))
    key, value = caches
    paddings = given["query_padding_size"], given["kv_padding_size"]
    rows = used_part(given["actual_seq_lengths"], paddings[0], sample, query.shape[1])
    columns = used_part(given["actual_seq_lengths_kv"], paddings[1], sample, key.shape[1])
    mask, mode = given["atten_mask"], given["sparse_mode"]
    has_band = mask is not None and all(each is None for each in paddings)
    sizes = rows.stop - rows.start, columns.stop - columns.start
    hidden = outside_pattern(mode, *sizes, has_band, given["pre_tokens"], given["next_tokens"])
    if mask is not None and mode <= 1:
        hidden = (
            hidden
            | ((mask if mask.ndim == 2 else of_sample(mask, sample)) != 0)[..., rows, columns]
        )
    bias = given["pse_shift"]
    bias = 0 if bias is None else of_sample(bias, sample)[:, rows, columns]
    scale = given["scale"] * factor(given["dequant_scale1"])
    output, logarithms = np.zeros(query.shape), np.full(query.shape[:2], -np.inf)
    output[:, rows], peaks, sums = softmax_attention(
        query[:, rows], key[:, columns], value[:, columns], scale, bias, hidden
    )
    logarithms[:, rows] = peaks + np.log(sums)
    return output, logarithms[..., None]


def infer(given, is_decoding):
    query, layout = given["query"].astype(float), given["input_layout"]
    features = query.shape[-1] // (given["num_heads"] if query.ndim == 3 else 1)
    query = to_heads(query, layout, features)
    if is_decoding and query.shape[2] == 1:
        given |= {"actual_seq_lengths": None, "query_padding_size": None, "sparse_mode": 1}
        if (mask := given["atten_mask"]) is not None:
            given["atten_mask"] = mask.reshape(len(mask), 1, -1)
    results = [infer_sample(each, sample, given) for sample, each in enumerate(query)]
    output, logarithms = map(np.stack, zip(*results, strict=True))
    output = output * factor(given["quant_scale1"]) * factor(given["dequant_scale2"])
    if (scale := given["quant_scale2"]) is not None:
        shape = () if scale.size == 1 else (-1, 1, features)
        offset = 0 if given["quant_offset2"] is None else given["quant_offset2"].reshape(shape)
        output = np.rint(output * scale.reshape(shape) + offset).clip(-128, 127).astype(np.int8)
    lse = logarithms if given["softmax_lse_flag"] else np.zeros(1, np.float32)
    return from_heads(output, layout), lse


def arguments(op, args, keywords, **renamed):
    """Every argument of a call, under the names that `renamed` gives."""
    bound = inspect.signature(op).bind(*args, **keywords)
    bound.apply_defaults()
    return {renamed.get(name, name): value for name, value in bound.arguments.items()}


def with_fused_defaults(given):
    return arguments(ops.fused_infer_attention_score, [None] * 3, {}) | given


def flash_attention_score(*args, **keywords):
    names = {"real_shift": "pse", "attn_mask": "atten_mask", "scalar_value": "scale"}
    given = arguments(ops.flash_attention_score, args, keywords, **names)
    return speed_fusion_attention(**given, pse_type=0)[0]


def fused_infer_attention_score(*args, **keywords):
    return infer(arguments(ops.fused_infer_attention_score, args, keywords), True)


def prompt_flash_attention(*args, **keywords):
    names = {"attn_mask": "atten_mask", "scale_value": "scale"}
    names |= {"deq_scale1": "dequant_scale1", "deq_scale2": "dequant_scale2"}
    given = arguments(ops.prompt_flash_attention, args, keywords, **names)
    return infer(with_fused_defaults(given), False)[0]


def incre_flash_attention(*args, **keywords):
    names = {"attn_mask": "atten_mask", "scale_value": "scale"}
    names |= {"actual_seq_lengths": "actual_seq_lengths_kv"}
    given = arguments(ops.incre_flash_attention, args, keywords, **names)
    return infer(with_fused_defaults(given), True)[0]
