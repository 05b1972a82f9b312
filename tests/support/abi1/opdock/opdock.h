// The whole C interface of opdock, for programs that embed it and for plugins.
#ifndef OPDOCK_OPDOCK_H
#define OPDOCK_OPDOCK_H

#include "opdock/c/api.h"      // IWYU pragma: export
#include "opdock/c/formula.h"  // IWYU pragma: export
#include "opdock/c/plugin.h"   // IWYU pragma: export
#include "opdock/c/query.h"    // IWYU pragma: export
#include "opdock/c/support.h"  // IWYU pragma: export
#include "opdock/c/types.h"    // IWYU pragma: export

#endif
