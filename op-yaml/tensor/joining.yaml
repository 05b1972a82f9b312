- name: cat
  summary: Tensors joined along an axis. Their other sizes must agree.
  args: &cat
    tensors: tensors
    axis: {type: axis, default: 0}
  returns: tensor
  promote: common
  kind: primitive
  examples: [{tensors: [[2, 3], [1, 3]]}]
  elsewhere:
    torch: {name: torch.cat, args: {axis: dim}}
    tensorflow: {name: tf.concat, args: {tensors: values}}
    onnx: {name: Concat, args: {tensors: inputs}}

- name: concat
  summary: Another name for cat.
  args: *cat
  returns: tensor
  kind: alias
  alias_of: cat
