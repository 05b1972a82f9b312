// One pass of a scan: from sums of the last `span` values to sums of RADIX times as many.

DEVICE void run(const Call* call) {
  const Index own = thread_position();
  if (own >= call->count) {
    return;
  }
  i64 sum = 0;
  for (Index term = 0, at = own; term < RADIX && at >= 0; ++term, at -= call->span) {
    sum += call->values[at];
  }
  call->sums[own] = sum;
}
