from ..table import Case, call, x

CASES = [
    Case("reshape", [call(x(2, 3, 4), (4, -1)), call(x(), (1, 1)), call(x(0, 3), (3, 0))]),
    Case("transpose", [call(x(2, 3, 4), (2, 0, -2)), call(x(), ()), call(x(0, 3), (1, 0))]),
    Case("broadcast_to", [call(x(3, 1), (2, -1, 4)), call(x(), (2,)), call(x(0, 1), (0, 3))]),
    Case("expand_dims", [call(x(2, 3), 1), call(x(), 0), call(x(0, 3), -1)]),
    Case("squeeze", [call(x(1, 3, 1)), call(x(1, 3, 1), (0, -1)), call(x()), call(x(0, 1), 1)]),
]
