"""What the tables cannot show of the attention ops: memory, long inputs, dropout and errors."""

import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opdock import ops, tensor

from . import attention_definitions as defined

RNG = np.random.default_rng(0)


def normal(*shape):
    return RNG.standard_normal(shape, np.float32)


def test_a_fully_masked_row_gives_zeros():
    zeros, values = tensor(np.zeros((1, 2, 1), np.float32)), tensor([[[10.0], [20.0]]])
    mask = tensor([[False, False], [True, True]])
    results = [
        ops.flash_attention_score(zeros, zeros, values, 1, attn_mask=mask),
        ops.speed_fusion_attention(zeros, zeros, values, 1, "BSH", atten_mask=mask)[0],
        ops.prompt_flash_attention(zeros, zeros, values, mask, sparse_mode=1),
        ops.fused_infer_attention_score(zeros, zeros, values, atten_mask=mask)[0],
        ops.incre_flash_attention(
            zeros.reshape(2, 1, 1), ops.cat([zeros, zeros]), ops.cat([values, values]), mask
        ),
    ]
    assert [result.asnumpy().ravel().tolist() for result in results] == [[15, 0]] * 5


SLOPES = tensor([0.01])
LONG_CALLS = {
    "flash": lambda x: ops.flash_attention_score(x, x, x, 1, sparse_mode=2),
    "alibi": lambda x: ops.speed_fusion_attention(x, x, x, 1, "BSH", pse=SLOPES, pse_type=2)[0],
    "prompt": lambda x: ops.prompt_flash_attention(x, x, x),
    "band": lambda x: ops.fused_infer_attention_score(x, x, x, sparse_mode=4, pre_tokens=99)[0],
}


@pytest.mark.parametrize("in_graph", [False, True])
@pytest.mark.parametrize("name", LONG_CALLS)
def test_memory_is_linear_in_the_length(name, in_graph):
    def bytes_for(length):
        tokens, attend = tensor(normal(1, length, 16)), LONG_CALLS[name]
        before = opdock.counters().allocated_bytes
        if in_graph:
            graph = opdock.Graph()
            graph.output("y", attend(graph.input("x", opdock.float32, tokens.shape)))
            attend = graph.prepare().run
        attend(tokens)
        return opdock.counters().allocated_bytes - before

    with opdock.Runtime(thread_count=2):
        short, long = bytes_for(4096), bytes_for(16384)
    # The result takes 1 MiB, and even a bit for each score would take 32.
    assert 2**20 <= long <= min(4.5 * short, 8 * 2**20)


def allocated_by(call):
    before = opdock.counters().allocated_bytes
    call()
    return opdock.counters().allocated_bytes - before


@pytest.mark.parametrize("layout", ["BNSD", "TND"])
def test_a_plan_keeps_nothing_for_each_query(layout):
    tokens = tensor(normal(16, 1, 8192, 1) if layout == "BNSD" else normal(16 * 8192, 1, 1))

    def attend():
        if layout == "BNSD":
            lengths = {"actual_seq_lengths": [1] + [2] * 15, "actual_seq_lengths_kv": [4] * 16}
            return ops.prompt_flash_attention(*[tokens] * 3, input_layout=layout, **lengths)
        ends = dict.fromkeys(["actual_seq_qlen", "actual_seq_kvlen"], tuple(range(0, 131073, 512)))
        return ops.flash_attention_score(*[tokens] * 3, 1, input_layout=layout, **ends)

    with opdock.Runtime():
        with_planning, repeated = allocated_by(attend), allocated_by(attend)
    # A pair of bounds for each query would be 2 MiB.
    assert 0 < with_planning - repeated < 2**15


@pytest.mark.parametrize("mode", [0, 2, 3, 4])
@pytest.mark.parametrize("count", [1, 2, 3, 8, 9, 100])
def test_each_packed_sequence_sees_only_its_own_keys(count, mode):
    query_ends, key_ends = np.random.default_rng(count).integers(0, 6, (2, count)).cumsum(1)
    operands = normal(query_ends[-1], 2, 4), *normal(2, key_ends[-1], 2, 4)
    options = {"actual_seq_qlen": query_ends.tolist(), "actual_seq_kvlen": key_ends.tolist()}
    options |= {"input_layout": "TND", "sparse_mode": mode, "pre_tokens": 1, "next_tokens": 1}
    expected = defined.flash_attention_score(*operands, 2, **options)
    # A bias, even of zero, has the sequences attended to one by one.
    for bias in (None, tensor(np.zeros((1, 1, 1, 1), "f4"))):
        result = ops.flash_attention_score(*map(tensor, operands), 2, bias, **options)
        assert_allclose(result, expected, atol=1e-5)


