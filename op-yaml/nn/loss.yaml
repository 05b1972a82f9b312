- name: mse_loss
  summary: The squared difference of a prediction and its target, which broadcast.
  args:
    input: tensor
    target: tensor
    reduction: {type: enum, name: Reduction, choices: [none, mean, sum], default: mean}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{input: [2, 3], target: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.mse_loss}
