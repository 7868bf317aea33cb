module attributes {logos.activations = "bfp8_b", logos.grid = "8x7", logos.unpack = "Halves", logos.weights = "bfp4_b"} {
  func.func private @keywords(!tensix.tiles<bfp4_b, 1x32x32>) attributes {cases = [
      #logos.weights<bfp4_b>, #tensix<format bfp4_b>, #tensix<format uint16>, #tensix<sfpu shift_left_int>]}
  func.func @main(%x: !tensix.tiles<f32, 1x32x32>) -> !tensix.tiles<f32, 1x32x32> {
    %y:2 = tensix.launch @parts(%x) {logos.memory = [{offset = 0 : i64}, {offset = 4096 : i64}]}
        : (!tensix.tiles<f32, 1x32x32>) -> (!tensix.tiles<f32, 1x32x32>, !tensix.tiles<f32, 1x32x32>)
    return %y#1 : !tensix.tiles<f32, 1x32x32>
  }
  tensix.program @parts grid(1, 1) fidelity(HiFi4) dst(f32) {
  ^bb0(%x: !tensix.tiles<f32, 1x32x32>, %y: !tensix.tiles<f32, 1x32x32>, %z: !tensix.tiles<f32, 1x32x32>):
    %scratch = tensix.cb "scratch" address(0) : !tensix.cb<f32, 4>
    %words = tensix.cb "words" address(16384) : !tensix.cb<f32, 1>
    %halves = tensix.cb "halves" address(20480) : !tensix.cb<uint16, 2>
    %view = tensix.view %x
        by [[#tensix.strided<[32, 32], [1, 32], 0>, #tensix.strided<[1024], [1], 0>]]
        scratch(%scratch : !tensix.cb<f32, 4>)
        : !tensix.tiles<f32, 1x32x32> -> !tensix.tiles<f32, 1x32x32>
    tensix.kernel reader {
      tensix.move %words into %halves spread : !tensix.cb<f32, 1>, !tensix.cb<uint16, 2>
    }
    tensix.kernel compute {
    }
    tensix.kernel writer {
    }
  }
}
