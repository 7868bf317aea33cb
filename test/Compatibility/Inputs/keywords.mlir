module {
  func.func private @logos_accumulate_kind() attributes {cases = [#logos.accumulate_kind<Interleaved>, #logos.accumulate_kind<Sequential>]}
  func.func private @logos_fidelity() attributes {cases = [#logos.fidelity<LoFi>, #logos.fidelity<HiFi2>, #logos.fidelity<HiFi3>, #logos.fidelity<HiFi4>]}
  func.func private @logos_packer() attributes {cases = [#logos.packer<No>, #logos.packer<InLocalMemory>, #logos.packer<IntoTheOutput>]}
  func.func private @logos_product() attributes {cases = [#logos.product<Mul>, #logos.product<Xor>]}
  func.func private @logos_reduce_kind() attributes {cases = [#logos.reduce_kind<Add>, #logos.reduce_kind<Max>, #logos.reduce_kind<Min>, #logos.reduce_kind<Mul>]}
  func.func private @logos_reload() attributes {cases = [#logos.reload<Exact>, #logos.reload<Tf32>]}
  func.func private @logos_schedule() attributes {cases = [#logos.schedule<Cyclic>, #logos.schedule<Slots>]}
  func.func private @logos_sum_format() attributes {cases = [#logos.sum_format<f32>, #logos.sum_format<bf16>]}
  func.func private @logos_switch_config() attributes {cases = [#logos.switch_config<Broadcast01>, #logos.switch_config<Broadcast1>, #logos.switch_config<TransposedBroadcast1>, #logos.switch_config<Transpose>, #logos.switch_config<InterTranspose>, #logos.switch_config<Custom>]}
  func.func private @logos_tier() attributes {cases = [#logos.tier<Scalar>, #logos.tier<Avx2>, #logos.tier<AvxVnni>, #logos.tier<Avx512>, #logos.tier<NeonWiden>, #logos.tier<NeonDotprod>, #logos.tier<NeonI8mm>, #logos.tier<Sme2>]}
  func.func private @logos_trf_address() attributes {cases = [#logos.trf_address<Full>, #logos.trf_address<FirstHalf>, #logos.trf_address<SecondHalf>]}
  func.func private @logos_weights() attributes {cases = [#logos.weights<bf16>, #logos.weights<f32>, #logos.weights<bfp8_b>]}
  func.func private @tensix_fidelity() attributes {cases = [#tensix<fidelity LoFi>, #tensix<fidelity HiFi2>, #tensix<fidelity HiFi3>, #tensix<fidelity HiFi4>]}
  func.func private @tensix_format() attributes {cases = [#tensix<format f32>, #tensix<format bf16>, #tensix<format bfp8_b>, #tensix<format int8>, #tensix<format int32>, #tensix<format int32_twos>]}
  func.func private @tensix_kernel() attributes {cases = [#tensix<kernel reader>, #tensix<kernel compute>, #tensix<kernel writer>]}
  func.func private @tensix_pool() attributes {cases = [#tensix<pool sum>, #tensix<pool max>]}
  func.func private @tensix_sfpu() attributes {cases = [#tensix<sfpu fill>, #tensix<sfpu abs>, #tensix<sfpu neg>, #tensix<sfpu relu>, #tensix<sfpu exp>, #tensix<sfpu exp2>, #tensix<sfpu log>, #tensix<sfpu sqrt>, #tensix<sfpu rsqrt>, #tensix<sfpu tanh>, #tensix<sfpu erf>, #tensix<sfpu sin>, #tensix<sfpu cos>, #tensix<sfpu round_bf16>, #tensix<sfpu add_scalar>, #tensix<sfpu mul_scalar>, #tensix<sfpu copy>, #tensix<sfpu add>, #tensix<sfpu sub>, #tensix<sfpu mul>, #tensix<sfpu div>, #tensix<sfpu pow>, #tensix<sfpu max>, #tensix<sfpu min>, #tensix<sfpu lt>, #tensix<sfpu le>, #tensix<sfpu eq>, #tensix<sfpu ne>, #tensix<sfpu where>, #tensix<sfpu fill_int>, #tensix<sfpu relu_int>, #tensix<sfpu mask_int>, #tensix<sfpu shift_int>, #tensix<sfpu add_int>, #tensix<sfpu sub_int>, #tensix<sfpu xor_int>]}
}
