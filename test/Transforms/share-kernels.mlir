// RUN: logos-opt %s --logos-share-kernels | FileCheck %s

llvm.func @kernel(%a: !llvm.ptr, %b: !llvm.ptr, %begin: i64, %end: i64, %worker: i64)
    attributes {logos.threads = 3} {
  llvm.return
}

llvm.func @too_few(%a: !llvm.ptr) attributes {logos.threads = 3} {
  llvm.return
}

llvm.func @no_bits(%begin: i64, %end: i64, %worker: i64) attributes {logos.threads = 0 : i0} {
  llvm.return
}

// CHECK-LABEL: llvm.func @caller
// CHECK: llvm.call @kernel.shared(
// CHECK-NEXT: llvm.call @kernel(
// CHECK-NEXT: llvm.call @too_few(
// CHECK-NEXT: llvm.call @no_bits(
llvm.func @caller(%a: !llvm.ptr, %b: !llvm.ptr, %later: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %chunks = llvm.mlir.constant(40 : i64) : i64
  llvm.call @kernel(%a, %b, %zero, %chunks, %zero) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
  llvm.call @kernel(%a, %b, %later, %chunks, %zero) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
  llvm.call @too_few(%a) : (!llvm.ptr) -> ()
  llvm.call @no_bits(%zero, %chunks, %zero) : (i64, i64, i64) -> ()
  llvm.return
}

// CHECK: llvm.func @kernel.shared(%{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr, %{{.*}}: i64, %[[END:.*]]: i64, %{{.*}}: i64)
// CHECK: %[[CONTEXT:.*]] = llvm.alloca
// CHECK: %[[TASK:.*]] = llvm.mlir.addressof @kernel.task
// CHECK: %[[THREADS:.*]] = llvm.mlir.constant(3 : i64)
// CHECK: llvm.call @logosShareWork(%[[TASK]], %[[CONTEXT]], %[[END]], %[[THREADS]])

// CHECK: llvm.func @kernel.task(%{{.*}}: !llvm.ptr, %[[BEGIN:.*]]: i64, %[[END:.*]]: i64, %[[WORKER:.*]]: i64)
// CHECK: llvm.call @kernel(%{{.*}}, %{{.*}}, %[[BEGIN]], %[[END]], %[[WORKER]])
