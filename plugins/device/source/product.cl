// Batches of [rows, depth] times [depth, columns], in tiles that a block loads together. Each of
// the four is a walk over any number of axes. A convolution is such a product, whose rows are the
// windows' places and whose depth is a window's taps: it only adds the test for padding.

#define TILE_ROWS (ROW_THREADS * EACH)
#define TILE_COLUMNS (COLUMN_THREADS * EACH)
#define MULTIPLY_ADD NAMED(multiply_add, WIDE)
#define ADD NAMED(add, WIDE)

// The epilogue's tensors come before these.
enum { LEFT = OUTPUT + 1, RIGHT, BIAS, COORDINATES };

DEVICE WIDE left_element(const Call* call, Place batch, Index row, Index step) {
  if (row >= call->row_count || step >= call->depth) {
    return ZERO;
  }
  const Place across = rows(call, row);
  const Place along = steps(call, step);
#define REQUIRE_INSIDE(n)                                                                    \
  const Index at##n = across.at[COORDINATES + n] + along.at[COORDINATES + n] - call->pad##n; \
  if (at##n < 0 || at##n >= call->size##n) {                                                 \
    return ZERO;                                                                             \
  }
  EACH_PADDED_AXIS(REQUIRE_INSIDE)
  return WIDE_OF(call->left[batch.at[LEFT] + across.at[LEFT] + along.at[LEFT] - call->padding]);
}

DEVICE WIDE right_element(const Call* call, Place batch, Index column, Index step) {
  if (column >= call->column_count || step >= call->depth) {
    return ZERO;
  }
  return WIDE_OF(
      call->right[batch.at[RIGHT] + columns(call, column).at[RIGHT] + steps(call, step).at[RIGHT]]);
}

/// Neighbouring threads load neighbours in memory, whichever way the operand lies.
#define LOAD_TILE(tile, size, element, first, lies_by_depth)                                   \
  UNROLL for (int round = 0; round < ((size) * TILE_DEPTH + THREADS - 1) / THREADS; ++round) { \
    const int cell = round * THREADS + (int)THREAD_INDEX;                                      \
    const int line = (lies_by_depth) ? cell / TILE_DEPTH : cell % (size);                      \
    const int step = (lies_by_depth) ? cell % TILE_DEPTH : cell / (size);                      \
    if (cell < (size) * TILE_DEPTH) {                                                          \
      (tile)[step * ((size) + 1) + line] = element(call, batch, (first) + line, done + step);  \
    }                                                                                          \
  }

#define OFFSET(n) (batch.at[n] + across.at[n] + down.at[n])
#define READ_ELEMENT(n, Type) inputs.element##n = call->input##n[OFFSET(n)];

DEVICE void store(const Call* call, Place batch, Index row, Index column, WIDE sum) {
  if (row >= call->row_count || column >= call->column_count) {
    return;
  }
  const Place across = rows(call, row);
  const Place down = columns(call, column);
#if HAS_BIAS
  sum = ADD(sum, WIDE_OF(call->bias[OFFSET(BIAS)]));
#endif
  Inputs inputs;
  inputs.computed = ELEMENT_OF(sum);
  EACH_INPUT(READ_ELEMENT)
  call->output[OFFSET(OUTPUT)] = formula(call, inputs);
}

#define FOR_EACH_CELL UNROLL for (int cell = 0; cell < EACH * EACH; ++cell)
#define ROW_OF(cell) ((int)THREAD_INDEX / COLUMN_THREADS + (cell) / EACH * ROW_THREADS)
#define COLUMN_OF(cell) ((int)THREAD_INDEX % COLUMN_THREADS + (cell) % EACH * COLUMN_THREADS)

DEVICE void run(const Call* call) {
  Index block = (Index)BLOCK_INDEX;
  const Index first_column = split(&block, call->column_tiles) * TILE_COLUMNS;
  const Index first_row = split(&block, call->row_tiles) * TILE_ROWS;
  const Place batch = batches(call, block);

  // Stretches of 256 products are summed apart, so that the error grows slowly with the depth.
  WIDE total[EACH * EACH];
  WIDE recent[EACH * EACH];
  FOR_EACH_CELL { total[cell] = recent[cell] = ZERO; }
  for (Index done = 0; done < call->depth; done += TILE_DEPTH) {
    LOAD_TILE(call->left_tile, TILE_ROWS, left_element, first_row, call->left_lies_by_depth)
    LOAD_TILE(call->right_tile, TILE_COLUMNS, right_element, first_column,
              call->right_lies_by_depth)
    BARRIER;
    UNROLL for (int step = 0; step < TILE_DEPTH; ++step) {
      FOR_EACH_CELL {
        recent[cell] = MULTIPLY_ADD(call->left_tile[step * (TILE_ROWS + 1) + ROW_OF(cell)],
                                    call->right_tile[step * (TILE_COLUMNS + 1) + COLUMN_OF(cell)],
                                    recent[cell]);
      }
    }
    if ((done + TILE_DEPTH) % 256 == 0) {
      FOR_EACH_CELL {
        total[cell] = ADD(total[cell], recent[cell]);
        recent[cell] = ZERO;
      }
    }
    BARRIER;
  }
  // An epilogue may be long, so its loop stays rolled. It has an array of its own, since one that
  // is indexed at run time cannot stay in registers.
  WIDE results[EACH * EACH];
  FOR_EACH_CELL { results[cell] = ADD(total[cell], recent[cell]); }
  NO_UNROLL for (int cell = 0; cell < EACH * EACH; ++cell) {
    store(call, batch, first_row + ROW_OF(cell), first_column + COLUMN_OF(cell), results[cell]);
  }
}
