// One pass of a stable merge sort. Each element finds its place by counting, in the run that its
// own is merged with, the keys that go before it.

DEVICE void run(const Call* call) {
  const Index own = thread_position();
  if (own >= call->count) {
    return;
  }
  const Index own_start = own & -call->run_length;
  const Index other_start = least(own_start ^ call->run_length, call->count);
  const b8 is_later = other_start < own_start;
  const u64 key = call->keys[own];
  Index low = other_start;
  for (Index high = least(other_start + call->run_length, call->count); low < high;) {
    const Index middle = low + (high - low) / 2;
    if (call->keys[middle] < key || (is_later && call->keys[middle] == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Index place = least(own_start, other_start) + (own - own_start) + (low - other_start);
  call->merged_keys[place] = key;
  call->merged_values[place] = call->values[own];
}
