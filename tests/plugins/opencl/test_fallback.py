"""Falling back to the CPU from a real platform. No device kernel takes `scatter_along`."""

import warnings

import numpy as np
import opdock
import pytest
from opdock import ops

pytestmark = pytest.mark.skipif(
    "opencl" not in [plugin.name for plugin in opdock.plugins()],
    reason="the opencl plugin was not built",
)

PROBLEM = "no kernel on opencl takes scatter_along in float32"
ROWS = np.array([2, 0, 2])
TABLE = np.arange(8, dtype=np.float32).reshape(4, 2)
UPDATES = np.array([[10, 20], [30, 40], [50, 60]], np.float32)
SCATTERED = np.array([[30, 40], [0, 0], [60, 80], [0, 0]], np.float32)


def there(array):
    return opdock.tensor(array).to("opencl")


def add_rows(table, rows, updates):
    return opdock.find_op("scatter_along")(table, rows, updates, 0, "add")


def two_scatters_between_formulas(rows=4):
    graph = opdock.Graph()
    table = graph.input("table", opdock.float32, (rows, 2))
    indices = graph.input("indices", opdock.int64, ROWS.shape)
    updates = graph.input("updates", opdock.float32, UPDATES.shape)
    graph.output("y", ops.abs(add_rows(add_rows(-table, indices, updates), indices, updates)))
    return graph


@pytest.fixture
def warned():
    """The warnings of a new runtime. Python's own filter would hide repeated ones."""
    with opdock.Runtime(fallback="warn"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield lambda: [(each.category, str(each.message)) for each in caught]


ONE_WARNING = [(opdock.FallbackWarning, f"{PROBLEM}, so it runs on the CPU")]


def test_eager_calls_of_any_shape_warn_once_and_leave_their_results_on_the_device(warned):
    for count in (3, 4, 4):
        result = add_rows(there(TABLE[:count]), there(ROWS), there(UPDATES))
        assert result.device == "opencl:0"
        np.testing.assert_array_equal(result.asnumpy(), (TABLE + SCATTERED)[:count])
    assert warned() == ONE_WARNING


def test_a_write_in_place_reaches_a_view_and_spares_its_gaps(warned):
    whole = there(TABLE.repeat(2, axis=1))
    ops.scatter_add(whole[:, ::2], there(ROWS), there(UPDATES))
    np.testing.assert_array_equal(whole.asnumpy()[:, ::2], TABLE + SCATTERED)
    np.testing.assert_array_equal(whole.asnumpy()[:, 1::2], TABLE)
    assert warned() == ONE_WARNING


def test_neighbouring_nodes_share_their_copies(warned):
    model = two_scatters_between_formulas().prepare("opencl")
    steps = []
    (result,) = model.run([there(TABLE), there(ROWS), there(UPDATES)], steps.append)
    np.testing.assert_array_equal(result.asnumpy(), np.abs(2 * SCATTERED - TABLE))
    assert [step.op for step in steps] == [
        "neg",
        *["transfer to cpu"] * 3,
        *["scatter_along"] * 2,
        "transfer to opencl:0",
        "abs",
    ]
    assert warned() == ONE_WARNING


def test_the_warning_comes_from_prepare_and_not_from_a_later_call(warned):
    two_scatters_between_formulas().prepare("opencl")
    assert warned() == ONE_WARNING


def test_an_eager_call_is_refused_and_changes_nothing():
    with opdock.Runtime(fallback="error"):
        table = there(TABLE)
        with pytest.raises(NotImplementedError, match=f"{PROBLEM}, and falling back .* off"):
            ops.scatter_add(table, there(ROWS), there(UPDATES))
        np.testing.assert_array_equal(table.asnumpy(), TABLE)


@pytest.mark.parametrize("rows", [4, None])
def test_a_graph_is_refused_at_prepare(rows):
    with opdock.Runtime(fallback="error"):
        graph = two_scatters_between_formulas(rows)
        with pytest.raises(NotImplementedError, match=f"{PROBLEM}, and falling back .* off"):
            graph.prepare("opencl")
