//===- OuterProducts.cpp - A tile in SME's matrix registers ---------------===//
//
// Each bundle of rows and panel of columns has one of the four matrices of
// 32-bit sums. A step adds the outer product of one group of K to each.
//
// The length of a vector is known only at run time. At 512 bits it holds a
// whole bundle or panel, and a shorter one takes the tile in squares. The tile
// is a function of its own, since NEON cannot run in the streaming mode that
// SME needs.
//
//===----------------------------------------------------------------------===//

#include "OuterProducts.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The sums in a vector of the shortest length, which `vscale` multiplies.
static constexpr int64_t kLeastLanes = 4;

namespace {
class OuterTile {
public:
  OuterTile(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
            Value partials, const Offset &at, ArrayRef<Offset> panels)
      : b(b), t(tiling), tile(tile), partials(partials), partialsAt(at),
        panels(panels), group(t.dot().group),
        bundles(tile.height / Tiling::kOuterRows),
        lanes(Offset(b, vector::VectorScaleOp::create(b)) * kLeastLanes) {}

  void emit() {
    saveCallersMatrix();
    call("llvm.aarch64.sme.za.enable", {});
    b.forEach(0, countParts(Tiling::kOuterRows, lanes), [&](Offset down) {
      b.forEach(0, countParts(t.panel, lanes), [&](Offset across) {
        emitSquare(down * lanes, across * lanes);
      });
    });
    call("llvm.aarch64.sme.za.disable", {});
  }

private:
  Value call(StringRef name, ValueRange operands, Type result = {}) {
    if (result)
      return LLVM::CallIntrinsicOp::create(b, result, b.getStringAttr(name),
                                           operands)
          .getResult(0);
    LLVM::CallIntrinsicOp::create(b, b.getStringAttr(name), operands);
    return nullptr;
  }
  Value toInteger(const Offset &number, unsigned bits) {
    if (std::optional<int64_t> known = number.getConstant())
      return arith::ConstantIntOp::create(b, *known, bits);
    return arith::IndexCastOp::create(b, b.getIntegerType(bits),
                                      number.materialize(b));
  }
  static VectorType getVectorType(Type element, int64_t perLane) {
    return VectorType::get(kLeastLanes * perLane, element,
                           /*scalableDims=*/true);
  }
  /// Of `count` lanes, each of `perLane` elements.
  Value makeMask(const Offset &count, int64_t perLane) {
    return call("llvm.get.active.lane.mask",
                {toInteger(0, 64), toInteger(count * perLane, 64)},
                getVectorType(b.getI1Type(), perLane));
  }
  Value load(Value buffer, const Offset &at, Value mask) {
    auto type =
        cast<VectorType>(mask.getType()).clone(getElementTypeOrSelf(buffer));
    return vector::MaskedLoadOp::create(
        b, type, buffer, at.materialize(b), mask,
        arith::ConstantOp::create(b, b.getZeroAttr(type)));
  }

  /// A caller may have left its own matrix in the registers, with a buffer to
  /// save it to. LLVM would do that by a function that older systems' libraries
  /// lack.
  void saveCallersMatrix() {
    Type pointer = b.getType<LLVM::LLVMPointerType>();
    auto toOffset = [&](Value integer) {
      return Offset(b,
                    arith::IndexCastUIOp::create(b, b.getIndexType(), integer));
    };
    auto toPointer = [&](const Offset &address) {
      return LLVM::IntToPtrOp::create(b, pointer, toInteger(address, 64));
    };
    Offset block =
        toOffset(call("llvm.aarch64.sme.get.tpidr2", {}, b.getI64Type()));
    auto save = [&] {
      // The block holds the buffer's address, and then the number of rows to
      // save.
      Offset buffer =
          toOffset(LLVM::LoadOp::create(b, b.getI64Type(), toPointer(block)));
      Offset rows = toOffset(
          LLVM::LoadOp::create(b, b.getI16Type(), toPointer(block + 8)));
      b.forEach(0, rows, [&](Offset row) {
        call("llvm.aarch64.sme.str",
             {toInteger(row, 32), toPointer(buffer + row * (lanes * 4)),
              toInteger(0, 32)});
      });
      call("llvm.aarch64.sme.set.tpidr2", toInteger(0, 64));
      return Values();
    };
    b.ifEqual(block, 0, [] { return Values(); }, save);
  }

