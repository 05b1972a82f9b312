# Which functions of mindspore.ops 2.6 its documentation lists for each platform, and the facts of
# its warnings, in other words. Nothing here was run. The documentation names no platform for
# concat, move_to, scalar_cast, tile and unique_with_pad.
source: MindSpore 2.6's documentation

support:
  - platforms: [ascend, gpu, cpu]
    ops: [abs, absolute, acos, acosh, adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d,
      adaptive_max_pool1d, adaptive_max_pool2d, add, addbmm, addcdiv, addcmul, addmm, addmv, addn,
      addr, adjoint, affine_grid, all, amax, amin, aminmax, angle, any, approximate_equal, arange,
      arccos, arccosh, arcsin, arcsinh, arctan, arctan2, arctanh, argmax, argmin, argsort, argwhere,
      asin, asinh, assign, assign_add, assign_sub, atan, atan2, atanh, atleast_1d, atleast_2d,
      atleast_3d, avg_pool1d, avg_pool2d, avg_pool3d, baddbmm, bartlett_window, batch_dot,
      batch_norm, batch_to_space_nd, bessel_i0, bessel_i0e, bessel_i1, bessel_i1e, bessel_j0,
      bessel_j1, bessel_k0, bessel_k0e, bessel_k1, bessel_k1e, bessel_y0, bessel_y1, bias_add,
      bidense, binary_cross_entropy, binary_cross_entropy_with_logits, bincount, bitwise_and,
      bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, blackman_window, block_diag,
      bmm, bounding_box_decode, bounding_box_encode, broadcast_to, bucketize, cast, cat, cdist,
      ceil, celu, check_valid, choice_with_mask, cholesky_solve, chunk, clamp, clip,
      clip_by_global_norm, clip_by_norm, clip_by_value, col2im, column_stack, combinations, conj,
      coo_abs, coo_acos, coo_acosh, coo_asin, coo_asinh, coo_atan, coo_atanh, coo_ceil, coo_cos,
      coo_cosh, coo_exp, coo_expm1, coo_floor, coo_inv, coo_isfinite, coo_isnan, coo_log, coo_log1p,
      coo_neg, coo_relu, coo_relu6, coo_round, coo_sigmoid, coo_sin, coo_sinh, coo_softsign,
      coo_sqrt, coo_square, coo_tan, coo_tanh, copysign, cos, cosh, cosine_embedding_loss,
      cosine_similarity, count_nonzero, cov, crop_and_resize, cross_entropy, csr_abs, csr_acos,
      csr_acosh, csr_asin, csr_asinh, csr_atan, csr_atanh, csr_ceil, csr_cos, csr_cosh, csr_exp,
      csr_expm1, csr_floor, csr_inv, csr_isfinite, csr_isnan, csr_log, csr_log1p, csr_neg, csr_relu,
      csr_relu6, csr_round, csr_sigmoid, csr_sin, csr_sinh, csr_softsign, csr_sqrt, csr_square,
      csr_tan, csr_tanh, csr_to_coo, ctc_greedy_decoder, ctc_loss, cummax, cummin, cumprod, cumsum,
      deepcopy, deformable_conv2d, deg2rad, dense, derivative, diag, diag_embed, diagflat, diagonal,
      diagonal_scatter, diff, dist, div, divide, dot, dropout, dropout1d, dropout2d, dropout3d,
      dsplit, dstack, dyn_shape, elu, eps, eq, equal, erf, erfc, erfinv, exp, exp2, expand_dims,
      expm1, eye, fast_gelu, fill, flatten, flip, fliplr, flipud, floor, floor_div, floor_divide,
      floor_mod, fmod, fold, frac, full, full_like, gather, gather_d, gather_elements, gather_nd,
      gaussian_nll_loss, gcd, ge, gelu, geqrf, ger, glu, greater, greater_equal, grid_sample,
      group_norm, gt, gumbel_softmax, hamming_window, hann_window, hardshrink, hardsigmoid,
      hardswish, hardtanh, heaviside, hinge_embedding_loss, hsplit, hstack, huber_loss, hypot,
      igamma, igammac, imag, index_add, index_fill, index_select, inner, inplace_add, inplace_sub,
      interpolate, intopk, inv, invert, iou, is_complex, is_floating_point, is_nonzero, is_tensor,
      isclose, isfinite, isinf, isnan, isneginf, isposinf, jet, kaiser_window, kl_div, kron,
      l1_loss, laplace, lcm, ldexp, le, leaky_relu, lerp, less, less_equal, linspace, log, log10,
      log1p, log2, log_softmax, logaddexp, logaddexp2, logcumsumexp, logical_and, logical_not,
      logical_or, logit, logsigmoid, logspace, logsumexp, lp_pool1d, lp_pool2d, lt, lu_solve,
      margin_ranking_loss, masked_fill, masked_select, matmul, matrix_band_part, matrix_diag,
      matrix_diag_part, matrix_set_diag, max, max_pool2d, max_pool3d, max_unpool1d, max_unpool2d,
      max_unpool3d, maximum, mean, meshgrid, min, minimum, mish, mm, moveaxis, movedim, mse_loss,
      msort, mul, multi_margin_loss, multilabel_soft_margin_loss, multinomial, multiply, mv,
      mvlgamma, nanmean, nansum, narrow, ne, neg, negative, nextafter, nll_loss, nonzero, norm,
      normal, not_equal, numel, one_hot, ones, ones_like, orgqr, outer, pad, padding, permute,
      pixel_shuffle, pixel_unshuffle, polar, population_count, positive, pow, prelu, print_, prod,
      rad2deg, rand, rand_like, randint, randint_like, randn, randn_like, random_categorical, rank,
      ravel, real, reciprocal, relu, relu6, remainder, renorm, repeat_elements, repeat_interleave,
      reshape, reverse, reverse_sequence, rot90, round, row_stack, rrelu, rsqrt, scalar_to_tensor,
      scatter, scatter_add, scatter_div, scatter_max, scatter_min, scatter_mul, scatter_nd,
      scatter_nd_add, scatter_nd_max, scatter_nd_min, scatter_nd_sub, scatter_update, searchsorted,
      select, select_scatter, selu, sgn, shape, shuffle, sigmoid, sign, signbit, silu, sin, sinc,
      sinh, size, slice, slice_scatter, slogdet, smooth_l1_loss, softmax, softmin, softshrink,
      softsign, sort, space_to_batch_nd, split, sqrt, square, squeeze, stack, standard_laplace,
      standard_normal, std, std_mean, stop_gradient, strided_slice, sub, subtract, sum, svd,
      swapaxes, swapdims, t, tan, tanh, tanhshrink, tensor_dot, tensor_scatter_add,
      tensor_scatter_elements, tensor_scatter_min, tensor_scatter_sub, tensor_split, threshold,
      topk, trace, transpose, trapz, tril, tril_indices, triu, triu_indices, true_divide, trunc,
      truncate_div, truncate_mod, tuple_to_array, unbind, unfold, uniform_candidate_sampler, unique,
      unique_consecutive, unsorted_segment_max, unsorted_segment_min, unsorted_segment_prod,
      unsorted_segment_sum, unsqueeze, unstack, upsample, vander, var, var_mean, vecdot, vsplit,
      vstack, where, xdivy, xlogy, zeros, zeros_like, zeta]
  - platforms: [gpu, cpu]
    ops: [bernoulli, cholesky, cond, coo_add, coo_isinf, csr_add, csr_isinf, csr_softmax, digamma,
      float_power, fractional_max_pool3d, i0, inplace_update, inverse, isreal, lrn, lu_unpack,
      median, pdist, polygamma, random_poisson, range, scatter_nd_div, scatter_nd_mul,
      sequence_mask, sparse_segment_mean, tensor_scatter_div, tensor_scatter_max,
      tensor_scatter_mul, uniform, view_as_real]
  - platforms: [ascend]
    ops: [all_gather_matmul, embedding, flash_attention_score, fused_infer_attention_score, gamma,
      incre_flash_attention, layer_norm, matmul_reduce_scatter, moe_token_permute,
      moe_token_unpermute, prompt_flash_attention, rms_norm, rotary_position_embedding, rotated_iou,
      speed_fusion_attention, swiglu, tensordump]
  - platforms: [ascend, cpu]
    ops: [channel_shuffle, cross, eigvals, histc, inplace_index_add, log_uniform_candidate_sampler,
      logical_xor, matrix_solve, nan_to_num]
  - platforms: [cpu]
    ops: [coo_concat, fmax, logdet, multinomial_with_replacement, nanmedian, pinv, random_gamma,
      randperm]
  - platforms: [ascend, gpu]
    ops: [accumulate_n, conv1d, conv2d, conv3d, multilabel_margin_loss, roll, soft_margin_loss]
  - platforms: [gpu]
    ops: [csr_mm, dense_to_sparse_coo, dense_to_sparse_csr, einsum, ormqr, triplet_margin_loss]