def test_thousands_of_packed_sequences_have_their_own_dropout():
    count = 3000
    query, (key, value) = normal(count, 1, 1, 4), normal(2, count, 1, 8, 4)
    bits = RNG.integers(0, 256, (count, 1, 1, 1), np.uint8)
    expected = ops.flash_attention_score(
        *map(tensor, (query, key, value)), 1, None, tensor(bits), keep_prob=0.5, input_layout="BNSD"
    )
    result = ops.flash_attention_score(
        *(tensor(each.reshape(-1, 1, 4)) for each in (query, key, value)),
        1,
        drop_mask=tensor(bits.ravel()),
        actual_seq_qlen=list(range(1, count + 1)),
        actual_seq_kvlen=list(range(8, 8 * count + 1, 8)),
        keep_prob=0.5,
        input_layout="TND",
    )
    assert_allclose(result, expected.asnumpy()[:, 0], atol=1e-5)


@pytest.mark.parametrize("lengths", [[10] * 8, [10, 0, 10, 10, 10, 2000, 3, 130], [0] * 8])
@pytest.mark.parametrize("cache", ["paged", "right padded", "left padded"])
def test_a_cache_with_scales_for_each_token_costs_only_its_used_part(cache, lengths):
    capacity = 16384
    shape = (64, 2, 128, 16) if cache == "paged" else (8, 2, capacity, 16)
    arguments = {name: [RNG.integers(-100, 100, shape, np.int8)] for name in ("key", "value")}
    arguments |= {
        "query": normal(8, 2, 1, 16),
        "pse_shift": normal(8, 2, 1, capacity),
        "atten_mask": normal(8, capacity) > 1,
        "antiquant_scale": normal(2, 8, capacity) / 100,
        "antiquant_offset": normal(2, 8, capacity),
    }
    options = {"actual_seq_lengths_kv": lengths, "antiquant_mode": 1}
    options |= {"num_heads": 2, "input_layout": "BNSD"}
    if cache == "paged":
        arguments["block_table"] = RNG.integers(0, 64, (8, 128))
        options["block_size"] = 128
    elif cache == "left padded":
        options["kv_padding_size"] = 5
    tensors = {
        name: [tensor(each[0])] if isinstance(each, list) else tensor(each)
        for name, each in arguments.items()
    }

    def attend():
        return ops.fused_infer_attention_score(**tensors, **options)[0]

    with opdock.Runtime(thread_count=1):
        # As floats, a token's key and value take 256 bytes, and the whole cache 32 MiB.
        assert allocated_by(attend) < 2**18 + 2 * 256 * sum(lengths)
    with np.errstate(divide="ignore"):  # The log-sum-exp of a sequence without keys.
        expected = defined.fused_infer_attention_score(**arguments, **options)[0]
    assert_allclose(attend(), expected, atol=1e-4)


@pytest.mark.parametrize(
    "option", [{"kv_padding_size": 2}, {"query_padding_size": 2}, {"block_size": 7}]
)
def test_what_mindspore_documents_as_unused_in_a_prompt_has_no_effect(option):
    operands = normal(3, 2, 5, 4)
    result = ops.fused_infer_attention_score(*map(tensor, operands), **option)[0]
    assert_allclose(result, defined.fused_infer_attention_score(*operands)[0], atol=1e-5)


def test_a_long_causal_prompt_matches_the_definition():
    query, key, value = normal(3, 1, 1, 16384, 16)
    operands = map(tensor, (query, key, value))
    result = ops.prompt_flash_attention(*operands, input_layout="BNSD", sparse_mode=2).asnumpy()
    for row in (0, 479, 480, 8191, 16383):
        seen = [each[0, :, : row + 1].astype(float) for each in (key, value)]
        expected = defined.softmax_attention(query[0, :, row, None].astype(float), *seen, 1)[0]
        assert_allclose(result[0, :, row, None], expected, atol=1e-5)


