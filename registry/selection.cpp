#include "registry/selection.hpp"

#include <algorithm>

#include "registry/canonical.hpp"

namespace opdock {
namespace {

bool is_default(const Parameter& parameter, const od_value& value) {
  if (!parameter.default_value) {
    return false;
  }
  const od_value& usual = *parameter.default_value;
  const auto same = [](const od_value& left, const od_value& right) {
    return left.tag == right.tag && describe(left) == describe(right) &&
           (!is_scalar(left) || real_of(left) == real_of(right));
  };
  if (value.tag == OD_TAG_LIST && usual.tag == OD_TAG_INT) {
    return std::ranges::all_of(items_of(value),
                               [&](const od_value& item) { return same(item, usual); });
  }
  return same(value, usual);
}

std::string newer_parameter(const Manifest& manifest, const Schema& op, Values args) {
  for (size_t index = 0; index < args.size(); ++index) {
    const Parameter& parameter = op.args[index];
    if (parameter.since > manifest.opset && !is_default(parameter, args[index])) {
      return text(parameter.name, " came in opset ", parameter.since,
                  ", and the plugin knows opset ", manifest.opset);
    }
  }
  return {};
}

std::string missing_from_formula(const KernelEntry& entry, std::span<const od_instruction> code) {
  if (!code.empty() && entry.functions.none()) {
    return "it evaluates no formulas";
  }
  for (const od_instruction& instruction : code) {
    if (!entry.functions[instruction.function]) {
      return text("it does not evaluate ", kBaseFunctions[instruction.function].name);
    }
    if (!entry.dtypes.contains(instruction.dtype)) {
      return text("it does not evaluate formulas in ", instruction.dtype);
    }
  }
  return {};
}

std::string missing_from_formulas(const KernelEntry& entry, const Query& query) {
  std::string missing = missing_from_formula(entry, query.formula);
  for (const od_value& arg : query.facts.args.value_or(Values())) {
    missing = missing.empty() ? missing_from_formula(entry, instructions_of(arg)) : missing;
  }
  return missing;
}

/// `cast` and `copy` are what adapting is done with, and a result of unknown size cannot be cast
/// back.
bool may_widen(const Query& query) {
  const Facts& facts = query.facts;
  const std::string_view name = facts.op.name;
  const bool has_formula =
      !query.formula.empty() ||
      (facts.args && std::ranges::count(*facts.args, OD_TAG_FORMULA, &od_value::tag) > 0);
  return is_half(facts.dtype) && name != "cast" && name != "copy" && !facts.op.data_dependent &&
         !has_formula;
}

std::string weigh_operands(const KernelEntry& entry, const Query& query, Adaptation& adaptation) {
  const Values args = *query.facts.args;
  bool has_empty = false;
  for_each_tensor(args, [&](TensorView tensor) {
    has_empty = has_empty || tensor.count() == 0;
    adaptation.make_contiguous =
        adaptation.make_contiguous || (!entry.takes.strided && !tensor.is_contiguous());
  });
  adaptation.expand =
      !entry.takes.broadcast &&
      std::ranges::any_of(query.broadcasts, [&](const Inference::Broadcast& wanted) {
        const TensorView tensor = tensor_of(args[wanted.parameter]);
        return !tensor || tensor.sizes() != wanted.sizes;
      });
  adaptation.make_contiguous =
      adaptation.make_contiguous || (adaptation.expand && !entry.takes.strided);
  if (has_empty && !entry.takes.empty) {
    return "it does not take empty operands";
  }
  if (adaptation.make_contiguous && std::string_view(query.facts.op.name) == "copy") {
    return "it does not take strided operands";
  }
  return {};
}

std::string weigh(const Query& query, Verdict& verdict) {
  const KernelEntry& entry = *verdict.candidate->entry;
  Facts facts = query.facts;
  if (!entry.dtypes.contains(facts.dtype)) {
    if (!may_widen(query) || !entry.dtypes.contains(float32)) {
      return text("it takes ", entry.dtypes, ", not ", facts.dtype);
    }
    verdict.adaptation.widen = true;
    facts.dtype = float32;
  }
  if (std::string refusal = missing_from_formulas(entry, query); !refusal.empty()) {
    return refusal;
  }
  if (facts.args) {
    for (const std::string& refusal :
         {newer_parameter(*verdict.candidate->manifest, facts.op, *facts.args),
          weigh_operands(entry, query, verdict.adaptation)}) {
      if (!refusal.empty()) {
        return refusal;
      }
    }
  }
  for (const Condition& limit : entry.limits) {
    const std::optional<bool> holds = limit.holds(facts);
    if (!holds) {
      verdict.conditions.push_back(limit.source());
    } else if (!*holds) {
      return "it needs " + limit.source();
    }
  }
  return {};
}

}  // namespace

std::vector<Verdict> select_kernels(const KernelTable& table, const Query& query) {
  std::vector<Verdict> verdicts;
  for (const Candidate& candidate : table.kernels(query.facts.op)) {
    if (std::ranges::count(candidate.entry->platforms, query.platform) > 0) {
      Verdict& verdict = verdicts.emplace_back(Verdict{&candidate});
      verdict.refusal = weigh(query, verdict);
    }
  }
  // A plugin may split its dtypes among entries. Those for other dtypes then say nothing of this
  // call.
  const std::vector<Verdict> all = verdicts;
  const auto has_dtype = [&](const Verdict& verdict) {
    return verdict.candidate->entry->dtypes.contains(query.facts.dtype) || verdict.adaptation.widen;
  };
  std::erase_if(verdicts, [&](const Verdict& verdict) {
    return !has_dtype(verdict) && std::ranges::any_of(all, [&](const Verdict& other) {
      return other.candidate->plugin == verdict.candidate->plugin && has_dtype(other);
    });
  });
  std::ranges::stable_sort(verdicts, {}, [](const Verdict& verdict) {
    return std::pair(!verdict.is_viable(), verdict.is_viable() && verdict.adaptation.any());
  });
  return verdicts;
}

DType dispatch_dtype(const Schema& op, Values args, DType result) {
  const DType dtype = operand_dtype(op, args);
  return dtype == OD_NO_DTYPE ? result : dtype;
}

}  // namespace opdock
