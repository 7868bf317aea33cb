//===- SanitizedPython.c - An interpreter that can load the extension -----===//
//
// AddressSanitizer must be in a process from its start. Preloading it would put
// it into every program that a test starts, too.
//
//===----------------------------------------------------------------------===//

// Declared here, so that this file is checked where Python's headers are not.
int Py_BytesMain(int argc, char **argv);

/// Python and NumPy free little at exit. test/Python/memory.py looks for leaks.
// NOLINTNEXTLINE(misc-use-internal-linkage)
int __lsan_is_turned_off(void) { return 1; }

int main(int argc, char **argv) { return Py_BytesMain(argc, argv); }
