//===- Matmul.cpp - The knobs and the tiles of a contraction --------------===//

#include "Tiler.h"

#include "logos/Target/Tensix/Passes.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// In tiles. A block of this depth leaves room for an 8x8 output block of f32.
constexpr int64_t kDefaultKBlock = 8;
/// Integers stay in one block for as long as one tile's worth fits L1.
constexpr int64_t kLongestIntegerBlock = 256;
/// Beyond it a sum of int8 products can saturate, where it ought to wrap.
constexpr int64_t kLongestIntegerSum = INT32_MAX / (127 * 127);

static Format toFormat(SumFormat format) {
  return format == SumFormat::BF16 ? Format::BF16 : Format::F32;
}

static Format toFormat(WeightFormat format) {
  return format == WeightFormat::Bfp8B   ? Format::Bfp8B
         : format == WeightFormat::Bfp4B ? Format::Bfp4B
         : format == WeightFormat::BF16  ? Format::BF16
                                         : Format::F32;
}

namespace {
class MatmulPlanner {
public:
  MatmulPlanner(Workload &workload, BlockingCache &blockings)
      : workload(workload), blockings(blockings), plan(*workload.plan),
        knobs(workload.knobs), weights(plan.contraction->weights),
        loc(plan.contraction->op->getLoc()) {
    knobs = plan.contraction->knobs.ownedBy(kKnobOwner);
    if (knobs.activations == ActivationFormat::Own)
      knobs.activations.reset();
    if (knobs.weights == WeightFormat::Own)
      knobs.weights.reset();
    for (auto [index, loop] : llvm::enumerate(plan.loops))
      std::array{&batch, &m, &n, &k}[llvm::to_underlying(plan.getRole(index))]
          ->push_back({static_cast<unsigned>(index), loop.extent});
    // Rows are independent, so they may be taken as they lie.
    llvm::sort(m, [&](const LoopPart &x, const LoopPart &y) {
      return std::pair(plan.input.strides[x.loop], y.loop) >
             std::pair(plan.input.strides[y.loop], x.loop);
    });
  }

  LogicalResult run() {
    return failure(failed(addSides()) || failed(addEpilogue()) ||
                   failed(choosePacker()) || failed(chooseBlocks()));
  }

private:
  bool onIntegers() const { return workload.dst == Format::I32; }

  LogicalResult checkIntegers(Format left, Format right) {
    if (left != Format::I8 || right != Format::I8)
      return emitError(loc, "Tensix multiplies integers only as signed i8");
    if (getExtent(k) > kLongestIntegerSum)
      return emitError(loc) << "Tensix's int32 sums saturate rather than wrap, "
                            << "so K may be at most " << kLongestIntegerSum
                            << ", not " << getExtent(k);
    if (knobs.weights)
      return emitError(loc) << "weights=" << stringifyEnum(*knobs.weights)
                            << " is a float format, but the weights are i8";
    if (knobs.activations)
      return emitError(loc)
             << "activations=" << stringifyEnum(*knobs.activations)
             << " is a float format, but the product is of i8";
    // Dst and the partial page are int32, so these have nothing to govern.
    knobs.dst = knobs.partial = std::nullopt;
    knobs.reload.reset();
    workload.dst = Format::I32;
    return success();
  }

  LogicalResult addSides() {
    if (plan.contraction->product != Product::Mul)
      return emitError(loc, "Tensix has no Hamming distance");
    FailureOr<Format> left = getOwnFormat(plan.input, loc);
    FailureOr<Format> right = failed(left) ? left : getOwnFormat(weights, loc);
    if (failed(right))
      return failure();
    if (isInteger(*left)) {
      if (failed(checkIntegers(*left, *right)))
        return failure();
    } else {
      knobs.weights = knobs.weights.value_or(
          *right == Format::BF16 ? WeightFormat::BF16 : WeightFormat::F32);
      knobs.dst = knobs.dst.value_or(SumFormat::F32);
      if (knobs.activations)
        left = knobs.activations == ActivationFormat::BF16 ? Format::BF16
                                                           : Format::Bfp8B;
      right = toFormat(*knobs.weights);
      workload.dst = toFormat(*knobs.dst);
    }
    knobs.fidelity = workload.getFidelity();

    // Block floats share exponents along N, however the weights were stored.
    workload.transposed = (*right == Format::BF16 || *right == Format::F32) &&
                          !k.empty() && !n.empty() &&
                          workload.arrangement.transposed.value_or(
                              weights.strides[k.back().loop] == 1);
    for (FailureOr<TiledTensor> side :
         {tile(plan.input, {batch, m, k}, *left, false, loc),
          tile(weights,
               workload.transposed ? MatrixLoops{batch, n, k}
                                   : MatrixLoops{batch, k, n},
               *right, false, loc)}) {
      if (failed(side))
        return failure();
      workload.inputs.push_back(*side);
    }
    return success();
  }

  LogicalResult addEpilogue() {
    TileGraph graph(workload.dst, workload.unpack);
    const TileGraph::Node *sum = graph.carry();
    if (onIntegers() && !plan.stages.empty())
      sum = graph.toTwosComplement(sum);
    FailureOr<TileProgram> epilogue =
        finish(workload, graph, graph.applyStages(plan.stages, sum, loc),
               {batch, m, n}, /*packerRounds=*/true);
    if (failed(epilogue) ||
        failed(addOperands(workload, *epilogue, {batch, m, n}, 0)))
      return failure();
    workload.epilogue = *epilogue;
    workload.hasSecondPass = !epilogue->operands.empty();
    return success();
  }

