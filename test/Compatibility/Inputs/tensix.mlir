module {
  tensix.program @negate grid(1, 1) fidelity(HiFi4) dst(f32) {
  ^bb0(%arg0: !tensix.tiles<bf16, 1x32x32>, %arg1: !tensix.tiles<bf16, 1x32x32>):
    %in = tensix.cb "in" address(0) : !tensix.cb<bf16, 2>
    %out = tensix.cb "out" address(4096) : !tensix.cb<bf16, 2>
    tensix.kernel reader {
      %c0 = arith.constant 0 : index
      tensix.reserve_back %in, 1 : !tensix.cb<bf16, 2>
      tensix.read %arg0[%c0] into %in[%c0] : !tensix.tiles<bf16, 1x32x32>, !tensix.cb<bf16, 2>
      tensix.read_barrier
      tensix.push_back %in, 1 : !tensix.cb<bf16, 2>
    }
    tensix.kernel compute {
      %c0 = arith.constant 0 : index
      tensix.startup src_a(%in) src_b(%in) pack(%out) : !tensix.cb<bf16, 2>, !tensix.cb<bf16, 2>, !tensix.cb<bf16, 2>
      tensix.copy_init %in : !tensix.cb<bf16, 2>
      tensix.wait_front %in, 1 : !tensix.cb<bf16, 2>
      %dst = tensix.acquire
      tensix.copy %in[%c0] into %dst[0] : !tensix.cb<bf16, 2>
      tensix.sfpu neg %dst[0]
      tensix.commit %dst
      tensix.pop_front %in, 1 : !tensix.cb<bf16, 2>
      tensix.reserve_back %out, 1 : !tensix.cb<bf16, 2>
      tensix.wait %dst
      tensix.pack %dst[0] into %out : !tensix.cb<bf16, 2>
      tensix.release %dst
      tensix.push_back %out, 1 : !tensix.cb<bf16, 2>
    }
    tensix.kernel writer {
      %c0 = arith.constant 0 : index
      tensix.wait_front %out, 1 : !tensix.cb<bf16, 2>
      tensix.write %out[%c0] into %arg1[%c0] : !tensix.cb<bf16, 2>, !tensix.tiles<bf16, 1x32x32>
      tensix.write_barrier
      tensix.pop_front %out, 1 : !tensix.cb<bf16, 2>
    }
  }
  func.func @main(%arg0: tensor<1024xbf16>) -> tensor<1024xbf16> {
    %0 = tensix.tilize %arg0 sizes [1024] strides [1] : tensor<1024xbf16> -> !tensix.tiles<bf16, 1x32x32>
    %1 = tensix.launch @negate(%0) : (!tensix.tiles<bf16, 1x32x32>) -> !tensix.tiles<bf16, 1x32x32>
    %2 = tensix.untilize %1 sizes [1024] strides [1] : !tensix.tiles<bf16, 1x32x32> -> tensor<1024xbf16>
    return %2 : tensor<1024xbf16>
  }
}
module {
  tensix.program @syntax grid(2, 1) fidelity(LoFi) dst(f32) full_sync {
  ^bb0(%arg0: !tensix.tiles<f32, 1x32x32>):
    %a = tensix.cb "a" address(0) : !tensix.cb<f32, 4>
    %b = tensix.cb "b" address(0) unpack_to_dst : !tensix.cb<f32, 4>
    %ready = tensix.semaphore "ready" initial(0)
    tensix.kernel reader {
      %x, %y = tensix.core
      tensix.semaphore_inc %ready at(%x, %y)
      tensix.semaphore_wait %ready, 1
      tensix.semaphore_set %ready, 0
      tensix.multicast %a, 4 to(2, 1) : !tensix.cb<f32, 4>
      tensix.writes_flushed
      tensix.semaphore_multicast %ready to(2, 1)
    }
    tensix.kernel compute {
      %c0 = arith.constant 0 : index
      %dst = tensix.acquire
      tensix.unpack_format src_a(%a) src_b(%a) : !tensix.cb<f32, 4>, !tensix.cb<f32, 4>
      tensix.matmul_init %a, %a block(2, 2) stride(1) transpose : !tensix.cb<f32, 4>, !tensix.cb<f32, 4>
      tensix.matmul %a[%c0], %a[%c0] into %dst[0] block(2, 2) stride(1) transpose : !tensix.cb<f32, 4>, !tensix.cb<f32, 4>
      tensix.sfpu mul_scalar %dst[0], 5.000000e-01
      tensix.sfpu add %dst[0, 1, 0]
      tensix.reduce_init max %a, %a into %b : !tensix.cb<f32, 4>, !tensix.cb<f32, 4>, !tensix.cb<f32, 4>
      tensix.reduce max %a, %a into %dst[4] : !tensix.cb<f32, 4>, !tensix.cb<f32, 4>
      tensix.reduce_uninit %a : !tensix.cb<f32, 4>
      tensix.pack_format %b : !tensix.cb<f32, 4>
      tensix.l1_acc true
    }
    tensix.kernel writer {
    }
  }
}
