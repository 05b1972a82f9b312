// The parts of a support table as text, and as JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/cli/queries/survey.hpp"

namespace opdock::cli {

using Json = nlohmann::ordered_json;

std::string joined(const Strings& items, std::string_view separator);

Strings names_of(std::span<const DType> dtypes);
/// With a manifest's word for each whole group, as in "bool numbers" or "int32 floats".
std::string short_list(std::span<const DType> dtypes);

/// Each as in "accuracy: Sums are kept in float16. (when variant == "gen1")".
Strings warnings_of(const query::Support& support);
/// The ops whose kernels it lacks.
Strings missing_of(const query::Support& support);
/// What it lacks, its conditions and its warnings.
std::string notes_of(const query::Support& support);

Json to_json(const Route& route);
Json to_json(const Column& column);
/// In ASCII, on one line unless it is `indented`.
std::string dumped(const Json& json, bool indented = false);

}  // namespace opdock::cli