  /// Sums the square that starts at row `m` of each bundle and column `n` of
  /// each panel.
  void emitSquare(const Offset &m, const Offset &n) {
    Offset height = min(lanes, Tiling::kOuterRows - m),
           width = min(lanes, t.panel - n);
    Value sumMask = makeMask(width, 1), rowMask = makeMask(height, group),
          columnMask = makeMask(width, group);
    auto forRows =
        [&](function_ref<void(Value matrix, Value row, const Offset &at)>
                visit) {
          b.forEach(0, height, [&](Offset row) {
            for (int64_t i = 0; i < bundles * int64_t(panels.size()); ++i)
              visit(toInteger(i, 32), toInteger(row, 32),
                    partialsAt +
                        (m + row + i % bundles * Tiling::kOuterRows) * t.strip +
                        n + i / bundles * t.panel);
          });
        };

    forRows([&](Value matrix, Value row, const Offset &at) {
      call("llvm.aarch64.sme.write.horiz",
           {matrix, row, sumMask, load(partials, at, sumMask)});
    });
    StringRef product =
        t.multiplier.keptIsUnsigned ? t.dot().unsignedOuter : t.dot().outer;
    b.forEach(0, tile.groups, [&](Offset k) {
      Values rows;
      for (int64_t i = 0; i < bundles; ++i)
        rows.push_back(load(tile.rows,
                            tile.rowsAt +
                                (k + i * (tile.rowStride / group)) *
                                    (Tiling::kOuterRows * group) +
                                m * group,
                            rowMask));
      int64_t matrix = 0;
      for (const Offset &panel : panels) {
        Value columns =
            load(tile.columns.buffer,
                 panel + k * tile.columns.groupStride + n * group, columnMask);
        for (Value own : rows)
          call(product,
               {toInteger(matrix++, 32), rowMask, columnMask, own, columns});
      }
    });
    forRows([&](Value matrix, Value row, const Offset &at) {
      VectorType type = getVectorType(t.multiplier.sumType, 1);
      Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(type));
      vector::MaskedStoreOp::create(b, partials, at.materialize(b), sumMask,
                                    call("llvm.aarch64.sme.read.horiz",
                                         {zeros, sumMask, matrix, row}, type));
    });
  }

  KernelBuilder &b;
  const Tiling &t;
  const Tile &tile;
  Value partials;
  Offset partialsAt;
  ArrayRef<Offset> panels;
  int64_t group, bundles;
  /// The sums in one vector.
  Offset lanes;
};
} // namespace

void cpu::emitOuterTile(KernelBuilder &b, KernelTable &kernels, const Tiling &t,
                        const Tile &tile, Value partials, const Offset &at) {
  KernelCall call{"outer_products", t.multiplier.tier};
  SmallVector<Offset> given{tile.rowsAt, tile.groups, at};
  for (int64_t panel = 0; panel < divideUp(tile.width, t.panel); ++panel)
    given.push_back(tile.columns.beside(panel, 0).at);
  Values numbers = llvm::map_to_vector(
      given, [&](const Offset &number) { return number.materialize(b); });
  for (Value operand : llvm::concat<Value>(
           Values{tile.rows, tile.columns.buffer, partials}, numbers))
    call.operands[operand] = operand;

  kernels.call(b, call, [&](KernelBuilder &body, Value, const Values &) {
    body.getBlock()->getParentOp()->setAttr("arm_locally_streaming",
                                            body.getUnitAttr());
    auto own = llvm::map_to_vector(numbers, [&](Value number) {
      return Offset(body, body.buffers.at(number));
    });
    Tile inner = tile;
    inner.rows = body.buffers.at(tile.rows);
    inner.columns.buffer = body.buffers.at(tile.columns.buffer);
    inner.rowsAt = own[0];
    inner.groups = own[1];
    OuterTile(body, t, inner, body.buffers.at(partials), own[2],
              ArrayRef(own).drop_front(3))
        .emit();
  });
}
