module attributes {logos.activations = "i8", logos.group = 0 : i64, logos.weights = "i4"} {
  func.func private @logos_weights(tensor<256x32xf32> {logos.weights = "own"})
      attributes {cases = [#logos.weights<i8>, #logos.weights<i4>, #logos.weights<own>]}
}