@pytest.mark.parametrize("layout", ["BNSD", "TND"])
def test_the_last_1024_rows_of_an_alibi_bias_stand_for_all(layout):
    length = 1100
    rows, columns = np.indices((length, length))
    bias = (np.array([0.02, 0.003])[:, None, None] * -abs(rows - columns))[None].astype("f4")
    operands = normal(3, 1, 2, length, 4) if layout == "BNSD" else normal(3, length + 30, 2, 4)
    options = {"sparse_mode": 2, "scale": 0.5}
    if layout == "TND":
        options |= dict.fromkeys(["actual_seq_qlen", "actual_seq_kvlen"], (30, length + 30))
    expected = defined.speed_fusion_attention(*operands, 2, layout, pse=bias, **options)
    results = ops.speed_fusion_attention(
        *map(tensor, operands), 2, layout, pse=tensor(bias[:, :, -1024:]), **options
    )
    for ours, theirs in zip(results[:2], expected[:2], strict=True):
        assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("layout", ["BNSD", "TND"])
def test_the_seed_and_offset_give_the_bits_that_dropout_drew(layout):
    operands = normal(3, 2, 3, 21, 4) if layout == "BNSD" else normal(3, 21, 3, 4)
    options = {"keep_prob": 0.7}
    if layout == "TND":
        options |= dict.fromkeys(["actual_seq_qlen", "actual_seq_kvlen"], (10, 21))
    outputs = []
    for _ in range(2):
        output, *_, seed, offset, numels = ops.speed_fusion_attention(
            *map(tensor, operands), 3, layout, **options
        )
        bits = opdock.find_op("random_bits")([numels.item() // 8], 0.7, seed, offset)[0].asnumpy()
        expected = defined.speed_fusion_attention(*operands, 3, layout, drop_mask=bits, **options)
        assert_allclose(output, expected[0], atol=1e-5)
        outputs.append(output.asnumpy())
    assert not np.allclose(*outputs)


def test_random_bits_are_the_uniform_numbers_below_the_chance():
    uniform = opdock.find_op("random_uniform")([80_024], seed=5).asnumpy()
    bits = opdock.find_op("random_bits")([10_003], 0.3, 5)[0].asnumpy()
    assert_array_equal(np.unpackbits(bits, bitorder="little"), uniform.astype(float) < 0.3)


def test_dropout_without_a_mask_keeps_its_share_of_the_weights():
    opdock.set_seed(0)
    zeros, identity = tensor(np.zeros((1, 200, 200), "f4")), tensor(np.eye(200, dtype="f4")[None])
    weights = ops.flash_attention_score(zeros, zeros, identity, 1, keep_prob=0.8).asnumpy()
    assert_allclose(weights[weights != 0], 1 / 200 / 0.8, rtol=1e-6)
    assert abs(np.mean(weights != 0) - 0.8) < 0.01


def ones(*shape, dtype="float32"):
    return tensor(np.ones(shape, dtype))


PACKED = {"input_layout": "TND", "actual_seq_qlen": [1, 2], "actual_seq_kvlen": [1, 2]}
PAGED = {"block_table": tensor([[0], [1]]), "block_size": 3}
REFUSALS = {
    "flash_attention_score": [
        ({"head_num": 3}, "not 3 equal heads"),
        ({"input_layout": "BNSD"}, "query must have 4 axes"),
        ({"padding_mask": ones(1)}, "padding_mask is reserved"),
        ({"sparse_mode": 6}, "sparse_mode must be from 0 to 5"),
        ({"sparse_mode": 1}, "needs a mask"),
        ({"sparse_mode": 5}, "needs a prefix"),
        ({"sparse_mode": 2, "prefix": [1, 1]}, "prefix is only for sparse_mode 5, not 2"),
        ({"sparse_mode": 5, "prefix": [1, 4]}, "prefix holds 4"),
        ({"sparse_mode": 2, "attn_mask": ones(1, 3, dtype=bool)}, "2048 x 2048"),
        ({"sparse_mode": 4, "pre_tokens": -2, "next_tokens": 1}, "leaves no key"),
        ({"attn_mask": ones(2, 2, dtype=bool)}, "mask is .* does not broadcast"),
        ({"real_shift": ones(1, 3, 1, 3)}, "real_shift is .* does not broadcast"),
        ({"keep_prob": 0.0}, "keep_prob must be above 0"),
        ({"drop_mask": ones(2, 2, 1, 1, dtype="uint8")}, "keep_prob below 1"),
        ({"drop_mask": ones(4, dtype="uint8"), "keep_prob": 0.5}, "drop_mask must have shape"),
        ({"actual_seq_qlen": [1, 2]}, "only for the layout TND"),
        (PACKED | {"head_num": 1, "actual_seq_qlen": [2, 1]}, "running totals that end at 2"),
        (PACKED | {"head_num": 1, "actual_seq_kvlen": None}, "needs actual_seq_kvlen"),
    ],
    "speed_fusion_attention": [
        ({"prefix": [1, 1]}, "prefix is only for sparse_mode 5, not 0"),
        ({"pse_type": 4}, "pse_type must be from 0 to 3"),
        ({"pse_type": 2}, "needs the slopes"),
        ({"pse_type": 2, "pse": ones(3)}, "pse is .* does not broadcast"),
    ],
    "prompt_flash_attention": [
        ({"actual_seq_lengths_kv": [1, 4]}, "holds 4, and there are only 3"),
        ({"actual_seq_lengths": [1, 1, 1]}, "has 3 lengths"),
        ({"pse_shift": ones(1, 2, 1, 2)}, "pse_shift has 2 places"),
        ({"quant_scale1": ones(1)}, "only for an int8 query"),
        ({"quant_offset2": ones(1)}, "needs quant_scale2"),
        ({"quant_scale2": ones(3)}, "each of 4 channels"),
        ({"input_layout": "TND"}, "only for the training ops"),
        ({"sparse_mode": 5}, "sparse_mode must be from 0 to 4"),
    ],
    "incre_flash_attention": [
        ({"query": ones(2, 2, 4)}, "one token for each sequence"),
        ({"dequant_scale1": ones(1)}, "dequant_scale1 is reserved"),
        ({"antiquant_scale": ones(2)}, "int8 if and only if"),
        ({"key": ones(2, 3, 4, dtype="int8")}, "int8 if and only if"),
        ({"key": [ones(1, 3, 4)] * 3}, "have 3 and 1 tensors"),
        ({"block_size": 3}, "block_size is 3, which needs a block_table"),
        (PAGED | {"block_size": 4}, "blocks have 3 tokens"),
        (PAGED | {"kv_padding_size": 0}, "takes no padding size"),
        (PAGED | {"block_table": tensor([[0], [2]])}, "sequence 1 names page 2"),
        (PAGED | {"block_table": tensor([[-1], [0]])}, "sequence 0 names page -1"),
    ],
    "fused_infer_attention_score": [
        ({"block_size": 3}, "block_size is 3, which needs a block_table"),
        ({"value": ones(2, 4, 4), "actual_seq_lengths_kv": [2]}, "only their features may differ"),
        ({"key_shared_prefix": ones(1)}, "key_shared_prefix is reserved"),
        ({"antiquant_scale": ones(2), "key_antiquant_scale": ones(1)}, "take no others"),
        (
            {"query": ones(2, 2, 4), "actual_seq_lengths_kv": [3], "kv_padding_size": 1},
            "kv_padding_size leaves no room",
        ),
    ],
}


@pytest.mark.parametrize(
    ("op", "changes", "message"), [(op, *row) for op, rows in REFUSALS.items() for row in rows]
)
def test_a_bad_call_is_refused_with_its_cause(op, changes, message):
    is_training = op in ("flash_attention_score", "speed_fusion_attention")
    valid = {"query": ones(2, 1, 4), "key": ones(2, 3, 4), "value": ones(2, 3, 4)}
    valid |= {"head_num" if is_training else "num_heads": 2, "input_layout": "BSH"}
    with pytest.raises((ValueError, TypeError, IndexError), match=f"^{op}: .*{message}"):
        getattr(ops, op)(**valid | changes)
