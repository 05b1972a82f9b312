// An op in words, for docstrings and for `opdock show`.
#pragma once

#include <string>
#include <vector>

#include "registry/schema.hpp"

namespace opdock {

/// The parameters that the op's functions take: all but the internal ones, which come last.
std::span<const Parameter> public_parameters(const Schema& op);

/// The summary, the description and the formula, a paragraph each.
std::vector<std::string> paragraphs(const Schema& op);

/// The parameter's default as a plain Python value, in which a dtype goes by its name.
std::string python_default(const Parameter& parameter);

/// As in "ones(shape, dtype=None)". With `annotate`, which gives each type, it is fit for a stub.
std::string python_signature(const Schema& op, std::string (*annotate)(const Parameter&) = nullptr);

}  // namespace opdock
