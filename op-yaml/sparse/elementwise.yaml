# PyTorch has a counterpart only for the functions that give zero at zero.
- name: coo_abs
  on_values: abs
  elsewhere: {torch: {name: torch.abs, args: &x {x: input}}}
  <<: &coo
    summary: A dense op applied to the stored values. The other elements stay zero.
    args: {x: coo}
    returns: coo
    status: experimental
    kind: composite
    examples: [{x: [3, 4]}]
- {<<: *coo, name: coo_acos, on_values: acos}
- {<<: *coo, name: coo_acosh, on_values: acosh}
- {<<: *coo, name: coo_asin, on_values: asin, elsewhere: {torch: {name: torch.asin, args: *x}}}
- {<<: *coo, name: coo_asinh, on_values: asinh, elsewhere: {torch: {name: torch.asinh, args: *x}}}
- {<<: *coo, name: coo_atan, on_values: atan, elsewhere: {torch: {name: torch.atan, args: *x}}}
- {<<: *coo, name: coo_atanh, on_values: atanh, elsewhere: {torch: {name: torch.atanh, args: *x}}}
- {<<: *coo, name: coo_ceil, on_values: ceil, elsewhere: {torch: {name: torch.ceil, args: *x}}}
- {<<: *coo, name: coo_cos, on_values: cos}
- {<<: *coo, name: coo_cosh, on_values: cosh}
- {<<: *coo, name: coo_exp, on_values: exp}
- {<<: *coo, name: coo_expm1, on_values: expm1, elsewhere: {torch: {name: torch.expm1, args: *x}}}
- {<<: *coo, name: coo_floor, on_values: floor, elsewhere: {torch: {name: torch.floor, args: *x}}}
- {<<: *coo, name: coo_inv, on_values: inv}
- {<<: *coo, name: coo_isfinite, on_values: isfinite}
- {<<: *coo, name: coo_isinf, on_values: isinf, elsewhere: {torch: {name: torch.isinf, args: *x}}}
- {<<: *coo, name: coo_isnan, on_values: isnan, elsewhere: {torch: {name: torch.isnan, args: *x}}}
- {<<: *coo, name: coo_log, on_values: log}
- {<<: *coo, name: coo_log1p, on_values: log1p, elsewhere: {torch: {name: torch.log1p, args: *x}}}
- {<<: *coo, name: coo_neg, on_values: neg, elsewhere: {torch: {name: torch.neg, args: *x}}}
- {<<: *coo, name: coo_relu, on_values: relu, elsewhere: {torch: {name: torch.relu, args: *x}}}
- {<<: *coo, name: coo_relu6, on_values: relu6}
- {<<: *coo, name: coo_round, on_values: round, elsewhere: {torch: {name: torch.round, args: *x}}}
- {<<: *coo, name: coo_sigmoid, on_values: sigmoid}
- {<<: *coo, name: coo_sin, on_values: sin, elsewhere: {torch: {name: torch.sin, args: *x}}}
- {<<: *coo, name: coo_sinh, on_values: sinh, elsewhere: {torch: {name: torch.sinh, args: *x}}}
- {<<: *coo, name: coo_softsign, on_values: softsign}
- {<<: *coo, name: coo_sqrt, on_values: sqrt, elsewhere: {torch: {name: torch.sqrt, args: *x}}}
- {<<: *coo, name: coo_square, on_values: square, elsewhere: {torch: {name: torch.square, args: *x}}}
- {<<: *coo, name: coo_tan, on_values: tan, elsewhere: {torch: {name: torch.tan, args: *x}}}
- {<<: *coo, name: coo_tanh, on_values: tanh, elsewhere: {torch: {name: torch.tanh, args: *x}}}

- name: csr_abs
  on_values: abs
  elsewhere: {torch: {name: torch.abs, args: *x}}
  <<: &csr
    summary: A dense op applied to the stored values. The other elements stay zero.
    args: {x: csr}
    returns: csr
    status: experimental
    kind: composite
    examples: [{x: [3, 4]}]
- {<<: *csr, name: csr_acos, on_values: acos}
- {<<: *csr, name: csr_acosh, on_values: acosh}
- {<<: *csr, name: csr_asin, on_values: asin, elsewhere: {torch: {name: torch.asin, args: *x}}}
- {<<: *csr, name: csr_asinh, on_values: asinh, elsewhere: {torch: {name: torch.asinh, args: *x}}}
- {<<: *csr, name: csr_atan, on_values: atan, elsewhere: {torch: {name: torch.atan, args: *x}}}
- {<<: *csr, name: csr_atanh, on_values: atanh, elsewhere: {torch: {name: torch.atanh, args: *x}}}
- {<<: *csr, name: csr_ceil, on_values: ceil, elsewhere: {torch: {name: torch.ceil, args: *x}}}
- {<<: *csr, name: csr_cos, on_values: cos}
- {<<: *csr, name: csr_cosh, on_values: cosh}
- {<<: *csr, name: csr_exp, on_values: exp}
- {<<: *csr, name: csr_expm1, on_values: expm1, elsewhere: {torch: {name: torch.expm1, args: *x}}}
- {<<: *csr, name: csr_floor, on_values: floor, elsewhere: {torch: {name: torch.floor, args: *x}}}
- {<<: *csr, name: csr_inv, on_values: inv}
- {<<: *csr, name: csr_isfinite, on_values: isfinite}
- {<<: *csr, name: csr_isinf, on_values: isinf, elsewhere: {torch: {name: torch.isinf, args: *x}}}
- {<<: *csr, name: csr_isnan, on_values: isnan, elsewhere: {torch: {name: torch.isnan, args: *x}}}
- {<<: *csr, name: csr_log, on_values: log}
- {<<: *csr, name: csr_log1p, on_values: log1p, elsewhere: {torch: {name: torch.log1p, args: *x}}}
- {<<: *csr, name: csr_neg, on_values: neg, elsewhere: {torch: {name: torch.neg, args: *x}}}
- {<<: *csr, name: csr_relu, on_values: relu, elsewhere: {torch: {name: torch.relu, args: *x}}}
- {<<: *csr, name: csr_relu6, on_values: relu6}
- {<<: *csr, name: csr_round, on_values: round, elsewhere: {torch: {name: torch.round, args: *x}}}
- {<<: *csr, name: csr_sigmoid, on_values: sigmoid}
- {<<: *csr, name: csr_sin, on_values: sin, elsewhere: {torch: {name: torch.sin, args: *x}}}
- {<<: *csr, name: csr_sinh, on_values: sinh, elsewhere: {torch: {name: torch.sinh, args: *x}}}
- {<<: *csr, name: csr_softsign, on_values: softsign}
- {<<: *csr, name: csr_sqrt, on_values: sqrt, elsewhere: {torch: {name: torch.sqrt, args: *x}}}
- {<<: *csr, name: csr_square, on_values: square}
- {<<: *csr, name: csr_tan, on_values: tan, elsewhere: {torch: {name: torch.tan, args: *x}}}
- {<<: *csr, name: csr_tanh, on_values: tanh, elsewhere: {torch: {name: torch.tanh, args: *x}}}
