// The plugin to check, and the kernels that its manifest declares.
#pragma once

#include "registry/kernel_table.hpp"
#include "tools/conformance/options.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {

/// It reads manifests and opens no library, so the process may still fork.
class Subject {
 public:
  /// `plugin` is a file, or the name of a plugin on the search path.
  explicit Subject(const std::string& plugin);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  const std::string& path() const { return path_; }
  const Manifest& manifest() const { return manifest_; }
  /// The files of the plugins whose results are trusted.
  const std::vector<std::string>& reference_paths() const { return reference_paths_; }

  /// Those that the options select. It throws if there is none.
  std::vector<Declared> kernels(const Options& options) const;

 private:
  std::string path_;
  Manifest manifest_;
  KernelTable table_;
  std::vector<std::string> reference_paths_;
};

}  // namespace opdock::conformance
