//===- QuantizeTables.cpp - Gathers that read codes and scales ------------===//

#include "Fuse.h"
#include "Quantize.h"

#include "logos/Dialect/Plan/Transforms/Layers.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// A smaller table, such as one of token types, would only add error.
static constexpr int64_t kLeastTableRows = 256, kLeastTableColumns = 32;

/// Whether the map only extracts whole rows of `table`, by a loop's index.
static bool gathersRows(const Plan &plan, const Plan::Map &map,
                        BlockArgument table) {
  auto type = cast<RankedTensorType>(table.getType());
  if (type.getRank() != 2 || !isa<FloatType>(type.getElementType()) ||
      type.getElementTypeBitWidth() > 32)
    return false;
  return llvm::all_of(table.getUsers(), [&](Operation *user) {
    auto column =
        dyn_cast<BlockArgument>(cast<tensor::ExtractOp>(user).getIndices()[1]);
    if (!column)
      return false;
    const Plan::Operand &index = column.getArgNumber() == 0
                                     ? plan.input
                                     : map.operands[column.getArgNumber() - 1];
    int64_t last = index.offset;
    for (auto [loop, stride] : llvm::zip_equal(plan.loops, index.strides))
      last += (loop.extent - 1) * stride;
    return !index.value && last == type.getDimSize(1) - 1;
  });
}

/// Whether `tensor` holds nothing but elements of the function's changing
/// arguments.
static bool isGiven(Value tensor) {
  tensor = stripReshapes(tensor);
  if (auto argument = dyn_cast<BlockArgument>(tensor))
    return !Plan::Operand{.value = argument}.isStationary();
  Operation *op = tensor.getDefiningOp();
  auto nest = dyn_cast<NestOp>(op);
  if (nest ? !Plan::of(nest).moves() || nest.getInputs().empty()
           : !isa<tensor::TensorDialect>(op->getDialect()) ||
                 op->getNumRegions() != 0 || isa<tensor::FromElementsOp>(op))
    return false;
  return llvm::all_of(op->getOperands(), [](Value operand) {
    return !isa<TensorType>(operand.getType()) || isGiven(operand);
  });
}

/// Whether the rows are chosen by ids that the caller gives. A table of
/// positions or of masks has a row computed for it, and suffers more from
/// rounding.
static bool gathersByIds(const Plan &plan) {
  SmallVector<const Plan::Operand *> operands = plan.getOperands();
  return llvm::count_if(operands,
                        [](const Plan::Operand *operand) {
                          return !operand->value;
                        }) == 1 &&
         llvm::any_of(operands, [](const Plan::Operand *operand) {
           return operand->value && !operand->isTable &&
                  operand->storedType.isInteger() && isGiven(operand->value);
         });
}

/// Whether the argument or the constant behind `table` has `logos.weights =
/// "own"`.
static bool keepsOwnType(Value table) {
  if (auto copy = table.getDefiningOp<NestOp>();
      copy && copy->hasAttr(kNarrowsAttr))
    table = copy.getInputs().front();
  if (Operation *op = table.getDefiningOp())
    return op->hasAttr(kWeightsAttr);
  auto argument = cast<BlockArgument>(table);
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && function.getArgAttr(argument.getArgNumber(), kWeightsAttr);
}

/// A buffer spends a byte on each i4, so a table of them holds pairs.
static Value pairNibbles(ImplicitLocOpBuilder &b, Value codes) {
  auto type = cast<RankedTensorType>(codes.getType());
  Plan::Operand operand = Plan::Operand::of(codes, 2);
  NestBuilder n(b.getLoc());
  Value low = n.apply<arith::AndIOp>(n.read(operand), 15);
  operand.offset = 1;
  Value both =
      n.apply<arith::OrIOp>(low, n.apply<arith::ShLIOp>(n.read(operand), 4));
  SmallVector<int64_t> shape(type.getShape());
  shape.back() /= 2;
  return buildPreparation(b, n.finish(n.narrow(both, b.getI8Type()),
                                      {{.extent = type.getNumElements() / 2}},
                                      1, type.clone(shape, b.getI8Type())));
}

