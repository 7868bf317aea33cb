// RUN: rm -rf %t && logos-compile %s --target tensix --arch wormhole --fidelity HiFi2 --k-block 64 --grid 8x8 -o %t \
// RUN:   | FileCheck %s --check-prefix=FILES
// RUN: FileCheck %s --check-prefix=READER < %t/layer_reader.cpp
// RUN: FileCheck %s --check-prefix=COMPUTE < %t/layer_compute.cpp
// RUN: FileCheck %s --check-prefix=WRITER < %t/layer_writer.cpp
// RUN: FileCheck %s --check-prefix=LAUNCHER < %t/layer_launcher.py
// RUN: %python -m ast %t/layer_launcher.py > /dev/null

// FILES:      layer_compute.cpp
// FILES-NEXT: layer_constant1.bin
// FILES-NEXT: layer_launcher.py
// FILES-NEXT: layer_reader.cpp
// FILES-NEXT: layer_writer.cpp

// Three addresses come first, then 8 columns and 8 rows. A row of cores gets in0.
// READER: const uint32_t sem_in0_ready = get_semaphore(0);
// READER: noc_async_read_page({{v[0-9]+}}, tensor0, {{v[0-9]+}});
// READER: noc_semaphore_wait({{.*}}(sem_in0_ready), 7);
// READER: [[LEFT:v[0-9]+]] = get_common_arg_val<uint32_t>(3 +
// READER: [[RIGHT:v[0-9]+]] = get_common_arg_val<uint32_t>(10 +
// READER: get_noc_multicast_addr([[LEFT]], {{v[0-9]+}}, [[RIGHT]],
// READER: noc_async_write_multicast({{v[0-9]+}}, {{v[0-9]+}}, 16384, 7);

// A column gets in1, over the NoC whose corners are the other way round.
// WRITER: [[TOP:v[0-9]+]] = get_common_arg_val<uint32_t>(11 +
// WRITER: [[BOTTOM:v[0-9]+]] = get_common_arg_val<uint32_t>(18 +
// WRITER: get_noc_multicast_addr({{v[0-9]+}}, [[BOTTOM]], {{v[0-9]+}}, [[TOP]],
// WRITER: noc_async_write_page({{v[0-9]+}}, tensor2, {{v[0-9]+}});

// SrcA is in1's, and a subblock of 4 rows and 1 column is given as ct, rt, kt.
// COMPUTE: compute_kernel_hw_startup<SrcOrder::Reverse>(cb_in0, cb_in1, cb_partials);
// COMPUTE: reconfig_data_format(cb_in1, cb_in0);
// COMPUTE: matmul_block_init(cb_in0, cb_in1, 0, 1, 4, 2);
// COMPUTE: matmul_block(cb_in0, cb_in1, {{.*}}, 0, 0, 1, 4, 2);
// COMPUTE: pack_reconfig_l1_acc(1);
// COMPUTE: pack_tile(3, cb_out);
// COMPUTE: pack_reconfig_l1_acc(0);

// LAUNCHER: configuration=" target=tensix m=1024 n=256 k=512 fidelity=HiFi2 packer=IntoTheOutput
// LAUNCHER: fidelity=ttnn.MathFidelity.HiFi2,
// LAUNCHER: Buffer([[OUT:[0-9]+]], ttnn.float32, 4096, 4, False),  # out
// LAUNCHER: Buffer([[OUT]], ttnn.float32, 4096, 4, False),  # partials
!c = tensor<1024x256xf32>
func.func @layer(%a: tensor<1024x512xbf16>) -> !c {
  %w = arith.constant dense<0.5> : tensor<512x256xbf16>
  %zero = arith.constant dense<0.0> : !c
  %c = linalg.matmul ins(%a, %w : tensor<1024x512xbf16>, tensor<512x256xbf16>) outs(%zero : !c) -> !c
  return %c : !c
}
