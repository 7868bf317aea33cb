module {
  func.func private @logos_tier() attributes {cases = [#logos.tier<Avx512Vnni>]}
}
