- name: mse_loss
  summary: The squared difference of a prediction and its target, which broadcast.
  args:
    input: tensor
    target: tensor
    reduction: &reduction {type: enum, name: Reduction, choices: [none, mean, sum], default: mean}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: &pair [{input: [2, 3], target: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.mse_loss}

- name: l1_loss
  summary: The absolute difference of a prediction and its target, which broadcast.
  args: {input: tensor, target: tensor, reduction: *reduction}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.nn.functional.l1_loss}

- name: huber_loss
  summary: For an absolute difference d, d² / 2 below `delta`, and delta * (d - delta / 2) from there on.
  args: {input: tensor, target: tensor, reduction: *reduction, delta: {type: float, default: 1.0}}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.nn.functional.huber_loss}

- name: smooth_l1_loss
  summary: For an absolute difference d, d² / (2 beta) below `beta`, and d - beta / 2 from there on.
  args:
    input: tensor
    target: tensor
    beta: {type: float, default: 1.0}
    reduction: {type: enum, name: Reduction, choices: [none, mean, sum], default: none}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.nn.functional.smooth_l1_loss, defaults: {reduction: mean}}

- name: gaussian_nll_loss
  summary: The negative logarithm of a normal density at the target, given its mean and variance.
  args:
    x: tensor
    target: tensor
    var: {type: tensor, doc: "It broadcasts, or has x's shape without the last axis. It must not be negative."}
    full: {type: bool, default: false, doc: Add the constant log(2 pi) / 2.}
    eps: {type: float, default: 1.e-06, doc: A smaller variance counts as this.}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{x: [2, 3], target: [2, 3], var: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.gaussian_nll_loss, args: {x: input}}

- name: hinge_embedding_loss
  summary: Each input whose target is 1, and max(0, margin - input) where it is -1. Other targets are errors.
  args: {inputs: tensor, targets: tensor, margin: {type: float, default: 1.0}, reduction: *reduction}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{inputs: [2, 3], targets: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.hinge_embedding_loss, args: {inputs: input, targets: target}}

- name: cosine_embedding_loss
  summary: For the cosine c along axis 1, 1 - c where the target is 1, and max(0, c - margin) where it is -1.
  description: Other targets are errors. The cosine with a vector of zeros is 0.
  args: &ranked
    input1: tensor
    input2: tensor
    target: tensor
    margin: {type: float, default: 0.0}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{input1: [2, 3], input2: [2, 3], target: [2]}]
  elsewhere:
    torch: {name: torch.nn.functional.cosine_embedding_loss}

- name: margin_ranking_loss
  summary: max(0, margin - target * (input1 - input2)).
  args: *ranked
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{input1: [3], input2: [3], target: [3]}]
  elsewhere:
    torch: {name: torch.nn.functional.margin_ranking_loss}

- name: soft_margin_loss
  summary: log(1 + exp(-target * input)), with no overflow on the way.
  status: experimental
  args: {input: tensor, target: tensor, reduction: *reduction}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.nn.functional.soft_margin_loss}

- name: triplet_margin_loss
  summary: max(0, margin + d(anchor, positive) - d(anchor, negative)) for each sample along the first axis.
  description: The distance d(a, b) is the norm of a - b + eps. A vector is one sample.
  args:
    anchor: tensor
    positive: tensor
    negative: tensor
    margin: {type: operand, default: 1.0, promote: false}
    p: {type: float, default: 2, doc: The order of the norm.}
    eps: {type: float, default: 1.e-06}
    swap: {type: bool, default: false, doc: "Use d(positive, negative) where it is less than d(anchor, negative)."}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{anchor: [2, 3], positive: [2, 3], negative: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.triplet_margin_loss, differs: Its norm is along the last axis alone.}

- name: multi_margin_loss
  summary: The sum of max(0, margin - x[target] + x[i])^p over a row's other classes, divided by the number of classes.
  args:
    input: {type: tensor, doc: "[N, C] or [C]."}
    target: &classes {type: tensor, one_of: [int32, int64], promote: false}
    p: {type: int, default: 1, doc: 1 or 2.}
    margin: {type: float, default: 1}
    weight: {type: tensor, default: null, doc: A factor for each target class.}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{input: [2, 3], target: [2]}]
  elsewhere:
    torch: {name: torch.nn.functional.multi_margin_loss}

- name: multilabel_margin_loss
  summary: The sum of max(0, 1 - x[j] + x[i]) over a row's targets j and other classes i, divided by the number of classes.
  description: The target has the input's shape, [N, C] or [C]. Each row lists classes, up to its first -1.
  args: {input: tensor, target: *classes, reduction: *reduction}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.nn.functional.multilabel_margin_loss}