  /// Why the sums cannot grow in the output's own pages, or "".
  std::string objectToOutput() const {
    Format output = workload.result.type.getFormat();
    if (!workload.epilogue.steps.empty())
      return "the sum has an epilogue or a non-zero accumulator, which would "
             "see only the last K block";
    if (knobs.partial && toFormat(*knobs.partial) != output)
      return ("partial=" + stringifyEnum(*knobs.partial) +
              " differs from the output's format, " + stringifyEnum(output))
          .str();
    return "";
  }

  /// Whether f32 sums are to stay in Dst, since no page of partials can return
  /// there in halves.
  bool avoidsReloads() const {
    return workload.unpack == Unpack::Halves && workload.dst == Format::F32 &&
           knobs.partial != SumFormat::BF16 && knobs.reload != Reload::Tf32;
  }

  LogicalResult choosePacker() {
    TiledProduct &product = workload.product;
    product.k = countTiles(getExtent(k));
    int64_t longest = onIntegers() ? kLongestIntegerBlock : kDefaultKBlock;
    knobs.kBlock =
        knobs.kBlock.value_or(evenPart(product.k, longest) * kTileSide);
    product.kBlock = std::min(*knobs.kBlock / kTileSide, product.k);

    Format output = workload.result.type.getFormat();
    std::string objection = objectToOutput();
    int64_t blocks = product.countKBlocks();
    // InLocalMemory reloads for its last block, unless a second pass follows.
    bool addsInL1 =
        blocks >
        (workload.hasSecondPass || knobs.packer == Packer::IntoTheOutput ? 1
                                                                         : 2);
    knobs.packer = knobs.packer.value_or(
        objection.empty() && output == Format::F32 ? Packer::IntoTheOutput
        : addsInL1 && (onIntegers() || avoidsReloads())
            ? Packer::No
            : Packer::InLocalMemory);
    bool intoOutput = knobs.packer == Packer::IntoTheOutput;
    if (intoOutput && !objection.empty())
      return emitError(loc)
             << "packer=IntoTheOutput is illegal here: " << objection
             << "; use InLocalMemory";
    if (onIntegers() && knobs.packer != Packer::No && addsInL1)
      return emitError(loc)
             << "packer=" << stringifyEnum(*knobs.packer) << " would add "
             << blocks << " K blocks in L1, which is only specified for "
             << "floats; use packer=No or a longer k_block";

    if (!onIntegers())
      knobs.partial = knobs.partial.value_or(
          intoOutput && output == Format::BF16 ? SumFormat::BF16
                                               : SumFormat::F32);
    workload.partial = onIntegers() ? Format::I32 : toFormat(*knobs.partial);
    bool reloads = !intoOutput && (blocks > 1 || workload.hasSecondPass);
    bool needsHalves = reloads && workload.unpack == Unpack::Halves &&
                       workload.reloadsExactly();
    product.holdsSums =
        needsHalves && (knobs.packer == Packer::No || !addsInL1);
    product.keepsPartials = reloads && !product.holdsSums;
    if (!onIntegers())
      knobs.reload = knobs.reload.value_or(
          needsHalves && !product.holdsSums ? Reload::Tf32 : Reload::Exact);
    return success();
  }

  LogicalResult chooseBlocks() {
    TiledProduct &product = workload.product;
    product.batch = getExtent(batch);
    product.m = countTiles(getExtent(m));
    product.n = countTiles(getExtent(n));
    product.in0Bytes = getPageBytes(workload.inputs[0].type.getFormat());
    product.in1Bytes = getPageBytes(workload.inputs[1].type.getFormat());
    product.partialBytes = getPageBytes(workload.partial);
    product.outputBytes = getPageBytes(workload.result.type.getFormat());
    product.phases = countPasses(*knobs.fidelity);
    product.epilogueSteps = workload.epilogue.countSteps();
    std::tie(product.in0Cycles, product.in1Cycles, product.epilogueCycles) =
        std::tuple_cat(workload.arrangement.readCycles);
    product.scratchBytes = workload.arrangement.scratchBytes;
    for (const TiledTensor &operand : workload.getEpilogueInputs()) {
      product.epilogueBytes += getPageBytes(operand.type.getFormat());
      product.epilogueCycles += workload.countSplitCycles(operand);
      if (workload.countSplitCycles(operand) != 0)
        product.scratchBytes += getPageBytes(Format::F32);
    }
    workload.fullSync |= product.holdsSums;
    // An epilogue on Dst keeps its temporaries beside the subblock.
    product.dstTiles = getDstTiles(workload.dst, workload.fullSync) -
                       (workload.hasSecondPass && !product.holdsSums
                            ? 0
                            : workload.epilogue.slots - 1);

    auto [known, isNew] = blockings.try_emplace(
        {product, workload.chip.gridX, workload.chip.gridY});
    if (isNew)
      known->second = chooseBlocking(product, workload.chip);
    workload.blocking = known->second;
    int64_t bytes = workload.blocking.countL1Bytes(product);
    if (bytes > workload.chip.l1Bytes)
      return emitError(loc)
             << "k_block=" << *knobs.kBlock << " needs " << bytes
             << " bytes of L1 for a single output tile, but "
             << workload.chip.name << " has " << workload.chip.l1Bytes;
    return success();
  }

  Workload &workload;
  BlockingCache &blockings;
  const Plan &plan;
  Knobs &knobs;
  const Plan::Operand &weights;
  Location loc;
  SmallVector<LoopPart> batch, m, n, k;
};
} // namespace

LogicalResult tensix::planMatmul(Workload &workload, BlockingCache *blockings) {
  workload.kind = Workload::Kind::Matmul;
  BlockingCache none;
  return MatmulPlanner(workload, blockings ? *blockings : none).run();
}
