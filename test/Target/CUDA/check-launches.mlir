// RUN: logos-opt %s --split-input-file --logos-check-launches --verify-diagnostics

func.func @tall_grid(%unknown: index) {
  %c1 = arith.constant 1 : index
  %tall = arith.constant 65536 : index
  // expected-error @below {{has a grid of 65536 along y, but CUDA allows 1 to 65535}}
  gpu.launch blocks(%i, %j, %k) in (%gx = %unknown, %gy = %tall, %gz = %c1)
             threads(%x, %y, %z) in (%bx = %c1, %by = %c1, %bz = %c1) {
    gpu.terminator
  }
  return
}

// -----

module attributes {logos.arch = "sm_80"} {
  func.func @static_and_dynamic_add_up() {
    %c1 = arith.constant 1 : index
    %bytes = arith.constant 166900 : i32
    // expected-error @below {{needs 166916 bytes of static and dynamic shared memory, but sm_80 allows 166912}}
    gpu.launch blocks(%i, %j, %k) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%x, %y, %z) in (%bx = %c1, %by = %c1, %bz = %c1)
               dynamic_shared_memory_size %bytes
               workgroup(%own : memref<4xf32, #gpu.address_space<workgroup>>) {
      gpu.terminator
    }
    return
  }
}

// -----

module attributes {logos.arch = "sm_90"} {
  func.func @the_newer_chip_has_more() {
    %c1 = arith.constant 1 : index
    %bytes = arith.constant 232448 : i32
    gpu.launch blocks(%i, %j, %k) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%x, %y, %z) in (%bx = %c1, %by = %c1, %bz = %c1)
               dynamic_shared_memory_size %bytes {
      gpu.terminator
    }
    return
  }
}
