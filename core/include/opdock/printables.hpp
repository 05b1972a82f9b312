// The parameter type of `ops::print_`. Like those of arguments.hpp, it borrows what it was made of.
#pragma once

#include <string_view>

#include "opdock/arguments.hpp"

namespace opdock {

/// A tensor, a number or text.
class Printable : public Operand {
 public:
  using Operand::Operand;
  Printable(const std::convertible_to<std::string_view> auto& text)
      : Operand(to_value(std::string_view(text))) {}
};

class Printables : public List {
 public:
  Printables(std::initializer_list<Printable> items)
      : List(items, [](const Printable& item) { return item.value(); }) {}
};

}  // namespace opdock
