//===- AgendaReport.cpp - An agenda's time, and what --explain says -------===//

#include "SplitOffHost.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/Tensix/Agenda.h"
#include "logos/Target/Tensix/CycleModel.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Step = Agenda::Step;

double Surroundings::getModelledSeconds(const Workload &workload) const {
  double seconds = workload.getProductSeconds();
  for (auto [input, source] : llvm::zip_equal(workload.inputs, sources)) {
    Format format = input.type.getFormat();
    if (source.supply == Supply::Uploaded)
      seconds += CycleModel().countCopySeconds(
          input.type.getLayout().getBytes(), workload.chip);
    else if (format != source.stored &&
             (source.supply == Supply::Converted ||
              (source.supply == Supply::RoundedByMaker &&
               format != Format::BF16)))
      seconds += Launch::of(Workload::rewrite(
                                *workload.plan,
                                input.type.withFormat(source.stored), format))
                     .getModelledSeconds();
  }
  return seconds;
}

/// The tensors that cross between the host and the device.
static SmallVector<TilesType> listCopied(const Step &step) {
  if (const auto *upload = std::get_if<Agenda::Upload>(&step.action))
    return {upload->view.type};
  if (const auto *download = std::get_if<Agenda::Download>(&step.action))
    return llvm::map_to_vector(download->pieces, std::mem_fn(&Piece::type));
  return {};
}

double Step::getModelledSeconds() const {
  if (const auto *launch = std::get_if<Launch>(&action))
    return launch->getModelledSeconds();
  double seconds = 0;
  for (TilesType type : listCopied(*this))
    seconds += CycleModel().countCopySeconds(type.getLayout().getBytes(),
                                             getChip(anchor));
  return seconds;
}

double Agenda::getModelledSeconds() const {
  double seconds = 0;
  for (const Step &step : steps)
    seconds += step.isEarly ? 0 : step.getModelledSeconds();
  return seconds;
}

Tolerance Agenda::getTolerance() const {
  Tolerance tolerance;
  for (const Step &step : steps)
    if (const auto *launch = std::get_if<Launch>(&step.action))
      for (const Launch::Part &part : launch->parts)
        tolerance.include(part.workload.getTolerance());
  return tolerance;
}

static StringRef explainHost(const Plan &plan) {
  if (llvm::any_of(plan.getOperands(), std::mem_fn(&Plan::Operand::isTable)))
    return "it gathers";
  if (llvm::any_of(plan.getMapOps(), llvm::IsaPred<cf::AssertOp>))
    return "it asserts";
  if (plan.moves())
    return "it copies what is there";
  return llvm::any_of(plan.getOperands(), isForeign) || isForeign(&plan.result)
             ? "it works on integers or masks"
             : "it carries on from integers, or needs them";
}

static void printStep(raw_ostream &os, const Step &step) {
  if (const auto *launch = std::get_if<Launch>(&step.action)) {
    const Workload &first = launch->parts.front().workload;
    if (first.kind != Workload::Kind::Move && !first.converts)
      return launch->print(os);
    os << (first.converts ? "  convert  to " : "  copy     to ")
       << first.result.type
       << llvm::format(", %.1f us (modelled)\n",
                       step.getModelledSeconds() * 1e6);
  }
  bool isUpload = std::holds_alternative<Agenda::Upload>(step.action);
  for (TilesType type : listCopied(step))
    os << (isUpload ? "  upload   " : "  download ") << type << ", "
       << type.getLayout().getBytes() << " bytes, "
       << (step.isEarly ? "once" : "on each run") << "\n";
}

void Agenda::print(raw_ostream &os, ArrayRef<Plan> plans) const {
  DenseMap<Operation *, SmallVector<const Step *>> ofNests;
  size_t launches = 0, copies = 0;
  double copySeconds = 0;
  for (const Step &step : steps) {
    ofNests[step.anchor].push_back(&step);
    bool isLaunch = std::holds_alternative<Launch>(step.action);
    if (step.isEarly)
      continue;
    launches += isLaunch;
    copies += listCopied(step).size();
    copySeconds += isLaunch ? 0 : step.getModelledSeconds();
  }
  for (auto [number, plan] : llvm::enumerate(plans)) {
    plan.printHeading(os, number);
    plan.print(os);
    if (plan.anchor->hasAttr(plan::kOnHostAttr))
      os << "  place    on the host, as " << explainHost(plan) << "\n";
    else if (plan.moves())
      os << "  place    in the programs that read it\n";
    for (const Step *step : ofNests.lookup(plan.anchor))
      printStep(os, *step);
  }
  if (!plans.empty())
    os << llvm::format("a run takes %.1f us (modelled): %zu launch(es), and "
                       "%zu transfer(s) of %.1f us\n",
                       getModelledSeconds() * 1e6, launches, copies,
                       copySeconds * 1e6);
}
