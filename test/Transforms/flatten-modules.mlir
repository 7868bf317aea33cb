// RUN: logos-opt %s --logos-flatten-modules -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: module attributes {logos.tier = "Scalar"} {
// CHECK-NEXT: func.func private @helper()
// CHECK: func.func private @[[OTHER:helper_[0-9]+]]()
// CHECK: func.func @main()
// CHECK-NEXT: call @[[OTHER]]()
module {
  module @only attributes {logos.tier = "Scalar"} {
    func.func private @helper() { return }
    module {
      func.func private @helper() { return }
      func.func @main() {
        call @helper() : () -> ()
        return
      }
    }
  }
}

// -----

module {
  module @a {
    func.func @main() { return }
  }
  module @b {
    // expected-error @+1 {{the name "main" is also taken}}
    func.func @main() { return }
  }
}

// -----

module {
  func.func @main() { return }
  // expected-error @+1 {{cannot have its own "logos.tier"}}
  module attributes {logos.tier = "Scalar"} {}
}
