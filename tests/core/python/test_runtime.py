import threading

import opdock
import pytest
from opdock import Tensor, ops


def test_a_runtime_applies_within_its_block_and_thread():
    tensor = Tensor([1.0])
    elsewhere = []
    with opdock.Runtime(only_given_paths=True):
        assert opdock.plugins() == []
        with pytest.raises(NotImplementedError, match="add"):
            tensor + tensor
        thread = threading.Thread(target=lambda: elsewhere.append((tensor + tensor).item()))
        thread.start()
        thread.join()
    assert elsewhere == [(tensor + tensor).item()] == [2]


def test_plugins_can_be_given_and_disabled():
    paths = {plugin.name: plugin.path for plugin in opdock.plugins()}
    with opdock.Runtime(plugin_paths=paths["cpu"], only_given_paths=True):
        assert [plugin.name for plugin in opdock.plugins()] == ["cpu"]
    with opdock.Runtime(disabled_plugins=["composite"]), pytest.raises(NotImplementedError):
        ops.ones(2)


def test_each_runtime_has_its_own_thread_count():
    outside = opdock.get_num_threads()
    with opdock.Runtime(thread_count=outside + 1):
        assert opdock.get_num_threads() == outside + 1
        opdock.set_num_threads(outside + 2)
        assert opdock.get_num_threads() == outside + 2
    assert opdock.get_num_threads() == outside


@pytest.mark.parametrize(
    "call",
    [
        lambda: opdock.Runtime(fallback="maybe"),
        lambda: opdock.set_num_threads(-1),
        lambda: opdock.set_seed(-1),
        lambda: opdock.find_op("no_such_op"),
    ],
)
def test_bad_settings_are_refused(call):
    with pytest.raises(ValueError):
        call()


def test_explain_names_the_chosen_plugin():
    candidates = opdock.explain(ops.add, Tensor([1.0]), other=2)
    assert "cpu" in [candidate.plugin for candidate in candidates if candidate.chosen]


def test_ops_outside_the_catalog_are_found_by_name():
    assert not hasattr(ops, "reduce")
    assert opdock.find_op("reduce")(Tensor([1, 5]), "max").item() == 5


def test_counters_see_an_allocation():
    before = opdock.counters().allocated_bytes
    ops.ones(1000)
    assert opdock.counters().allocated_bytes - before >= 4000


def test_plans_that_hold_too_many_constants_go_oldest_first():
    def plans_for(number):
        # The plan holds an index for each element of the result, which is just over 32 MiB.
        before = opdock.counters().plans
        ops.interpolate(Tensor([[[1.0, 2.0]]]), size=2**22 + number, mode="nearest")
        return opdock.counters().plans - before

    with opdock.Runtime():
        assert [plans_for(number) for number in range(8)] == [1] * 8
        assert plans_for(0) == 0
        assert plans_for(8) == 1
        assert [plans_for(number) for number in (8, 0, 2, 1)] == [0, 0, 0, 1]
