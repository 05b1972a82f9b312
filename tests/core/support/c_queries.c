// The support queries from C.
#include <opdock/opdock.h>

static void take_op(void* user, const od_counterpart* counterpart) {
  *(const od_op**)user = counterpart->op;
}

static void take_how(void* user, const od_support* support) { *(od_how*)user = support->how; }

// How the counterpart of another library's op runs in float32.
od_status how_it_runs(const od_context* context, const char* name, const char* platform,
                      od_how* how) {
  const od_api* od = od_get_api(OD_ABI_VERSION);
  const od_op* op = NULL;
  const od_support_query query = {.struct_size = sizeof(query),
                                  .dtypes = 1U << OD_FLOAT32,
                                  .ops = &op,
                                  .op_count = 1,
                                  .platforms = {&platform, 1}};
  od_status status = od->visit_counterparts(context, name, take_op, (void*)&op);
  return status ? status : od->visit_support(context, &query, take_how, how);
}
