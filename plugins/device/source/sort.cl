// Around a sort of all the slices at once: making its keys, and reading its result. An element's
// number is its slice's times the length, plus its position there.

enum { INPUT, OUTPUT };

DEVICE void run(const Call* call) {
  const Index own = thread_position();
  if (own >= call->count) {
    return;
  }
  const Index number = call->stage == STAGE_KEYS ? own : (Index)call->numbers[own];
  Index slice = number;
  const Index position = split(&slice, call->length);
  const Place place = slices(call, slice);
  const ELEMENT element = call->input[place.at[INPUT] + position * call->input_step];

  if (call->stage == STAGE_KEYS) {
    const u64 key = NAMED(key, WIDE)(WIDE_OF(element));
    const u64 all_bits = ~(u64)0 >> (64 - 8 * sizeof(WIDE));
    // The slice goes above the key where there is room for it.
    const u64 above = call->keys_hold_slice ? (u64)slice << (8 * sizeof(WIDE) % 64) : 0;
    call->keys[own] = above | (call->descending ? all_bits - key : key);
    call->numbers[own] = number;
  } else if (call->stage == STAGE_SLICES) {
    call->keys[own] = slice;
  } else {
    const Index target = place.at[OUTPUT] + (own - slice * call->length.size) * call->output_step;
    call->values[target] = element;
    call->indices[target] = position;
  }
}
