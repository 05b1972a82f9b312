#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "registry/description.hpp"

namespace opdock::opgen {

/// Every spec under a folder, in order of name.
using Specs = std::vector<std::unique_ptr<const Schema>>;

/// Reads the specs, and checks what no single spec can: that names are unique and resolve.
Specs read_specs(const std::filesystem::path& folder);

const Schema& find_spec(const Specs& specs, const Document& name);

// Each of these gives one generated file.
std::string spec_table_source(const Specs& specs);
std::string args_header(const Specs& specs, std::string_view family);
std::string ops_header(const Specs& specs);
std::string composites_header(const Specs& specs);
std::string composite_manifest(const Specs& specs, std::string_view version);
std::string python_module(const Specs& specs);
std::string python_stub(const Specs& specs);

}  // namespace opdock::opgen
