#pragma once

#include <exception>

#include "opdock/status.hpp"

namespace opdock::cli {

/// Calls a query of the function table, whose last parameters take a visitor of `Item`.
template <class Item, class Visitor, class Query, class... Arguments>
void visit(Visitor visitor, Query query, Arguments... arguments) {
  struct State {
    Visitor visitor;
    std::exception_ptr error;
  } state{std::move(visitor), nullptr};
  const auto forward = [](void* user, const Item* item) {
    auto& state = *static_cast<State*>(user);
    try {
      state.visitor(*item);
    } catch (...) {
      state.error = std::current_exception();
    }
  };
  check(query(arguments..., forward, &state));
  if (state.error) {
    std::rethrow_exception(state.error);
  }
}

}  // namespace opdock::cli
