- name: random_classes
  summary: int64 classes below an end, and the 0-d number of draws that they took.
  description: |
    Classes that must be distinct are drawn again until they are. If there are too few, the last
    are 0. In Philox's counter, the third word counts batches of draws.
  args:
    end: {type: tensor, doc: One integer.}
    count: {type: int, min: 0}
    distinct: bool
    zipf: {type: bool, default: false, doc: "Draw c in proportion to log((c + 2) / (c + 1)), and not uniformly."}
    seed: {type: int, default: null, doc: "If none is given, the context's random state is used, and moves on."}
  returns: {classes: tensor, draws: tensor}
  dtypes: [int64]
  random: true
  catalog: false
  kind: primitive
  examples: [{end: [1], count: 3, distinct: true, seed: 1}]
