// RUN: logos-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{sums in i32, f16, bf16, f32 or f64, not}}
!acc = !smem.accumulator<1x32xi8, Slots, writers = 2>

// -----

// expected-error @below {{has 1 to 32 writers, not 33}}
!acc = !smem.accumulator<1x32xf32, Slots, writers = 33>

// -----

// expected-error @below {{rows and columns, not 0x32}}
!acc = !smem.accumulator<0x32xf32, Slots, writers = 2>

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 48, 1, 1>} {
    // expected-error @below {{breaks open_c1: it must be in a kernel}}
    %acc = smem.open : !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %thread = gpu.thread_id x
    // expected-error @below {{breaks open_c2: its column may differ between threads}}
    %acc = smem.open column(%thread) : !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %thread = gpu.thread_id x
    // expected-note @below {{threads may part ways in here}}
    scf.for %j = %thread to %i step %i {
      // expected-error @below {{breaks open_c2: not every thread is sure to reach it}}
      %acc = smem.open : !acc
    }
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    %thread = gpu.thread_id x
    %some = arith.cmpi ult, %thread, %i : index
    // expected-note @below {{threads may part ways in here}}
    scf.if %some {
      // expected-error @below {{breaks drain_c1: not every thread is sure to reach it}}
      smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    }
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    scf.for %j = %i to %i step %i {
      // expected-error @below {{breaks drain_c1: it must run once for each smem.open}}
      smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    }
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c2: writer 1 is missing}}
    smem.drain %p into %acc writers [0, -1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 96, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c2: writer 0 is doubled}}
    smem.drain %p into %acc writers [0, 1, 0] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c2: there is no writer 2 among 2}}
    smem.drain %p into %acc writers [0, 2] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c2: it lists 2 warps, but the kernel has 1}}
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c3: the layout must map each lane}}
    smem.drain %p into %acc writers [0, 1] layout affine_map<(l, e) -> (0, l floordiv 2)> : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x33xf32, Slots, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c4: 1x1 fragments of 1x32 do not cover 1x33 cells}}
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-note @below {{the earlier drain}}
    smem.drain_at %p into %acc at [0, 0] size [1, 17] writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    // expected-error @below {{breaks drain_c5: its writers are doubled}}
    smem.drain_at %p into %acc at [0, 16] size [1, 16] writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xi32, Slots, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_c6: 'f32' neither widens nor narrows to 'i32'}}
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks drain_at_c1: a window of 17 at 16 is not a part of 32}}
    smem.drain_at %p into %acc at [0, 16] size [1, 17] writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    // expected-error @below {{breaks source_c1: it reads before every writer has drained: 32 of 32}}
    %s = smem.source %acc[%i, %i] : !acc -> f32
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    smem.drain_at %p into %acc at [0, 0] size [1, 20] writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    // expected-error @below {{breaks source_c1: it reads before every writer has drained: 12 of 32}}
    %s = smem.source %acc[%i, %i] : !acc -> f32
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 2>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  gpu.func @k(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xf32>, !acc
    // expected-error @below {{breaks source_c2: 'f32' neither widens nor narrows to 'i16'}}
    %s = smem.source %acc[%i, %i] : !acc -> i16
    gpu.return
  }
}
