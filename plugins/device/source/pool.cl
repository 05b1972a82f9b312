// A thread for each window. There are always three spatial axes.

enum { INPUT, OUTPUT, COORDINATES };

/// Of a window's taps along one axis, those from `first` to before `end` lie in the input.
typedef struct {
  Index start;  // The position of tap 0.
  Index first;
  Index end;
  Index counted;  // In a mean.
} Taps;

/// How many taps lie less than `distance` after tap 0.
DEVICE Index taps_before(Index distance, Index window, Index dilation) {
  return distance <= 0 ? 0
                       : least(window, dilation == 1 ? distance : (distance - 1) / dilation + 1);
}

DEVICE Taps find_taps(Index start, Index size, Index window, Index dilation, Index pad_end,
                      Index counts_padding) {
  Taps taps;
  taps.start = start;
  taps.first = taps_before(-start, window, dilation);
  taps.end = taps_before(size - start, window, dilation);
  taps.counted = counts_padding ? taps_before(size + pad_end - start, window, dilation)
                                : taps.end - taps.first;
  return taps;
}

#define FIND_TAPS(n)                                                                        \
  find_taps(place.at[COORDINATES + n] - call->pad_begin##n, call->size##n, call->window##n, \
            call->dilation##n, call->pad_end##n, call->counts_padding)
#define FOR_EACH_TAP(n, at)                                                                        \
  for (Index tap = taps##n.first, at = taps##n.start + tap * call->dilation##n; tap < taps##n.end; \
       ++tap, at += call->dilation##n)

DEVICE void run(const Call* call) {
  if (thread_position() >= call->count) {
    return;
  }
  const Place place = windows(call, thread_position());
  const Taps taps0 = FIND_TAPS(0);
  const Taps taps1 = FIND_TAPS(1);
  const Taps taps2 = FIND_TAPS(2);
  WIDE result = 0;
#if IS_MEAN
  WIDE excess = 0;  // What rounding has added to the sum so far.
#else
  Index index = -1;
#endif
  FOR_EACH_TAP(0, layer) FOR_EACH_TAP(1, row) FOR_EACH_TAP(2, column) {
    const WIDE value = WIDE_OF(call->input[place.at[INPUT] + layer * call->step0 +
                                           row * call->step1 + column * call->step2]);
#if IS_MEAN
    const WIDE sum = result + (value - excess);
    excess = isfinite(sum) ? (sum - result) - (value - excess) : 0;
    result = sum;
#else
    if (index < 0 || (result == result && !(value <= result))) {
      result = value;
      index = (layer * call->size1 + row) * call->size2 + column;
    }
#endif
  }
#if IS_MEAN
  result /= call->divisor > 0 ? (WIDE)call->divisor
                              : (WIDE)taps0.counted * (WIDE)taps1.counted * (WIDE)taps2.counted;
#elif HAS_INDICES
  call->indices[place.at[OUTPUT]] = index;
#endif
  call->output[place.at[OUTPUT]] = ELEMENT_OF(result);
}
