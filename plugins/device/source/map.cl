// A formula for each element. A thread takes WIDTH neighbours in a row, and moves them in one piece
// wherever they are adjacent and aligned.

#define DECLARE_PACK(name, Type)                 \
  typedef struct ALIGNED(WIDTH * sizeof(Type)) { \
    Type lane[WIDTH];                            \
  } Pack##name;
EACH_INPUT(DECLARE_PACK)
DECLARE_PACK(Output, RESULT)

#define IS_PACKED(pointer, step, Pack) \
  (count == WIDTH && (step) == 1 && (size_t)(pointer) % sizeof(Pack) == 0)

// Lanes past a row's end repeat its last element, so that they report no fault of their own.
#define READ_PACK(n, Type)                                                           \
  Pack##n pack##n;                                                                   \
  GLOBAL const Type* from##n = call->input##n + (row.at[n] + first * call->step##n); \
  if (IS_PACKED(from##n, call->step##n, Pack##n)) {                                  \
    pack##n = *(GLOBAL const Pack##n*)from##n;                                       \
  } else {                                                                           \
    UNROLL for (int lane = 0; lane < WIDTH; ++lane) {                                \
      pack##n.lane[lane] = from##n[least(lane, count - 1) * call->step##n];          \
    }                                                                                \
  }

#define TAKE_LANE(n, Type) inputs.element##n = pack##n.lane[lane];

DEVICE void run(const Call* call) {
  Index position = thread_position();
  if (position >= call->count) {
    return;
  }
  const Index first = split(&position, call->packs_in_row) * WIDTH;
  const Index count = least(WIDTH, call->row_length - first);
  const Place row = rows(call, position);
  EACH_INPUT(READ_PACK)

  PackOutput results;
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    Inputs inputs;
    EACH_INPUT(TAKE_LANE)
    results.lane[lane] = formula(call, inputs);
  }

  GLOBAL RESULT* to = call->output + (row.at[OUTPUT] + first * call->output_step);
  if (IS_PACKED(to, call->output_step, PackOutput)) {
    *(GLOBAL PackOutput*)to = results;
    return;
  }
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    if (lane < count) {
      to[lane * call->output_step] = results.lane[lane];
    }
  }
}
