// One pass of a reduction. A block folds one part of the slices of some outputs: each has `lanes`
// threads, which fold every lanes-th element and then meet in a tree. Where a slice has several
// parts, the next pass folds their results.

#if FINDS_INDEX
// An index of -1 stands for no element.
DEVICE Folded nothing() {
  const Folded folded = {0, -1};
  return folded;
}

DEVICE Folded single(WIDE value, Index position) {
  const Folded folded = {value, position};
  return folded;
}

DEVICE b8 beats(WIDE x, WIDE y) { return y == y && (x != x || x BEYOND y); }

DEVICE Folded fold(Folded x, Folded y) {
  const b8 is_first = x.index < y.index ? !beats(y.value, x.value) : beats(x.value, y.value);
  return y.index < 0 || (x.index >= 0 && is_first) ? x : y;
}

#define FINISH(folded) (folded).index
#else
DEVICE Folded nothing() { return NEUTRAL; }
DEVICE Folded single(WIDE value, Index position) { return value; }
DEVICE Folded fold(Folded x, Folded y) { return NAMED(FOLD, WIDE)(x, y); }
#endif

#define READ_ELEMENT(n, Type) inputs.element##n = call->input##n[slice.at[n] + along.at[n]];

DEVICE Folded element(const Call* call, Index output, Place slice, Index position) {
  if (call->reads_parts) {
    return call->earlier_parts[(i64)output * call->length + position];
  }
  const Place along = positions(call, position);
  Inputs inputs;
  EACH_INPUT(READ_ELEMENT)
  const ELEMENT value = formula(call, inputs);
  return single(WIDE_OF(value), position);
}

/// Eight loads are under way at once, and summing them in pairs keeps the error small.
DEVICE Folded fold_lane(const Call* call, Index output, Index position, Index end) {
  const Place slice = slices(call, output);
  Folded total = nothing();
  for (; position + 7 * call->lanes < end; position += 8 * call->lanes) {
    Folded some[8];
    UNROLL for (int step = 0; step < 8; ++step) {
      some[step] = element(call, output, slice, position + step * call->lanes);
    }
    total = fold(total, fold(fold(fold(some[0], some[1]), fold(some[2], some[3])),
                             fold(fold(some[4], some[5]), fold(some[6], some[7]))));
  }
  for (; position < end; position += call->lanes) {
    total = fold(total, element(call, output, slice, position));
  }
  return total;
}

DEVICE void run(const Call* call) {
  const Index thread = (Index)THREAD_INDEX;
  const Index lane = (thread >> call->lane_shift) & (call->lanes - 1);
  const Index column = (thread >> call->column_shift) & (call->columns - 1);
  Index part = (Index)BLOCK_INDEX;
  const Index output = split(&part, call->column_blocks) * call->columns + column;
  const Index start = part * call->part_length;
  const Index end = least(start + call->part_length, call->length);

  call->tree[thread] =
      output < call->outputs ? fold_lane(call, output, start + lane, end) : nothing();
  for (Index gap = call->lanes / 2; gap > 0; gap /= 2) {
    BARRIER;
    if (lane < gap) {
      call->tree[thread] = fold(call->tree[thread], call->tree[thread + (gap << call->lane_shift)]);
    }
  }
  if (lane != 0 || output >= call->outputs) {
    return;
  }
  const Folded total = call->tree[thread];
  if (call->parts > 1) {
    call->later_parts[(i64)output * call->parts + part] = total;
  } else {
    call->output[slices(call, output).at[OUTPUT]] = FINISH(total);
  }
}
