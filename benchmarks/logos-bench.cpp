//===- logos-bench.cpp - Logos's CPU kernels beside their peers -----------===//

#include "Contest.h"

#include "logos/Target/CPU/Tier.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace logos;

namespace {
enum Rival : uint8_t { OneDnn, OpenBlas, NumKong };
} // namespace

static cl::OptionCategory flags("Benchmark");
static cl::bits<Rival>
    peers("peers", cl::CommaSeparated, cl::cat(flags),
          cl::desc("By default all"),
          cl::values(clEnumValN(OneDnn, "onednn", "Packed weights"),
                     clEnumValN(OpenBlas, "openblas", "Unpacked weights"),
                     clEnumValN(NumKong, "numkong", "Scans")));
static cl::list<std::string>
    types("types", cl::CommaSeparated, cl::cat(flags),
          cl::desc("f32, bf16 or i8, and for scans i8, i4, f16 or hamming"));
static cl::list<std::string>
    shapes("shapes", cl::CommaSeparated, cl::cat(flags),
           cl::desc("Letters from A to H, or MxNxK; by default A to H"));
static cl::list<int> threadCounts("thread-counts", cl::CommaSeparated,
                                  cl::list_init<int>({1, 2}), cl::cat(flags),
                                  cl::desc("By default 1,2"));
static cl::opt<unsigned> rounds("rounds", cl::init(7), cl::cat(flags),
                                cl::desc("How many turns each side takes"));
static cl::opt<double> turnSeconds("turn", cl::init(0.04), cl::cat(flags),
                                   cl::desc("The seconds of one turn"));

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(flags);
  cl::ParseCommandLineOptions(argc, argv, "Times Logos beside its peers\n");
  bench::Settings settings{rounds, turnSeconds, types, shapes, threadCounts};

  outs() << sys::getHostCPUName() << ", tier "
         << stringifyTier(cpu::getHostTier().tier) << "\n";
  auto wants = [](Rival peer) { return !peers.getBits() || peers.isSet(peer); };
  if (wants(OneDnn))
    bench::compareWithOneDnn(settings);
  if (wants(OpenBlas) && settings.wants("f32"))
    bench::compareWithOpenBlas(settings);
  if (wants(NumKong))
    bench::compareWithNumKong(settings);
  return 0;
}