# A note without platforms holds on each that has the op.
notes:
  # Chips
  - ops: [flash_attention_score, incre_flash_attention, moe_token_permute, moe_token_unpermute,
      nan_to_num, rms_norm, speed_fusion_attention]
    platforms: [ascend]
    limit: the chip is an Atlas A2 for training
  - ops: [fused_infer_attention_score]
    platforms: [ascend]
    limit: the chip is an Atlas A2 for training, or an Atlas 800I A2 for inference
  - {ops: [isinf, isneginf, isposinf], platforms: [ascend], limit: the chip is above Atlas A2}

  # Dtypes
  - {ops: [iou], platforms: [ascend], limit: the boxes are float16}
  - {ops: [xlogy], platforms: [ascend], limit: both operands are float16 or float32}
  - {ops: [tensor_scatter_elements], platforms: [ascend], limit: input_x is float16 or float32}
  - {ops: [csr_cos], limit: the values are float16 or float32}
  - {ops: [moe_token_permute], limit: tokens is bfloat16}
  - {ops: [moe_token_unpermute], limit: permuted_tokens and probs are bfloat16}

  # Shapes and parameters
  - ops: [avg_pool1d, avg_pool2d, avg_pool3d]
    limit: 1 <= kernel_size <= 255 and 1 <= stride <= 63
  - ops: [dense]
    platforms: [ascend]
    limit: bias has one axis or input has at most six, in the PyNative and KBK modes
  - {ops: [fold], limit: input has three axes and the result four}
  - {ops: [unfold], limit: the result has three axes}
  - {ops: [moe_token_permute], limit: a matrix of indices has at most 512 columns}
  - ops: [prompt_flash_attention]
    limit: with a sparse_mode from 2 to 4, attn_mask is 2048 by 2048, alone or after axes (1, 1) or (B, 1)
  - ops: [floor_mod, remainder, truncate_mod]
    limit: an operand has at most 8 axes and a million elements
  - {ops: [tensor_scatter_elements], platforms: [ascend], limit: reduction is "none"}
  - {ops: [uniform_candidate_sampler], platforms: [ascend], limit: shapes are not dynamic}

  # Values
  - {ops: [binary_cross_entropy], limit: each of logits lies between 0 and 1}
  - ops: [check_valid]
    limit: no box has its corners swapped, and the image's height, width and ratio exceed zero
  - {ops: [coo_acosh], limit: no value is below 1}
  - {ops: [cov], limit: no weight is negative}
  - {ops: [embedding], platforms: [ascend], limit: each index is valid}
  - {ops: [floor_mod], limit: "no divisor is zero, which would give the dtype's largest value"}
  - {ops: [truncate_mod], limit: no element is zero}
  - ops: [gather_elements]
    platforms: [ascend]
    limit: each index is within its axis, and for gradients is not negative
  - {ops: [matrix_solve], platforms: [gpu], limit: the matrix is not singular}
  - {ops: [moe_token_unpermute], limit: no value repeats in sorted_indices}

  - ops: [batch_norm]
    platforms: [ascend]
    kind: accuracy
    when: the chip is an Atlas 200, 300 or 500 for inference
    text: Its square root leaves an error above one part in a thousand.
  - {ops: [cos, coo_cos, csr_cos], kind: accuracy, when: the dtype is float64, text: Digits may be lost.}
  - {ops: [sort], kind: accuracy, when: the dtype is float32, text: "Digits may be lost, unlike in float16, uint8 and the signed integers."}
  - ops: [coo_log, csr_log, log, log10, log2]
    kind: accuracy
    text: Arguments up to 0.01, and from 0.95 to 1.05, may give less exact results.
  - ops: [floor_mod, truncate_mod]
    kind: accuracy
    text: Above 2048, the error on the mini form of the chip may pass two parts in a thousand.
  - {ops: [remainder], kind: accuracy, text: Elements above 2048 may give inexact results.}
  - ops: [floor_mod, remainder, truncate_mod]
    platforms: [ascend, cpu]
    kind: accuracy
    text: Ascend and the CPU may disagree.
  - {ops: [iou], platforms: [ascend], kind: accuracy, text: Sides are shrunk to a fifth so as not to overflow.}
  - ops: [maximum]
    kind: accuracy
    when: both operands are integer scalars
    text: Graph mode gives int32, and PyNative mode int64.

  - ops: [choice_with_mask, dropout, gamma, laplace, log_uniform_candidate_sampler, multinomial,
      normal, rand, rand_like, randint, randint_like, randn, randn_like, random_categorical,
      random_poisson, randperm, standard_laplace, standard_normal, uniform_candidate_sampler]
    platforms: [ascend]
    kind: nondeterminism
    text: The seed is ignored, so a draw cannot be repeated.
  - ops: [median, nanmedian]
    kind: nondeterminism
    text: If the median occurs twice, the index may be that of either.
  - {ops: [median], kind: nondeterminism, text: The CPU and the GPU may disagree.}
  - ops: [tensor_scatter_elements]
    kind: nondeterminism
    text: Of several updates to one element, any may come last.
  - {ops: [topk], kind: nondeterminism, when: sorted is false, text: Each platform has its own order.}

  - {ops: [smooth_l1_loss], platforms: [cpu], kind: performance, text: It is slow. Ascend and the GPU are advised.}
  - {ops: [topk], platforms: [ascend], kind: performance, when: sorted is false, text: "It runs on the AI CPU, which may be slower."}

  - {ops: [lrn], platforms: [ascend], kind: deprecated, text: It may be inexact there. Use batch_norm or another normalisation.}
  - {ops: [ones, zeros], kind: deprecated, when: the shape is a tensor, text: That form is to go.}
  - {ops: [prompt_flash_attention], kind: deprecated, when: attn_mask is float16, text: That form is to go.}
  - {ops: [tensordump], kind: deprecated, when: mode is "all", text: That mode is to go.}
  - {ops: [reverse], kind: deprecated, text: Use flip.}
  - {ops: [scalar_cast], kind: deprecated, text: Since 2.3. Use Python's int or float.}
  - {ops: [unique_with_pad], kind: deprecated, text: Since 2.4. Use unique and then pad.}
