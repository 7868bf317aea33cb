//===- Summary.cpp - What the console says of a run -----------------------===//

#include "Summary.h"
#include "logos/Driver/Backend.h"

using namespace llvm;
using namespace logos;

void logos::printShape(raw_ostream &out, const Contraction &contraction) {
  if (contraction.batch != 1)
    out << " batch=" << contraction.batch;
  out << " m=" << contraction.m << " n=" << contraction.n
      << " k=" << contraction.k;
}

static double countOperations(const Contraction &c) {
  return 2.0 * c.batch * c.m * c.n * c.k;
}

void logos::printConfiguration(raw_ostream &out, const RunRecord &record) {
  out << " target=" << stringifyTarget(record.target);
  if (record.contractions.size() != 1)
    out << " contractions=" << record.contractions.size();
  Knobs knobs;
  if (!record.contractions.empty()) {
    const Contraction &largest =
        *std::ranges::max_element(record.contractions, {}, countOperations);
    printShape(out, largest);
    knobs = static_cast<const Knobs &>(largest);
  }
  knobs.fidelity = knobs.fidelity.value_or(record.fidelity);
  printKnobs(out, knobs);
  if (record.arch)
    out << " arch=" << *record.arch;
}

void logos::printVerdict(raw_ostream &out, const RunRecord &record,
                         const Verdict &verdict) {
  out << "LOGOS_MM_" << verdict.getName().upper();
  printConfiguration(out, record);
  out << format(" rel_err=%.1e\n", verdict.relativeError);
}

void logos::printTimes(raw_ostream &out, const RunRecord &record) {
  double operations = 0;
  for (const Contraction &contraction : record.contractions)
    operations += countOperations(contraction);
  double seconds = record.modelledSeconds.value_or(record.runSeconds);
  out << format("compile time: %.0f ms\n", record.compileSeconds * 1e3)
      << format("run time: %.4g ms", seconds * 1e3);
  if (operations > 0)
    out << format(", %.1f Gop/s", operations / seconds * 1e-9);
  if (record.modelledSeconds) {
    out << " (modelled, on " << *record.arch << ")\n"
        << format("simulation time: %.4g ms (measured)\n",
                  record.runSeconds * 1e3);
    return;
  }
  out << (getBackend(record.target).info.isSimulated ? " (the simulator's)\n"
                                                     : "\n");
  if (record.verdict)
    out << format("speed-up over the reference: %.1fx (%.4g ms)\n",
                  record.verdict->referenceSeconds / record.runSeconds,
                  record.verdict->referenceSeconds * 1e3);
}
