- name: coo_positions
  summary: The int64 row-major position of each entry.
  args: {x: coo}
  returns: tensor
  catalog: false
  kind: composite
  examples: &x [{x: [3, 4]}]

- name: csr_rows
  summary: The row of each entry.
  args: {x: csr}
  returns: tensor
  catalog: false
  kind: composite
  examples: *x

- name: coo_gather
  summary: The elements of a dense tensor at the entries, in a shape that broadcasts to the values'.
  args:
    x: coo
    dense: &dense {type: tensor, doc: It broadcasts to the shape of x.}
  returns: tensor
  catalog: false
  kind: composite
  examples: &pair [{x: [3, 4], dense: [3, 4]}]

- name: csr_gather
  summary: The same as coo_gather, for a CSR tensor.
  args: {x: csr, dense: *dense}
  returns: tensor
  catalog: false
  kind: composite
  examples: *pair
