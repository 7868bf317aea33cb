// RUN: logos-opt %s --logos-define-entry-points -split-input-file -verify-diagnostics -o /dev/null

memref.global "private" @logos_main : memref<1xf32> = dense<0.0>
// expected-error @below {{the name "logos_main" is needed for generated code}}
func.func @main() {
  return
}

// -----

// expected-error @below {{the name "logos.require" is needed for generated code}}
func.func private @logos.require()

// -----

func.func private @malloc(i64) -> !llvm.ptr
// expected-error @below {{the name "free" is needed for generated code}}
func.func private @free()
