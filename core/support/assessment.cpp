#include "core/support/assessment.hpp"

#include <algorithm>

#include "registry/formula.hpp"
#include "registry/suggestion.hpp"

namespace opdock::core {
namespace {

template <class Item>
void add_once(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (std::ranges::find(list, item) == list.end()) {
    list.push_back(item);
  }
}

Target target_named(Runtime& runtime, std::string_view given) {
  const size_t colon = given.find(':');
  const std::string_view platform = runtime.table().find_platform(given.substr(0, colon));
  if (colon == std::string_view::npos) {
    return {runtime, platform, std::nullopt};
  }
  const std::string wanted = lower_case(given.substr(colon + 1));
  const std::vector<std::string_view> variants = runtime.variants(platform);
  const auto found = std::ranges::find(variants, wanted, lower_case);
  if (found == variants.end()) {
    fail(OD_NOT_FOUND, "platform ", platform, " has no variant \"", given.substr(colon + 1), "\"",
         suggestion(wanted, variants));
  }
  return {runtime, platform, *found};
}

/// What must hold for a viable kernel to take the call.
std::vector<Assessment::Proviso> provisos_of(const Verdict& verdict, const Schema& op) {
  std::vector<Assessment::Proviso> provisos;
  provisos.reserve(verdict.conditions.size());
  for (const std::string& limit : verdict.conditions) {
    provisos.push_back({&op, limit});
  }
  if (verdict.candidate->entry->may_decline) {
    provisos.push_back({nullptr, verdict.candidate->manifest->name + " does not decline"});
  }
  return provisos;
}

std::string describe_acceptance(const Verdict& verdict,
                                std::span<const Assessment::Proviso> provisos) {
  std::string reason = "its manifest takes the call";
  reason += verdict.adaptation.widen ? ", widened to float32" : "";
  for (const Assessment::Proviso& proviso : provisos) {
    reason += (&proviso == provisos.data() ? ", if " : " and ") + proviso.text;
  }
  return reason;
}

bool is_certain_to_stay(const Assessment& assessment) {
  return assessment.how <= OD_HOW_COMPOSED && assessment.conditions.empty();
}

}  // namespace

void Assessment::include(const Assessment& other) {
  how = std::max(how, other.how);
  std::ranges::for_each(other.plugins, [&](const auto& item) { add_once(plugins, item); });
  std::ranges::for_each(other.conditions, [&](const auto& item) { add_once(conditions, item); });
  std::ranges::for_each(other.warnings, [&](const auto& item) { add_once(warnings, item); });
  std::ranges::for_each(other.gaps, [&](const auto& item) { add_once(gaps, item); });
}

void Assessment::warn_of(std::span<const Notice> notices, const Facts& facts) {
  for (const Notice& notice : notices) {
    if (const std::optional<bool> applies = notice.when.holds(facts); applies != false) {
      add_once(warnings, {&notice, applies.has_value()});
    }
  }
}

Assessor::Assessor(Runtime& runtime, std::string_view platform, Reporter reporter)
    : Assessor(target_named(runtime, platform), std::move(reporter)) {}

Assessor::Assessor(const Target& target, Reporter reporter)
    : target_(target),
      reporter_(std::move(reporter)),
      is_present_(target.runtime.has_device(target.platform)) {}

Assessment Assessor::assess(const Piece& call) const {
  Assessment assessment = assess(call, /*is_part=*/false);
  // It leaves the platform whatever becomes of its other pieces.
  if (assessment.how >= OD_HOW_FALLBACK) {
    assessment.plugins.clear();
    std::erase_if(assessment.conditions, [&](const Assessment::Proviso& proviso) {
      return assessment.how == OD_HOW_NONE || !proviso.is_for_fallback;
    });
  }
  return assessment;
}

void Assessor::include_part(const Piece& part, Assessment& whole) const {
  if (part.key.empty() || reporter_) {
    whole.include(assess(part, /*is_part=*/true));
    return;
  }
  auto known = known_parts_.find(part.key);
  if (known == known_parts_.end()) {
    known = known_parts_.emplace(part.key, assess(part, /*is_part=*/true)).first;
  }
  whole.include(known->second);
}

Assessment Assessor::assess(const Piece& piece, bool is_part) const {
  Assessment around;
  for (const Piece& helper : piece.helpers) {
    include_part(helper, around);
  }
  around.plugins.clear();
  around.how = around.how == OD_HOW_COMPOSED ? OD_HOW_NATIVE : around.how;
  Assessment assessment = place(piece, is_part);
  assessment.include(around);
  static const Schema& copy = builtin("copy");
  static const Schema& full = builtin("full");
  if (piece.may_copy && assessment.how <= OD_HOW_COMPOSED) {
    expect_no_need_for(copy, piece.dtype, assessment);
  }
  if (piece.may_fill && assessment.how <= OD_HOW_COMPOSED) {
    expect_no_need_for(full, widened(piece.dtype), assessment);
  }
  return assessment;
}

Assessment Assessor::place(const Piece& piece, bool is_part) const {
  const Schema& op = *piece.op;
  if (op.kind == OD_KIND_VIEW || op.kind == OD_KIND_HOST) {
    report(op.name, nullptr, true, "it needs no kernel");
    Assessment plain;
    if (op.kind == OD_KIND_VIEW && is_valid(piece.dtype) && bytes_of(piece.dtype) == 0) {
      plain.conditions.push_back({nullptr, "the view starts at a whole byte"});
    }
    return plain;
  }
  Refusals refusals;
  Query query{{op, piece.args, piece.dtype}};
  query.formula = op.kind == OD_KIND_PRIMITIVE ? piece.formula : query.formula;
  std::optional<Assessment> own = by_kernel({query, op.name, refusals});
  if (own && (!is_part || reporter_ || own->conditions.empty())) {
    return *std::move(own);
  }
  std::optional<Assessment> defined = by_definition(piece, refusals);
  // What a part's kernel passes over still stays on the platform, if its definition does.
  if (own && defined && is_certain_to_stay(*defined)) {
    own->conditions.clear();
    own->include(*defined);
  }
  if (own || defined) {
    return *std::move(own ? own : defined);
  }
  return on_cpu(piece, std::move(refusals));
}

std::optional<Assessment> Assessor::by_kernel(const Offer& offer) const {
  std::optional<Assessment> result;
  Facts facts = offer.query.facts;
  facts.variant = target_.variant;
  for (const Verdict& verdict : select(offer.query)) {
    if (!verdict.is_viable()) {
      offer.refusals.add(*verdict.candidate, verdict.refusal);
      report(offer.label, verdict.candidate, false, verdict.refusal);
      continue;
    }
    if (result && result->conditions.empty()) {
      report(offer.label, verdict.candidate, false, "an earlier kernel takes the call");
      continue;
    }
    std::vector<Assessment::Proviso> provisos = provisos_of(verdict, facts.op);
    if (reporter_) {
      report(offer.label, verdict.candidate, true, describe_acceptance(verdict, provisos));
    }
    // It is enough that any one kernel's conditions hold, so the fewest are shown.
    if (!result) {
      result = verdict.adaptation.widen ? widening(facts.dtype) : Assessment();
      std::ranges::move(provisos, std::back_inserter(result->conditions));
    } else if (provisos.size() <= result->conditions.size() &&
               (!verdict.adaptation.widen || widening(facts.dtype).how == OD_HOW_NATIVE)) {
      result->conditions = std::move(provisos);
    }
    add_once(result->plugins, verdict.candidate->manifest);
    result->warn_of(verdict.candidate->entry->warnings, facts);
  }
  return result;
}

std::optional<Assessment> Assessor::by_definition(const Piece& piece, Refusals& refusals) const {
  if (piece.traced == Piece::Traced::nothing) {
    return piece.formula.empty() ? std::nullopt : by_formula(piece, refusals);
  }
  report(piece.op->name, nullptr, true, "its definition runs, piece by piece");
  Assessment whole{OD_HOW_COMPOSED};
  for (const Piece& part : piece.parts) {
    include_part(part, whole);
  }
  if (piece.traced == Piece::Traced::start) {
    whole.conditions.push_back({nullptr, "the steps that cannot be traced stay on the platform"});
  }
  return whole;
}

std::optional<Assessment> Assessor::by_formula(const Piece& piece, Refusals& refusals) const {
  static const Schema& map = builtin("map");
  Assessment whole{OD_HOW_COMPOSED};
  if (piece.op != &map) {
    const Query query{.facts{.op = map, .dtype = piece.formula.back().dtype},
                      .formula = piece.formula};
    const std::string label = reporter_ ? text("map (", piece.op->name, ")") : "";
    if (std::optional<Assessment> mapped = by_kernel({query, label, refusals})) {
      mapped->how = OD_HOW_COMPOSED;
      return mapped;
    }
  }
  // A base function is its own piece, and its kernels have been asked already.
  const auto is_itself = [&](const od_instruction& instruction) {
    const std::optional<Facts> call = call_for(instruction, piece.formula);
    return call && &call->op == piece.op && widened(call->dtype) == widened(piece.dtype);
  };
  if (std::ranges::any_of(piece.formula, is_itself) ||
      !has_kernels_for_pieces(target_, piece.formula)) {
    return std::nullopt;
  }
  report(piece.op->name, nullptr, true, "its formula runs, piece by piece");
  for (const od_instruction& instruction : piece.formula) {
    if (const std::optional<Facts> call = call_for(instruction, piece.formula)) {
      whole.include(place({&call->op, call->dtype}, /*is_part=*/true));
    } else if (instruction.function == OD_FN_CONSTANT) {
      expect_no_need_for(builtin("full"), instruction.dtype, whole);
    }
  }
  // A formula that computes nothing gives a copy of its operand.
  if (!call_for(piece.formula.back(), piece.formula)) {
    whole.include(place({&builtin("copy"), piece.formula.back().dtype}, /*is_part=*/true));
  }
  return whole;
}

Assessment Assessor::on_cpu(const Piece& piece, Refusals refusals) const {
  Assessment there{OD_HOW_NONE};
  if (target_.platform == "cpu") {
    report(piece.op->name, nullptr, false, "no kernel takes it");
  } else {
    report(piece.op->name, nullptr, true, "it falls back to the CPU, with copies both ways");
    there = Assessor(Target::of(target_.runtime.cpu()), reporter_).place(piece, /*is_part=*/true);
    there.how = std::max(there.how, OD_HOW_FALLBACK);
    for (Assessment::Proviso& proviso : there.conditions) {
      proviso.is_for_fallback = true;
    }
  }
  there.gaps = {{piece.op, piece.dtype, std::move(refusals)}};
  return there;
}

/// The casts around a float32 kernel that is given a half type.
Assessment Assessor::widening(DType dtype) const {
  static const Schema& cast = builtin("cast");
  const Assessor quiet(target_);
  Assessment both;
  for (const auto& [from, to] : {std::pair(dtype, float32), std::pair(float32, dtype)}) {
    FormulaWriter writer;
    const int result = writer.cast(writer.apply(OD_FN_INPUT, from, 0), to);
    both.include(quiet.place({&cast, from, {}, std::move(writer).finish(result).code}, true));
  }
  both.how = both.how == OD_HOW_COMPOSED ? OD_HOW_NATIVE : both.how;
  both.plugins.clear();
  return both;
}

/// Whether an operand needs adapting depends on its layout, which no manifest or trace tells.
void Assessor::expect_no_need_for(const Schema& op, DType dtype, Assessment& assessment) const {
  const auto serves = [&](const Verdict& verdict) {
    return verdict.is_viable() && (op.rule != "copy" || verdict.candidate->entry->takes.strided);
  };
  if (is_valid(dtype) && std::ranges::none_of(select({{.op = op, .dtype = dtype}}), serves)) {
    add_once(assessment.conditions, {nullptr, "no operand needs a " + op.rule + " kernel"});
  }
}

/// A plugin that does not load counts only where its platform is here to show that.
std::vector<Verdict> Assessor::select(Query query) const {
  query.platform = target_.platform;
  query.facts.variant = target_.variant;
  std::vector<Verdict> verdicts = select_kernels(target_.runtime.table(), query);
  for (Verdict& verdict : verdicts) {
    const Plugin& plugin = target_.runtime.plugin(*verdict.candidate);
    if (is_present_ && plugin.state() == OD_PLUGIN_SKIPPED && !plugin.file().is_bare()) {
      verdict.refusal = "the plugin is skipped: " + plugin.problem();
    }
  }
  return verdicts;
}

void Assessor::report(std::string_view op, const Candidate* candidate, bool chosen,
                      std::string_view reason) const {
  if (reporter_) {
    reporter_({sizeof(od_candidate), chosen ? 1 : 0, candidate != nullptr ? candidate->priority : 0,
               std::string(op).c_str(),
               candidate != nullptr ? candidate->manifest->name.c_str() : "",
               std::string(target_.platform).c_str(), std::string(reason).c_str()});
  }
}

}  // namespace opdock::core
