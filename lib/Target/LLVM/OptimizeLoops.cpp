//===- OptimizeLoops.cpp - LLVM's passes on the loops outside kernels -----===//

#include "OptimizeLoops.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

constexpr StringLiteral kSimplifyLoops =
    "early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(indvars),gvn";
constexpr StringLiteral kVectorizeLoops =
    "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg";

namespace {
/// To learn that a value is the same in every turn, LLVM 22's vectoriser walks
/// every path through its operands. Those of a load that could not be hoisted
/// double with each reuse, so it is kept from loops that have too many.
struct SpareTangledLoops : PassInfoMixin<SpareTangledLoops> {
  static PreservedAnalyses run(Function &function,
                               FunctionAnalysisManager &analyses) {
    constexpr uint64_t kMostPaths = 1 << 12;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    // Only of the values that no turn changes.
    DenseMap<Value *, uint64_t> paths;
    for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
      Loop *loop = loops.getLoopFor(block);
      if (!loop || !loop->isInnermost())
        continue;
      for (Instruction &op : *block) {
        uint64_t count = 1;
        auto isUniform = [&](Value *operand) {
          if (loop->isLoopInvariant(operand))
            return true;
          count = SaturatingAdd(count, paths.lookup(operand));
          return paths.contains(operand);
        };
        if (isa<PHINode>(op) || !all_of(op.operand_values(), isUniform))
          continue;
        paths[&op] = count;
        if (count > kMostPaths)
          addStringMetadataToLoop(loop, "llvm.loop.vectorize.enable", 0);
      }
    }
    return PreservedAnalyses::all();
  }
};
} // namespace

/// Scheduling a block takes time that grows as the square of its length. LLVM
/// would join blocks again that a plain branch connects, but not an empty asm.
static void splitLongBlocks(Function &function) {
  constexpr size_t kLongestBlock = 512;
  SmallVector<Instruction *> cuts;
  for (BasicBlock &block : function)
    for (auto [position, op] :
         enumerate(make_range(block.getFirstInsertionPt(), block.end())))
      if ((position + 1) % kLongestBlock == 0)
        cuts.push_back(&op);
  auto *type = FunctionType::get(Type::getVoidTy(function.getContext()), false);
  for (Instruction *cut : reverse(cuts)) {
    BasicBlock *head = cut->getParent(), *rest = head->splitBasicBlock(cut);
    head->getTerminator()->eraseFromParent();
    CallBrInst::Create(type,
                       InlineAsm::get(type, "", "", /*hasSideEffects=*/true),
                       rest, {}, {}, "", head);
  }
}

void logos::optimizeLoopsOutsideKernels(Module &module,
                                        TargetMachine &machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, kSimplifyLoops));
  passes.addPass(SpareTangledLoops());
  cantFail(builder.parsePassPipeline(passes, kVectorizeLoops));
  // A kernel is already blocked and vectorised, and goes to the code generator
  // as it would to llc. A function without loops only calls others, once.
  for (Function &function : module) {
    if (function.isDeclaration() ||
        (function.hasFnAttribute(Attribute::NoInline) &&
         function.getName().starts_with("logos.")))
      continue;
    if (!functions.getResult<LoopAnalysis>(function).empty())
      passes.run(function, functions);
    splitLongBlocks(function);
  }
}
