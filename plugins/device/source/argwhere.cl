// Each thread has a run of RUN elements. It first counts those that are not zero. Once the counts
// have been summed, it writes their indices where the runs before it end.

DEVICE void run(const Call* call) {
  const Index own = thread_position();
  if (own >= call->count) {
    return;
  }
  const Index end = least((own + 1) * RUN, call->elements);
#if WRITES
  i64 found = own > 0 ? call->counts[own - 1] : 0;
#else
  i64 found = 0;
#endif
  for (Index position = own * RUN; position < end; ++position) {
    if (TRUTH_OF(call->input[position])) {
#if WRITES
      const Place index = indices(call, position);
      UNROLL for (int axis = 0; axis < RANK; ++axis) {
        call->output[found * RANK + axis] = index.at[axis];
      }
#endif
      ++found;
    }
  }
#if !WRITES
  call->counts[own] = found;
#endif
}
