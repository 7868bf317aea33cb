module {
  tensix.program @folds grid(1, 1) fidelity(HiFi4) dst(f32) {
  ^bb0(%arg0: !tensix.tiles<f32, 1x32x32>):
    tensix.kernel reader {
    }
    tensix.kernel compute {
      %dst = tensix.acquire
      tensix.sfpu row_sum %dst[0]
      tensix.sfpu row_max %dst[1]
    }
    tensix.kernel writer {
    }
  }
}
