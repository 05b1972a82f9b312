from case import alike

CASES = [
    alike("matmul", "left, right", "np.matmul(left, right)"),
]
