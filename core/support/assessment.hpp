// How a call would run on a platform: the steps of dispatch, as far as manifests settle them.
#pragma once

#include "core/dispatch/dispatcher.hpp"
#include "core/support/tracer.hpp"
#include "opdock/c/support.h"

namespace opdock::core {

struct Assessment {
  struct Proviso {
    const Schema* op;  // Whose parameters it names, if it is a limit.
    std::string text;
    bool is_for_fallback = false;

    bool operator==(const Proviso&) const = default;
  };

  struct Caution {
    const Notice* notice;
    bool is_certain;

    bool operator==(const Caution&) const = default;
  };

  struct Gap {
    const Schema* op;
    DType dtype;
    Refusals refusals{};

    bool operator==(const Gap& other) const { return op == other.op && dtype == other.dtype; }
  };

  od_how how = OD_HOW_NATIVE;
  std::vector<const Manifest*> plugins{};
  std::vector<Proviso> conditions{};
  std::vector<Caution> warnings{};
  std::vector<Gap> gaps{};

  /// Takes in another call that this one makes. The worse `how` wins.
  void include(const Assessment& other);
  void warn_of(std::span<const Notice> notices, const Facts& facts);
};

class Assessor {
 public:
  /// `platform` may name a variant. `reporter`, if there is one, hears of each candidate.
  Assessor(Runtime& runtime, std::string_view platform, Reporter reporter = nullptr);
  explicit Assessor(const Target& target, Reporter reporter = nullptr);

  const Target& target() const { return target_; }

  /// One thread at a time may ask.
  Assessment assess(const Piece& call) const;

 private:
  /// A call as kernels are offered it, and why each passed it over.
  struct Offer {
    Query query;
    std::string_view label;
    Refusals& refusals;
  };

  Assessment assess(const Piece& piece, bool is_part) const;
  void include_part(const Piece& part, Assessment& whole) const;
  Assessment place(const Piece& piece, bool is_part) const;
  std::optional<Assessment> by_kernel(const Offer& offer) const;
  std::optional<Assessment> by_definition(const Piece& piece, Refusals& refusals) const;
  std::optional<Assessment> by_formula(const Piece& piece, Refusals& refusals) const;
  Assessment on_cpu(const Piece& piece, Refusals refusals) const;
  Assessment widening(DType dtype) const;
  void expect_no_need_for(const Schema& op, DType dtype, Assessment& assessment) const;

  std::vector<Verdict> select(Query query) const;
  void report(std::string_view op, const Candidate* candidate, bool chosen,
              std::string_view reason) const;

  Target target_;
  Reporter reporter_;
  bool is_present_;
  mutable std::unordered_map<std::string, Assessment> known_parts_;  // By their keys.
};

}  // namespace opdock::core
