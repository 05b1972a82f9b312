- name: all_gather_matmul
  summary: The rows of every rank's input, in the order of the ranks, times this rank's x2.
  description: Every rank of the group makes the call. If their shapes or options differ, each gets an error.
  args:
    input: {type: tensor, doc: "[m, k]"}
    x2: {type: tensor, doc: "[k, n]"}
    group: &group {type: string, doc: "`world`, or one of MindSpore's names for it, such as `hccl_world_group`."}
    world_size: &world_size {type: int, min: 1, doc: The number of ranks in the group.}
    bias: &bias {type: tensor, default: null, keyword_only: true, doc: "[n], added to each row of the result."}
    gather_index: {type: int, default: 0, keyword_only: true, doc: "Only 0, which gathers `input`."}
    gather_output: {type: bool, default: true, keyword_only: true, doc: "Without it, `gather_out` is empty."}
    comm_turn: &comm_turn {type: int, default: 0, keyword_only: true, doc: "Only 0, which sends one block to each rank."}
    trans_input: &trans_input {type: bool, default: false, keyword_only: true, doc: "`input` is [k, m]."}
    trans_x2: &trans_x2 {type: bool, default: false, keyword_only: true, doc: "`x2` is [n, k]."}
  returns: {output: tensor, gather_out: tensor}
  dtypes: [numbers]
  effect: true
  data_dependent: true
  kind: composite
  status: experimental
  examples: [{input: [2, 3], x2: [3, 4], group: world, world_size: 1}]

- name: matmul_reduce_scatter
  summary: This rank's share of the rows of the sum of every rank's product.
  description: Every rank of the group makes the call. If their shapes or options differ, each gets an error.
  args:
    input: {type: tensor, doc: "[m, k], where m is a multiple of `world_size`."}
    x2: {type: tensor, doc: "[k, n]"}
    group: *group
    world_size: *world_size
    reduce_op: {type: enum, name: RankReduction, choices: [sum, prod, max, min], default: sum, keyword_only: true}
    bias: *bias
    comm_turn: *comm_turn
    trans_input: *trans_input
    trans_x2: *trans_x2
  returns: tensor
  dtypes: [numbers]
  effect: true
  data_dependent: true
  kind: composite
  status: experimental
  examples: [{input: [2, 3], x2: [3, 4], group: world, world_size: 1}]

- name: group_place
  summary: This process's rank in a group and the number of ranks, as two integers.
  args: {group: string}
  returns: tensor
  dtypes: [int64]
  effect: true
  catalog: false
  kind: primitive
  examples: [{group: world}]

- name: group_agree
  summary: Waits for every rank of a group, and fails on each unless all make one claim. It gives `group_place`.
  args: {group: string, claim: string}
  returns: tensor
  dtypes: [int64]
  effect: true
  catalog: false
  kind: primitive
  rule: group_place
  examples: [{group: world, claim: The next call is a product.}]

- name: exchange
  summary: Sends a tensor to the rank that is `distance` further on, and gives that of the rank as far back.
  description: The first rank follows the last. Every rank makes the call. If their dtypes, shapes or distances differ, each gets an error.
  args:
    sent: tensor
    group: string
    distance: {type: int, min: 0}
  returns: tensor
  effect: true
  catalog: false
  kind: primitive
  rule: same_as_input
  examples: [{sent: [2, 3], group: world, distance: 1}]

- name: exchange_beside_matmul
  summary: An exchange and a matrix product. A kernel for it runs the two at once.
  args:
    sent: tensor
    group: string
    distance: {type: int, min: 0}
    input: tensor
    other: tensor
  returns: {received: tensor, product: tensor}
  dtypes: [numbers]
  effect: true
  catalog: false
  kind: composite
  examples: [{sent: [2, 3], group: world, distance: 1, input: [2, 3], other: [3, 4]}]
