from case import Case, alike, own
from operands import define

define(
    cube=lambda d: d.normal(2, d.height // 2 * 2, d.width // 4 * 2),
    blocks=lambda d: d.normal(4, 2, d.height // 4 * 2, d.width // 8 * 2 + 2),
    short=lambda d: d.normal(d.pick(4, 256, 2048)),
    lengths=lambda d: d.random.integers(0, d.width, d.height),
    repeats=lambda d: d.random.integers(0, 3, d.height),
    diagonal=lambda d: d.normal(min(d.shape)),
    one=lambda d: d.normal(1),
    numbers=lambda d: tuple(d.normal(d.pick(4, 64, 1024)).tolist()),
)


def same(op: str, operands: str, numpy: str | None = "") -> Case:
    """For an op that all three call in the same way."""
    return alike(op, operands, f"np.{op}({operands})" if numpy == "" else numpy)


VIEWS = [
    alike("reshape", "x, (-1,)", "x.reshape((-1,))"),
    own("reshape", "xt, (-1,)", "xt.reshape((-1,))", "xt.reshape((-1,))", "copying"),
    own("transpose", "x, (1, 0)", "x.permute((1, 0))", "x.transpose((1, 0))"),
    same("broadcast_to", "row, shape"),
    own("expand_dims", "x, 1", "x.unsqueeze(1)", "np.expand_dims(x, 1)"),
    same("squeeze", "one"),
    same("diagonal", "x"),
    alike("view_as_real", "complexes", "complexes[..., None].view(np.float32)"),
    same("ravel", "x"),
    alike("t", "x", "np.transpose(x)"),
    same("swapaxes", "cube, 0, 2"),
    alike("movedim", "cube, 0, 2", "np.moveaxis(cube, 0, 2)"),
    same("atleast_1d", "x"),
    same("atleast_2d", "row"),
    same("atleast_3d", "x"),
    same(
        "meshgrid",
        "row, column, indexing='ij'",
        "np.meshgrid(row, column, indexing='ij', copy=False)",
    ),
    alike("narrow", "x, 1, 1, 2", "x[:, 1:3]"),
    own("slice", "x, (1, 1), (2, 2)", "x[1:3, 1:3]", "x[1:3, 1:3]"),
    own("strided_slice", "x, (0, 1), (4, 4), (2, 1)", "x[0:4:2, 1:4]", "x[0:4:2, 1:4]"),
    alike("split", "cube, 1", "np.split(cube, 2)"),
    alike("chunk", "cube, 2, 1", "np.array_split(cube, 2, 1)"),
    alike("tensor_split", "x, 3", "np.array_split(x, 3)"),
    same("vsplit", "cube, 2"),
    same("hsplit", "cube, 2"),
    same("dsplit", "cube, 2"),
    alike("unbind", "x", "np.unstack(x)"),
    own("shape", "x", "x.size()", "np.shape(x)"),
    own("dyn_shape", "x", "torch.tensor(x.shape)", "np.array(x.shape)"),
    own("rank", "x", "x.dim()", "np.ndim(x)"),
    alike("numel", "x", "np.size(x)"),
    alike("is_complex", "x", "np.iscomplexobj(x)"),
    alike("is_floating_point", "x", "np.issubdtype(x.dtype, np.floating)"),
    alike("is_tensor", "x", None),
    alike("is_nonzero", "one", "bool(one)"),
]

CREATION = [
    alike("ones", "shape", "np.ones(shape, np.float32)"),
    alike("zeros", "shape", "np.zeros(shape, np.float32)"),
    alike("full", "shape, 1.5", "np.full(shape, 1.5, np.float32)"),
    own(
        "fill",
        "half, shape, 1.5",
        "torch.full(shape, 1.5, dtype=half)",
        "np.full(shape, 1.5, half)",
    ),
    same("full_like", "x, 1.5"),
    same("ones_like", "x"),
    same("zeros_like", "x"),
    alike("eye", "height, width", "np.eye(height, width, dtype=np.float32)"),
    own("one_hot", "lengths, width", "F.one_hot(lengths, width)"),
    own(
        "sequence_mask",
        "lengths, width",
        "torch.arange(width) < lengths[:, None]",
        "np.arange(width) < lengths[:, None]",
    ),
    own("scalar_to_tensor", "1.5", "torch.scalar_tensor(1.5)", "np.array(1.5, np.float32)"),
    own("tuple_to_array", "numbers", "torch.tensor(numbers)", "np.array(numbers, np.float32)"),
    own("scalar_cast", "1.5, opdock.int64", None, "np.int64(1.5).item()"),
    same("arange", "count"),
    own("range", "1, count, 3, count", "torch.arange(1, count, 3)", "np.arange(1, count, 3)"),
    alike("linspace", "0, 1, count", "np.linspace(0, 1, count, dtype=np.float32)"),
    alike("logspace", "0, 1, count", "np.logspace(0, 1, count, dtype=np.float32)"),
    alike("tril_indices", "height, width", "np.stack(np.tril_indices(height, 0, width))"),
    alike("triu_indices", "height, width", "np.stack(np.triu_indices(height, 0, width))"),
]

COPIES = [
    alike("cat", "(x, y), 1", "np.concatenate((x, y), 1)"),
    same("stack", "(x, y)"),
    same("hstack", "(x, y)"),
    same("vstack", "(x, y)"),
    same("dstack", "(x, y)"),
    same("column_stack", "(x, column)"),
    alike("block_diag", "left, right", "scipy.linalg.block_diag(left, right)"),
    same("tile", "left, (2, 2)"),
    own("repeat_elements", "x, 2", "x.repeat_interleave(2, 0)", "x.repeat(2, 0)"),
    alike("repeat_interleave", "x, repeats, 0", "x.repeat(repeats, 0)"),
    own("deepcopy", "x", "x.clone()", "x.copy()"),
    own("move_to", "x", "x.to('cpu', copy=True)", "x.copy()"),
    alike("flip", "x, (0, 1)", "np.flip(x).copy()"),
    alike("fliplr", "x", "np.fliplr(x).copy()"),
    alike("flipud", "x", "np.flipud(x).copy()"),
    alike("rot90", "x, 1, (0, 1)", "np.rot90(x).copy()"),
    same("roll", "x, 3, 1"),
    own(
        "reverse_sequence",
        "x, lengths, 1",
        "x.gather(1, torch.where((j := torch.arange(width)) < (n := lengths[:, None]), "
        "n - 1 - j, j))",
    ),
    own("channel_shuffle", "blocks, 2", "torch.channel_shuffle(blocks, 2)"),
    own(
        "space_to_batch_nd",
        "blocks, 2, ((0, 0), (0, 0))",
        "blocks.unflatten(3, (-1, 2)).unflatten(2, (-1, 2))"
        ".permute(3, 5, 0, 1, 2, 4).flatten(0, 2)",
    ),
    own(
        "batch_to_space_nd",
        "blocks, 2, ((0, 0), (0, 0))",
        "F.pixel_shuffle(blocks.transpose(0, 1), 2).transpose(0, 1)",
    ),
    alike("combinations", "short", None),
    same("diff", "x"),
    own("trapz", "x", "torch.trapezoid(x)", "np.trapezoid(x)"),
    same("tril", "x"),
    same("triu", "x"),
    own("matrix_band_part", "x, 1, 2", "x.tril(2).triu(-1)", "np.triu(np.tril(x, 2), -1)"),
    same("diag", "row"),
    same("diagflat", "row"),
    alike("diag_embed", "row, 1", "np.diag(row, 1)"),
    alike("diagonal_scatter", "x, diagonal", None),
    own("matrix_diag", "row", "torch.diag_embed(row)", "np.diag(row)"),
    own("matrix_diag_part", "x, 0, 0", "x.diagonal().clone()", "x.diagonal().copy()"),
    own("matrix_set_diag", "x, diagonal", "x.diagonal_scatter(diagonal)"),
]

CASES = VIEWS + CREATION + COPIES
