"""This process's place among the ranks that a launcher started. Without one, it is rank 0 of 1."""

from opdock._core import Context
from opdock.runtime import find_op


class GlobalComm:
    WORLD_COMM_GROUP = "world"


def _place(group: str) -> list[int]:
    with Context.current().device("cpu"):
        place: list[int] = find_op("group_place")(group).tolist()
    return place


def init() -> None:
    """Waits for the other ranks. Otherwise the first call that needs them does."""
    _place(GlobalComm.WORLD_COMM_GROUP)


def get_rank(group: str = GlobalComm.WORLD_COMM_GROUP) -> int:
    return _place(group)[0]


def get_group_size(group: str = GlobalComm.WORLD_COMM_GROUP) -> int:
    return _place(group)[1]
