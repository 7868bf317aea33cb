// `not` fails if its command dies of a signal.

// RUN: not logos-run %s 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
// AMBIGUOUS: error: choose an entry among the public functions: fine, dynamic,

// RUN: echo "" | not logos-run - 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: the program has no public function

// RUN: echo "func.func @f(" | not logos-run - 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: <stdin>:1:{{[0-9]+}}: error:

// The faults of the other functions do not matter to this one.
// RUN: logos-run %s --entry fine --check | FileCheck %s --check-prefix=FINE
// FINE: LOGOS_MM_PASS target=cpu contractions=0
func.func @fine(%x: i32, %out: memref<i32>) {
  memref.store %x, %out[] : memref<i32>
  return
}

// RUN: not logos-run %s --entry dynamic 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: bad-programs.mlir:[[@LINE+1]]:1: error: {{.+}} have 1 '?'; give the --input arrays, or the --extents
func.func @dynamic(%x: tensor<?xf32>) {
  return
}

// RUN: not logos-run %s --entry asserts 2>&1 | FileCheck %s --check-prefix=ASSERTS
// ASSERTS: error: assertion failed at {{.+}}bad-programs.mlir:[[@LINE+3]]:3: never true
func.func @asserts() {
  %false = arith.constant false
  cf.assert %false, "never true"
  return
}

// RUN: not logos-run %s --entry unresolved 2>&1 | FileCheck %s --check-prefix=UNRESOLVED
// UNRESOLVED: error: linking failed: {{.+}}defined_nowhere
func.func private @defined_nowhere()
func.func @unresolved() {
  call @defined_nowhere() : () -> ()
  return
}

// LLVM cannot be unwound, so what it held at a fatal error is never freed.
// RUN: env LSAN_OPTIONS=detect_leaks=0 not logos-run %s --entry unselectable 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SELECT
// SELECT: error: code generation failed: 64-bit code requested
func.func @unselectable(%x: i32) -> i32 attributes {logos.target_cpu = "i386"} {
  return %x : i32
}

// RUN: not logos-run %s --entry endless 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: error: assertion failed at {{.+}}: calls nest more than 4096 deep
func.func @endless(%x: f32) -> f32 attributes {no_inline} {
  %0 = call @endless(%x) : (f32) -> f32
  %1 = arith.divf %x, %0 : f32
  return %1 : f32
}
