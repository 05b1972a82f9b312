enum { SOURCE, INDICES, OUTPUT };

DEVICE void run(const Call* call) {
  if (thread_position() >= call->count) {
    return;
  }
  const Place place = elements(call, thread_position());
  const i64 given = call->indices[place.at[INDICES]];
  const i64 index = given < 0 ? given + call->axis_size : given;
  if (index < 0 || index >= call->axis_size) {
    report(call->fault, FAULT_GATHER, given, call->axis_size);
    return;
  }
  call->output[place.at[OUTPUT]] =
      call->source[place.at[SOURCE] + (Index)index * call->axis_stride];
}
