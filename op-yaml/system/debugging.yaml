- name: print_
  summary: Writes each argument to standard output, on lines of its own.
  description: Of a tensor with more than 1,000 elements, it shows three at each end of each axis.
  args:
    input_x: {type: operands, or_text: true, variadic: true, promote: false}
  returns: tensor
  dtypes: [all]
  effect: true
  kind: primitive
  rule: no_result
  examples: [{input_x: [[2, 3]]}]
  elsewhere:
    tensorflow: {name: tf.print, args: {input_x: inputs}, differs: It writes one line to standard error.}

- name: tensordump
  summary: Saves a tensor as an .npy file.
  description: |
    The file is NAME_DTYPE_ID.npy, where NAME is `file_name` without .npy, and ID counts the process's
    dumps from 0. Under a launcher, NAME ends in the process's rank, as in x_rank1. Missing folders are
    made. NumPy has no bfloat16, so that is stored as float32.
  args:
    file_name: string
    tensor: tensor
    mode: {type: enum, name: DumpMode, choices: [out, in], default: out, doc: "With `in`, the file is NAME_in_DTYPE_ID.npy."}
  returns: tensor
  effect: true
  kind: primitive
  rule: no_result
  examples: [{file_name: example, tensor: [2, 3]}]
