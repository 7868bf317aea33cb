//===- Agenda.cpp - The launches and transfers of a function --------------===//

#include "HostValues.h"
#include "Layouts.h"
#include "Residents.h"

#include "logos/Analysis/Rows.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Utils.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Supply = Surroundings::Supply;

/// Whether an input's padding would enter the result. A reduction masks it.
static bool needsZeros(const Workload &workload, size_t input) {
  return workload.kind == Workload::Kind::Matmul && input < 2 &&
         workload.inputs[0].type.getLayout().columns % kTileSide != 0;
}

namespace {
/// A nest of a launch.
struct Member {
  const Plan *plan = nullptr;
  /// What stands for its result in the function, if anything.
  Value value;
  /// In a launch by rows, how many of its last loops are the columns.
  size_t wideLoops = 0;
};

/// A launch with the inputs that are on the device, as they would be read.
struct Draft {
  Launch launch;
  double seconds = 0;
  bool gathers = false;
};

class AgendaMaker {
public:
  AgendaMaker(Agenda &agenda, ArrayRef<Plan> all)
      : agenda(agenda), residents(agenda.steps) {
    for (const Plan &plan : all)
      plans[plan.anchor] = &plan;
  }

  LogicalResult run(func::FuncOp function) {
    for (Value argument : function.getArguments())
      if (host::getPhase(argument) != host::Phase::Run)
        residents.early.insert(argument);
    for (Operation &op : function.front())
      if (failed(visit(&op)))
        return failure();
    return success();
  }

private:
  void notePhase(Operation *op) {
    if (isMemoryEffectFree(op) &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return residents.early.contains(operand);
        }))
      residents.early.insert_range(op->getResults());
  }

  LogicalResult visit(Operation *op) {
    if (auto kernel = dyn_cast<plan::KernelOp>(op))
      return visitKernel(kernel);
    notePhase(op);
    if (isa<plan::NestOp>(op) && !op->hasAttr(plan::kOnHostAttr))
      return addNest(*plans.at(op), op->getResult(0));
    if (op->getNumRegions() != 0 && !isa<plan::NestOp>(op))
      return refuseOnHost(op);
    if (!getReshapeSource(op))
      for (Value operand : op->getOperands())
        residents.download(operand);
    return success();
  }

  LogicalResult visitKernel(plan::KernelOp op) {
    std::optional<RowKernel> kernel = RowKernel::match(op);
    if (!kernel || !plan::passesOnlyStatistics(*kernel))
      return op.emitOpError("cannot run on Tensix unless it is split");
    SmallVector<Member> members;
    for (const RowPlan &member : kernel->members) {
      notePhase(member.anchor);
      Value result = op.findResult(member.result.value);
      if (result && residents.early.contains(member.result.value))
        residents.early.insert(result);
      members.push_back({&agenda.cutPlans->emplace_back(member), result,
                         member.columns.loop.has_value()});
    }
    return addRows(members, kernel->shape.rows);
  }

  LogicalResult addNest(const Plan &plan, Value result) {
    Member member{&plan, result};
    if (plan.getReduce()) {
      member.wideLoops =
          llvm::count_if(plan.loops, std::mem_fn(&Plan::Loop::folded));
      return addRows(member, plan.countWritten());
    }
    residents.current = &plan;
    if (plan.moves()) {
      FailureOr<Workload> workload = Workload::get(plan);
      if (succeeded(workload))
        residents.move(*workload, result);
      return workload;
    }
    SmallVector<SmallVector<Arrangement, 1>> choices{{Arrangement()}};
    if (plan.contraction)
      for (bool transposed : {false, true})
        choices.push_back({{.transposed = transposed}});
    else
      forEachPiece(member, [&](const auto &operand, const Piece &piece) {
        if (std::optional<MatrixLoops> loops = alignMap(plan, operand, piece))
          choices.push_back({{.loops = loops}});
      });
    return addFastest(member, choices);
  }

  /// Its rows may be stacked as those of any operand are.
  LogicalResult addRows(ArrayRef<Member> members, int64_t rows) {
    residents.current = members.back().plan;
    llvm::SmallSetVector<int64_t, 2> heights;
    heights.insert(rows);
    forEachPiece(members, [&](const auto &, const Piece &piece) {
      heights.insert(piece.type.getLayout().rows);
    });
    SmallVector<SmallVector<Arrangement, 1>> choices;
    for (int64_t height : heights) {
      SmallVector<Arrangement, 1> arrangements;
      for (const Member &member : members)
        if (auto loops = stackRows(*member.plan, member.wideLoops, height))
          arrangements.push_back({.loops = loops});
      if (arrangements.size() == members.size())
        choices.push_back(arrangements);
    }
    return addFastest(members, choices);
  }

  void forEachPiece(
      ArrayRef<Member> members,
      function_ref<void(const Plan::Operand &, const Piece &)> action) const {
    for (const Member &member : members)
      for (const Plan::Operand *operand : member.plan->getOperands())
        for (const Piece &piece :
             residents.getPieces(operand->value).take_front(2))
          if (piece.path.size() == 1)
            action(*operand, piece);
  }

  FailureOr<Draft> draft(ArrayRef<Member> members,
                         ArrayRef<Arrangement> arrangements) {
    Draft draft;
    for (auto [member, arrangement] : llvm::zip_equal(members, arrangements)) {
      FailureOr<Workload> workload =
          Workload::get(*member.plan, &blockings, arrangement);
      if (failed(workload))
        return failure();
      Launch::Part &part = draft.launch.parts.emplace_back(*workload);
      for (auto [index, wanted] : llvm::enumerate(workload->inputs)) {
        const Member *maker = llvm::find_if(members, [&](const Member &other) {
          return other.plan->result.value == wanted.value;
        });
        Input &input = part.inputs.emplace_back(
            residents.find(wanted, needsZeros(*workload, index))
                .value_or(Input{wanted.type}));
        if (maker != members.end())
          input.statistic = maker - members.begin();
        draft.gathers |= input.fit == mover::kElements;
        if (input.type == wanted.type)
          continue;
        Workload conversion = Workload::rewrite(*member.plan, input.type,
                                                wanted.type.getFormat());
        draft.seconds +=
            Launch{{{conversion, {input}, 0}}}.getModelledSeconds();
        input = {wanted.type};
      }
      if (member.value)
        part.output = 0;
      if (member.plan->contraction && failed(fitToViews(part, arrangement)))
        return failure();
    }
    draft.seconds += draft.launch.getModelledSeconds();
    return draft;
  }

  /// Chooses a product's blocks again, knowing what its inputs cost.
  LogicalResult fitToViews(Launch::Part &part, Arrangement arrangement) {
    bool hasScratch[2] = {};
    for (auto [index, input] : llvm::enumerate(part.inputs)) {
      arrangement.readCycles[std::min<size_t>(index, 2)] += input.cycles;
      hasScratch[index == 1] |= input.fit == mover::kElements;
    }
    arrangement.scratchBytes = llvm::count(hasScratch, true) *
                               mover::kScratchPages * getPageBytes(Format::F32);
    FailureOr<Workload> workload =
        Workload::get(*part.workload.plan, &blockings, arrangement);
    if (succeeded(workload))
      part.workload = *workload;
    return workload;
  }

  /// Each choice has an arrangement for each member. The first is taken, unless
  /// its readers would gather elements and another is faster.
  LogicalResult addFastest(ArrayRef<Member> members,
                           ArrayRef<SmallVector<Arrangement, 1>> choices) {
    FailureOr<Draft> best = draft(members, choices.front());
    if (failed(best))
      return failure();
    for (ArrayRef<Arrangement> arrangements : choices.drop_front()) {
      if (!best->gathers)
        break;
      ScopedDiagnosticHandler quiet(members[0].plan->anchor->getContext(),
                                    [](Diagnostic &) {});
      if (FailureOr<Draft> other = draft(members, arrangements);
          succeeded(other) && other->seconds < best->seconds)
        best = std::move(other);
    }
    add(best->launch, members);
    return success();
  }

  void add(Launch &launch, ArrayRef<Member> members) {
    for (Launch::Part &part : launch.parts) {
      const Workload &workload = part.workload;
      if (workload.kind == Workload::Kind::Matmul)
        describeSurroundings(workload);
      for (auto [index, wanted, input] :
           llvm::enumerate(workload.inputs, part.inputs))
        if (!input.statistic)
          input = residents.supply(wanted, needsZeros(workload, index));
    }
    residents.launch(launch, llvm::map_to_vector(members, [](Member member) {
                       return bool(member.value);
                     }));
    for (auto [member, part] : llvm::zip_equal(members, launch.parts)) {
      const TiledTensor &result = part.workload.result;
      if (member.value)
        residents.write(*member.plan, member.value,
                        Piece{*part.output, result.type, {result.view}});
    }
  }

  void describeSurroundings(const Workload &workload) {
    Surroundings &around = agenda.surroundings[workload.plan->anchor];
    around.arrangement = workload.arrangement;
    for (const TiledTensor &wanted : workload.inputs) {
      std::optional<Input> found = residents.find(wanted, false);
      bool isEarly = residents.early.contains(wanted.value);
      Supply onDevice = isEarly ? Supply::MadeEarly : Supply::Converted;
      Supply fromHost = isEarly ? Supply::Early : Supply::Uploaded;
      around.sources.push_back(
          {found ? onDevice : fromHost,
           (found ? found->type : wanted.type).getFormat()});
    }
  }

  Agenda &agenda;
  Residents residents;
  DenseMap<Operation *, const Plan *> plans;
  BlockingCache blockings;
};
} // namespace

FailureOr<Agenda> Agenda::get(func::FuncOp function, ArrayRef<Plan> plans) {
  Agenda agenda;
  agenda.cutPlans = std::make_shared<std::deque<Plan>>();
  if (failed(requireOneBlock(function)) ||
      failed(AgendaMaker(agenda, plans).run(function)))
    return failure();
  foldConversions(agenda);
  return agenda;
}
