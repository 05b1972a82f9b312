DEVICE void run(const Call* call) {
  if (thread_position() < call->count) {
    call->output[thread_position()] = (RESULT)thread_position();
  }
}
