//===- Layouts.cpp - Tensors as mappings over a chain's axes --------------===//

#include "Layouts.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

Mapping from_linalg::layoutOf(linalg::LinalgOp op, OpOperand *operand,
                              const Loops &loops) {
  Loops dimensions;
  for (AffineExpr index : op.getMatchingIndexingMap(operand).getResults())
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      dimensions.push_back(loops[loop.getPosition()]);
  return Mapping::join(dimensions);
}

std::optional<Loops> Cuts::inferLoops(linalg::LinalgOp op, OpOperand *operand,
                                      const Mapping &layout) {
  Loops loops(op.getNumLoops());
  SmallVector<Run> runs(pieces.begin(), pieces.end());
  Mapping rest = layout;
  for (auto [index, extent] : llvm::zip_equal(
           llvm::reverse(op.getMatchingIndexingMap(operand).getResults()),
           llvm::reverse(op.getShape(operand)))) {
    if (extent == 1)
      continue;
    Mapping &loop = loops[cast<AffineDimExpr>(index).getPosition()];
    loop = rest % extent;
    rest = rest / extent;
    llvm::append_range(runs, loop.digits());
  }
  std::optional<SmallVector<Run>> refined = refine(runs);
  if (!refined ||
      llvm::any_of(runs, [](const Run &run) { return run.axis.group; }))
    return std::nullopt;
  pieces.assign(*refined);
  return loops;
}

static std::optional<View> stepBack(const View &view, Cuts &cuts) {
  Operation *producer = view.source.getDefiningOp();
  if (Value source = getReshapeSource(producer))
    return View{source, view.layout, view.storedType};

  auto op = dyn_cast<linalg::LinalgOp>(producer);
  std::optional<Computation> move =
      op ? llvm::expectedToOptional(match(op)) : std::nullopt;
  if (!move || move->kind != Computation::Kind::Map)
    return std::nullopt;
  OpOperand *input = getMovedInput(*move);
  auto [element, storedType] = stripExtensions(move->term, view.storedType);
  if (!input || element != op.getMatchingBlockArgument(input))
    return std::nullopt;
  std::optional<Loops> loops = cuts.inferLoops(op, move->init, view.layout);
  if (!loops)
    return std::nullopt;
  return View{input->get(), layoutOf(op, input, *loops), storedType};
}

View from_linalg::traceView(View view, Cuts &cuts,
                            const DenseSet<Operation *> &taken) {
  // Each reader walks back on its own, so a limit keeps the pass linear.
  constexpr int maxViews = 16;
  for (int i = 0; i < maxViews && view.source.getDefiningOp(); ++i) {
    Operation *producer = view.source.getDefiningOp();
    std::optional<View> earlier =
        taken.contains(producer) ? std::nullopt : stepBack(view, cuts);
    if (!earlier)
      break;
    view = std::move(*earlier);
  }
  if (Value scalar = lookThroughFill(view.source); scalar != view.source)
    return {scalar, Mapping(), view.storedType};
  return view;
}
