// Reading an equation, and matching its labels with the operands' axes.
#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"
#include "plugins/composite/algebra/terms.hpp"

namespace opdock::composites {
namespace {

constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

struct Subscripts {
  explicit Subscripts(std::string_view written) {
    for (size_t position = 0; position < written.size(); ++position) {
      if (const size_t letter = kLetters.find(written[position]);
          letter != std::string_view::npos) {
        letters.push_back(static_cast<int64_t>(letter));
        continue;
      }
      require(written.substr(position).starts_with("..."), "\"", written,
              "\" may have only the letters a to z and A to Z, and \"...\"");
      require(!ellipsis, "\"", written, "\" has more than one \"...\"");
      ellipsis = letters.size();
      position += 2;
    }
  }

  /// The axes of an ellipsis take the last labels, so that they line up as in broadcasting.
  Dims labels(int64_t ellipsis_rank) const {
    return ellipsis ? spliced(letters, *ellipsis, *ellipsis,
                              Dims::range(kLabelCount - ellipsis_rank, kLabelCount))
                    : letters;
  }

  Dims letters;
  std::optional<int64_t> ellipsis;  // The number of letters before it.
};

std::string label_name(int64_t label) {
  return label < kLetterCount ? text("\"", kLetters[label], "\"") : "an axis of \"...\"";
}

class Equation {
 public:
  Equation(std::string_view written, const std::vector<Tensor>& operands) {
    std::string compact(written);
    std::erase(compact, ' ');
    std::string_view inputs = std::string_view(compact).substr(0, compact.find("->"));
    const size_t arrow = inputs.size();
    const auto count = static_cast<size_t>(std::ranges::count(inputs, ',')) + 1;
    require(count == operands.size(), "the equation \"", written, "\" is for ", count,
            count == 1 ? " operand" : " operands", ", not ", operands.size());
    sizes_.fill(1);
    for (const Tensor& operand : operands) {
      const std::string_view own = inputs.substr(0, inputs.find(','));
      add_operand(own, operand);
      inputs.remove_prefix(std::min(own.size() + 1, inputs.size()));
    }
    output_ = arrow < compact.size() ? named_output(compact.substr(arrow + 2)) : implied_output();
  }

  Tensor evaluate() const {
    std::vector<Term> terms = terms_;
    std::ranges::for_each(terms, [this](Term& term) { simplify(term); });
    const Term result = contract_all(std::move(terms), set_of(output_));
    return narrowed(arranged(result, output_), terms_.front().tensor.dtype());
  }

 private:
  void add_operand(std::string_view written, const Tensor& operand) {
    const Subscripts subscripts(written);
    const int spare = operand.rank() - subscripts.letters.size();
    require(subscripts.ellipsis ? spare >= 0 : spare == 0, "\"", written,
            "\" does not suit operand ", terms_.size(), ", whose shape is ",
            operand.view().sizes());
    ellipsis_rank_ = std::max(ellipsis_rank_, spare);
    const Dims labels = subscripts.labels(spare);
    for (int axis = 0; axis < labels.size(); ++axis) {
      const int64_t label = labels[axis];
      const int64_t size = operand.size(axis);
      const int64_t first = operand.size(std::ranges::find(labels, label) - labels.begin());
      require(size == first, label_name(label), " has sizes ", first, " and ", size, " in operand ",
              terms_.size());
      require(size == sizes_[label] || size == 1 || sizes_[label] == 1, label_name(label),
              " has size ", size, " in operand ", terms_.size(), ", and ", sizes_[label],
              " in an earlier one");
      sizes_[label] = size == 1 ? sizes_[label] : size;
      ++uses_[label];
    }
    terms_.push_back({operand, labels});
  }

  Dims named_output(std::string_view written) const {
    const Dims labels = Subscripts(written).labels(ellipsis_rank_);
    for (const int64_t label : labels) {
      require(uses_[label] > 0, "the result has ", label_name(label), ", and no operand does");
      require(std::ranges::count(labels, label) == 1, "the result has ", label_name(label),
              " more than once");
    }
    return labels;
  }

  Dims implied_output() const {
    Dims labels = Dims::range(kLabelCount - ellipsis_rank_, kLabelCount);
    for (int64_t label = 0; label < kLetterCount; ++label) {
      if (uses_[label] == 1) {
        labels.push_back(label);
      }
    }
    return labels;
  }

  /// Drops the axes that broadcast, and takes the diagonals of repeated labels.
  void simplify(Term& term) const {
    for (int axis = 0; axis < term.labels.size();) {
      const int64_t label = term.labels[axis];
      const int64_t first = std::ranges::find(term.labels, label) - term.labels.begin();
      if (term.tensor.size(axis) != sizes_[label]) {
        term.tensor = ops::index_axis(term.tensor, axis, 0);
        term.labels.erase(axis);
      } else if (first != axis) {
        term.tensor = ops::movedim(ops::diagonal(term.tensor, 0, first, axis), -1, first);
        term.labels.erase(axis);
      } else {
        ++axis;
      }
    }
  }

  std::vector<Term> terms_;
  Dims output_;
  std::array<int64_t, kLabelCount> sizes_{};
  std::array<int, kLabelCount> uses_{};
  int ellipsis_rank_ = 0;
};

}  // namespace

Tensor einsum(std::string_view equation, const std::vector<Tensor>& operands) {
  return Equation(equation, operands).evaluate();
}

}  // namespace opdock::composites