/// Makes `table`, an argument of `map`, the codes, and adds the scales.
static void readCodes(Plan::Map &map, BlockArgument table, const Codes &codes,
                      size_t loops) {
  auto asTable = [&](Value tensor) {
    tensor.getDefiningOp()->setDiscardableAttr(
        kNarrowsAttr, UnitAttr::get(tensor.getContext()));
    Plan::Operand operand =
        Plan::Operand::of(tensor, SmallVector<int64_t>(loops));
    operand.isTable = true;
    return operand;
  };
  map.operands[table.getArgNumber() - 1] = asTable(codes.codes);
  map.operands.push_back(asTable(codes.scales));
  table.setType(codes.codes.getType());
  Value scales = map.body->addArgument(codes.scales.getType(), table.getLoc());
  bool holdsPairs =
      cast<ShapedType>(table.getType()).getDimSize(2) != codes.grouping.pitch;

  for (Operation *user : llvm::to_vector(table.getUsers())) {
    auto extract = cast<tensor::ExtractOp>(user);
    NestBuilder n(extract.getLoc());
    n.setInsertionPoint(extract);
    Value row = extract.getIndices()[0], column = extract.getIndices()[1];
    Value group = n.apply<arith::DivUIOp>(column, double(codes.grouping.size));
    Value place = n.apply<arith::RemUIOp>(column, double(codes.grouping.size));
    Value code = n.widen(tensor::ExtractOp::create(
        n, table,
        ValueRange{row, group,
                   holdsPairs ? n.apply<arith::ShRUIOp>(place, 1) : place}));
    if (holdsPairs) {
      Value isHigh = n.apply<arith::AndIOp>(
          arith::IndexCastOp::create(n, n.getI32Type(), place), 1);
      Value above = n.apply<arith::SubIOp>(n.like(code, 28),
                                           n.apply<arith::MulIOp>(isHigh, 4));
      code = n.apply<arith::ShRSIOp>(n.apply<arith::ShLIOp>(code, above), 28);
    }
    Value scale =
        n.widen(tensor::ExtractOp::create(n, scales, ValueRange{row, group}));
    Value weight = n.apply<arith::MulFOp>(
        arith::SIToFPOp::create(n, n.getF32Type(), code), scale);
    // A table that was only stored narrow gives the weight as it is.
    for (Operation *next : llvm::to_vector(extract->getUsers()))
      if (isa<arith::ExtFOp>(next) && next->getResult(0).getType().isF32()) {
        next->replaceAllUsesWith(ValueRange(weight));
        next->erase();
      }
    if (!extract->use_empty())
      extract.replaceAllUsesWith(n.narrow(weight, extract.getType()));
    extract.erase();
  }
}

static std::optional<Codes> chooseTableCodes(Value table, const Knobs &knobs) {
  Matrix matrix(table);
  if (!quantizesWeights(knobs) || !matrix.operand.changesRarely() ||
      keepsOwnType(table) || matrix.rows < kLeastTableRows ||
      matrix.depth < kLeastTableColumns)
    return std::nullopt;
  ImplicitLocOpBuilder b(table.getLoc(), table.getContext());
  b.setInsertionPointAfterValue(table);
  Grouping grouping(matrix.depth, knobs.group.value_or(kUsualGroup),
                    /*inBlocks=*/false);
  bool isNibble = knobs.weights == WeightFormat::I4;
  Codes codes =
      chooseCodes(b, matrix, grouping, isNibble ? 4 : 8, /*forIntegers=*/false);
  if (isNibble && grouping.pitch % 2 == 0)
    codes.codes = pairNibbles(b, codes.codes);
  return codes;
}

void plan::quantizeTables(ModuleOp module,
                          const DenseMap<Value, std::optional<Codes>> &tied) {
  Knobs knobs = Knobs::of(module);
  DenseMap<Value, std::optional<Codes>> tables = tied;
  SmallVector<NestOp> nests;
  module.walk([&](NestOp nest) { nests.push_back(nest); });
  for (NestOp nest : nests) {
    Plan plan = Plan::of(nest);
    bool hasChanged = false;
    for (Plan::Stage &stage : plan.stages) {
      auto *map = std::get_if<Plan::Map>(&stage);
      for (size_t i : llvm::seq(map ? map->operands.size() : 0)) {
        BlockArgument argument = map->body->getArgument(i + 1);
        Value table = map->operands[i].value;
        if (!map->operands[i].isTable || !gathersRows(plan, *map, argument))
          continue;
        if (!tables.contains(table) && !gathersByIds(plan))
          continue;
        auto [codes, isNew] = tables.try_emplace(table);
        if (isNew)
          codes->second = chooseTableCodes(table, knobs);
        if (codes->second)
          readCodes(*map, argument, *codes->second, plan.loops.size());
        hasChanged |= codes->second.has_value();
      }
    }
    if (hasChanged)
      replaceNest(OpBuilder(nest), nest, plan);
  }
}
