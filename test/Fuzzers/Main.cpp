//===- Main.cpp - LogosFuzzer --target=NAME [libFuzzer's arguments] -------===//
//
// Where libFuzzer is not linked, it runs the files that it is given, once each.
//
//===----------------------------------------------------------------------===//

#include "Targets.h"

#include "llvm/FuzzMutate/FuzzerCLI.h"
#include "llvm/Support/raw_ostream.h"

using namespace logos::fuzz;
using llvm::StringRef;

namespace {
struct FuzzTarget {
  StringRef name;
  void (*check)(StringRef);
  bool isText;
};
} // namespace

static constexpr FuzzTarget kFuzzTargets[] = {
    {"mapping", checkMappings, true},
    {"npy", checkNpy, false},
    {"ledger", checkLedger, true},
    {"text", checkText, true},
    {"bytecode", checkBytecode, false}};
static const FuzzTarget *chosenTarget = nullptr;

// NOLINTBEGIN(misc-use-internal-linkage, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (StringRef argument : llvm::ArrayRef(*argv, *argc))
    if (argument.consume_front("--target="))
      for (const FuzzTarget &target : kFuzzTargets)
        if (target.name == argument)
          chosenTarget = &target;
  if (chosenTarget)
    return 0;
  llvm::errs() << "error: give --target=NAME, with one of:";
  for (const FuzzTarget &target : kFuzzTargets)
    llvm::errs() << " " << target.name;
  llvm::errs() << "\n";
  std::exit(EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  chosenTarget->check({reinterpret_cast<const char *>(data), size});
  return 0;
}

#ifdef LOGOS_ASAN_OPTIONS
extern "C" const char *__asan_default_options() {
  return LOGOS_ASAN_OPTIONS ":abort_on_error=0";
}

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1";
}

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (!chosenTarget->isText || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, room);
  auto *text = reinterpret_cast<char *>(data);
  return mutateTokens({text, size}, random).copy(text, room);
}
#else
int main(int argc, char **argv) {
  return llvm::runFuzzerOnInputs(argc, argv, LLVMFuzzerTestOneInput,
                                 LLVMFuzzerInitialize);
}
#endif
// NOLINTEND(misc-use-internal-linkage, readability-non-const-parameter)
