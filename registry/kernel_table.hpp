// What the manifests of one runtime's plugins offer for each op.
#pragma once

#include <span>
#include <vector>

#include "registry/catalog.hpp"
#include "registry/manifest.hpp"

namespace opdock {

struct Candidate {
  size_t plugin;  // The number that the manifest was added with.
  const Manifest* manifest;
  const KernelEntry* entry;  // Null for a composite's definition, and for a claim.
  int priority;
};

class KernelTable {
 public:
  /// Adds all that `manifest` offers, or throws and adds nothing. `bonus` raises its priorities.
  /// The manifest must outlive the table.
  void add(const Manifest& manifest, size_t plugin, int bonus);

  const Catalog& catalog() const { return catalog_; }

  // Each list is by falling priority, and then by plugin name.
  std::span<const Candidate> kernels(const Schema& op) const { return row(kernels_, op); }
  std::span<const Candidate> definitions(const Schema& op) const { return row(definitions_, op); }
  std::span<const Candidate> compilers() const { return compilers_; }

  /// Every platform that a manifest names, after "cpu".
  const std::vector<std::string>& platforms() const { return platforms_; }
  /// `given` as one of those. It throws OD_NOT_FOUND with their names if it is none.
  std::string_view find_platform(std::string_view given) const;

 private:
  using Rows = std::vector<std::vector<Candidate>>;

  static std::span<const Candidate> row(const Rows& rows, const Schema& op) {
    return op.index < rows.size() ? rows[op.index] : std::span<const Candidate>();
  }

  void check(const Manifest& manifest) const;
  void check_name(const Manifest& manifest, const Document& name, const KernelEntry* entry) const;
  void add_platform(const std::string& name);

  Catalog catalog_;
  Rows kernels_;
  Rows definitions_;
  std::vector<Candidate> compilers_;
  std::vector<std::string> platforms_{"cpu"};
};

}  // namespace opdock
