- name: binary_cross_entropy
  summary: -(y log(x) + (1 - y) log(1 - x)) for probabilities x and labels y, both from 0 to 1.
  description: A logarithm below -100 counts as -100, so the loss is finite.
  args:
    logits: {type: tensor, doc: "Probabilities, despite the name."}
    labels: tensor
    weight: &factor {type: tensor, default: null, doc: A factor that broadcasts to the input. Where it is 0 so is the loss.}
    reduction: &reduction {type: enum, name: Reduction, choices: [none, mean, sum], default: mean}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{logits: [2, 3], labels: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.binary_cross_entropy, args: {logits: input, labels: target}}

- name: binary_cross_entropy_with_logits
  summary: The binary cross entropy of the input's sigmoid, with no overflow on the way.
  args:
    input: tensor
    target: tensor
    weight: *factor
    pos_weight: {type: tensor, default: null, doc: "A factor of the term y log(x), which broadcasts to the input."}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{input: [2, 3], target: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.binary_cross_entropy_with_logits, differs: Infinite logits may give NaN there.}
    tensorflow:
      name: tf.nn.weighted_cross_entropy_with_logits
      args: {input: logits, target: labels}
      extra: [weight, reduction]
      differs: It does not reduce.

- name: multilabel_soft_margin_loss
  summary: The mean of binary_cross_entropy_with_logits along the last axis.
  args:
    input: tensor
    target: tensor
    weight: {type: operand, default: null, doc: A factor that broadcasts to the input.}
    reduction: *reduction
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{input: [2, 3], target: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.multilabel_soft_margin_loss}

- name: kl_div
  summary: y (log(y) - x) for log-probabilities x and probabilities y. It is 0 where y is, and a negative y is an error.
  args:
    logits: tensor
    labels: tensor
    reduction:
      type: enum
      name: DivergenceReduction
      choices: [none, mean, sum, batchmean]
      default: mean
      doc: "`batchmean` divides the sum by the size of the first axis."
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{logits: [2, 3], labels: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.kl_div, args: {logits: input, labels: target}, lacks: [log_target]}

- name: nll_loss
  summary: The negated log-probability of each target class.
  description: |
    The classes lie along axis 1, or along a vector, and the target has the other axes. A mean divides by
    the sum of the targets' weights. An ignored target, or one of weight 0, adds nothing whatever its inputs are.
  args:
    inputs: tensor
    target: {type: tensor, one_of: [int32, int64], promote: false}
    weight: &per_class {type: tensor, default: null, promote: false, one_of: [floats], doc: A factor for each class.}
    ignore_index: &ignored {type: int, default: -100}
    reduction: *reduction
    label_smoothing: &smoothing {type: float, default: 0.0, doc: The share of each target that is spread over all classes.}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{inputs: [2, 3], target: [2]}]
  elsewhere:
    torch: {name: torch.nn.functional.nll_loss, args: {inputs: input}, extra: [label_smoothing]}
    onnx: {name: NegativeLogLikelihoodLoss, args: {inputs: input}, extra: [label_smoothing], differs: It ignores no target by default.}

- name: cross_entropy
  summary: The nll_loss of the input's log_softmax.
  description: A target of floats holds the classes' probabilities, in the input's shape. A mean is then over the samples.
  args:
    input: tensor
    target: {type: tensor, one_of: [int32, int64, floats], promote: false}
    weight: *per_class
    ignore_index: *ignored
    reduction: *reduction
    label_smoothing: *smoothing
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [2, 3], target: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.cross_entropy}
    onnx:
      name: SoftmaxCrossEntropyLoss
      args: {input: scores, target: labels, weight: weights}
      extra: [label_smoothing]
      differs: It takes only class indices, and ignores none by default.

- name: ctc_loss
  summary: The connectionist temporal classification loss, and the logarithms of its forward variables.
  description: |
    The loss is the negative logarithm of the probability of all alignments with the target, and infinite if there is
    none. A mean first divides each loss by its target's length. `log_alpha` is [N, T, 2 S + 1], and -inf past the lengths.
  args:
    log_probs: {type: tensor, doc: "[T, N, C]: steps, samples and classes."}
    targets: {type: tensor, one_of: [int32, int64], promote: false, doc: "[N, S]. What lies past a target's length is not read."}
    input_lengths: {type: ints, min: 0}
    target_lengths: {type: ints, min: 0}
    blank: {type: int, min: 0, default: 0}
    reduction: *reduction
    zero_infinity: {type: bool, default: false, doc: Count an infinite loss as 0.}
  returns: {loss: tensor, log_alpha: tensor}
  dtypes: [floats]
  kind: composite
  examples: [{log_probs: [4, 2, 3], targets: [2, 2], input_lengths: [4, 3], target_lengths: [2, 1]}]
  elsewhere:
    torch: {name: torch.nn.functional.ctc_loss, differs: It gives only the loss.}
