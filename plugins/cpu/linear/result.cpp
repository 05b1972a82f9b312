#include "plugins/cpu/linear/result.hpp"

namespace opdock::cpu {

template <class T>
Result<T>::Result(Product product, const Operands& operands) : product_(std::move(product)) {
  if (operands.output.dtype() != dtype_of<T>) {
    decline("the epilogue changes the dtype");
  }
  const bool has_bias = product_.extras.size() > operands.epilogue_inputs.size();
  if (has_bias) {
    fused_.addends.push_back(std::ssize(operands.epilogue_inputs));
  }
  const auto is_loadable = [&](int addend) {
    const TensorView tensor = tensor_of(operands.epilogue_inputs[addend]);
    const int64_t stride = product_.extras[addend].column;
    return tensor && (stride == 0 || stride == 1);
  };
  const auto simple = match_simple_epilogue(operands.epilogue, dtype_of<T>);
  if (simple && std::ranges::all_of(simple->addends, is_loadable) &&
      fused_.addends.size() + simple->addends.size() <= Finish<T>().addends.size() &&
      (simple->divisor == 1 || !has_bias)) {
    fused_.divisor = simple->divisor;
    fused_.rectifies = simple->rectifies;
    std::ranges::copy(simple->addends, std::back_inserter(fused_.addends));
  } else {
    program_.emplace(operands.epilogue);
  }
}

template <class T>
int64_t Result<T>::offset(const MatrixStrides& strides, const Region& region) const {
  return product_.offset(strides, region.matrix) + (region.rows.first * strides.row) +
         (region.columns.first * strides.column);
}

template <class T>
Finish<T> Result<T>::finish(const Operands& operands, const Region& region) const {
  Finish<T> finish{.divisor = static_cast<T>(fused_.divisor), .rectifies = fused_.rectifies};
  for (const int addend : fused_.addends) {
    const bool is_bias = addend == std::ssize(operands.epilogue_inputs);
    const void* data = is_bias ? operands.bias : tensor_of(operands.epilogue_inputs[addend]).data();
    const MatrixStrides& strides = product_.extras[addend];
    finish.addends[finish.addend_count++] = {static_cast<const T*>(data) + offset(strides, region),
                                             strides.row, strides.column};
  }
  return finish;
}

template <class T>
void Result<T>::interpret(const Operands& operands, const Region& region) const {
  if (!program_) {
    return;
  }
  const size_t count = operands.epilogue_inputs.size();
  std::array<Source, OD_MAX_FORMULA_INPUTS> sources{};
  std::array<int64_t, OD_MAX_FORMULA_INPUTS> row_bytes{};
  const Rows<T> output = rows(operands, region);
  sources[0] = Source::elements(output.data);
  row_bytes[0] = output.stride * int64_t{sizeof(T)};
  bool rows_are_adjacent = output.stride == region.columns.count;
  for (size_t index = 0; index < count; ++index) {
    const od_value& input = operands.epilogue_inputs[index];
    const MatrixStrides& strides = product_.extras[index];
    const TensorView tensor = tensor_of(input);
    const int64_t bytes = tensor ? bytes_of(tensor.dtype()) : 0;
    sources[index + 1] =
        tensor ? Source::elements(tensor.data<std::byte>() + (offset(strides, region) * bytes),
                                  strides.column)
               : Source::scalar(input);
    row_bytes[index + 1] = strides.row * bytes;
    rows_are_adjacent = rows_are_adjacent && strides.row == strides.column * region.columns.count;
  }
  const int64_t rows_per_run = rows_are_adjacent ? region.rows.count : 1;
  for (int64_t row = 0; row < region.rows.count; row += rows_per_run) {
    program_->run(sources.data(), output.from(row, 0).data, rows_per_run * region.columns.count);
    for (size_t index = 0; index <= count; ++index) {
      sources[index].data = static_cast<const std::byte*>(sources[index].data) + row_bytes[index];
    }
  }
}

template <class T>
void Result<T>::complete(const Operands& operands, const Region& region) const {
  if (fused_.divisor != 1 || !fused_.addends.empty() || fused_.rectifies) {
    complete(operands, region, rows(operands, region).matrix());
  } else {
    interpret(operands, region);
  }
}

template <class T>
void Result<T>::complete(const Operands& operands, const Region& region,
                         const Matrix<T>& sums) const {
  const Rows<T> output = rows(operands, region);
  if (sums.column_stride == 1) {
    finish_rows(finish(operands, region), sums, output, region.rows.count, region.columns.count);
    interpret(operands, region);
  } else {
    copy_matrix(sums, output, region.rows.count, region.columns.count);
    complete(operands, region);
  }
}

template class Result<float>;
template class Result<double>;

}  // namespace opdock::cpu
