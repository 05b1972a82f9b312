- name: ctc_forward
  summary: Each sample's loss, and `log_alpha`, as ctc_loss defines them. A label out of range is an error.
  args:
    log_probs: tensor
    targets: {type: tensor, one_of: [int32, int64], promote: false}
    input_lengths: {type: ints, min: 0}
    target_lengths: {type: ints, min: 0}
    blank: {type: int, min: 0, default: 0}
    per_label: {type: bool, default: false, doc: "Divide each loss by its target's length, unless that is 0."}
  returns: {losses: tensor, log_alpha: tensor}
  dtypes: [float32, float64]
  catalog: false
  kind: primitive
  examples: [{log_probs: [4, 2, 3], targets: [2, 2], input_lengths: [4, 3], target_lengths: [2, 1]}]
