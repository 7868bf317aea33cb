//===- KernelEmitter.cpp - A kernel as calls of TT-Metalium ---------------===//

#include "CallEmitter.h"
#include "SfpuCalls.h"
#include "logos/Target/Tensix/Emitter.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Dialect/EmitC/Transforms/Passes.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/Cpp/CppEmitter.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using llvm::formatv;

constexpr StringLiteral kMoverText =
#include "Target/Tensix/Mover.h.inc"
    ;

/// The C++ type of a page's elements.
static StringRef getWordType(Format format) {
  return format == Format::BF16 ? "uint16_t" : "uint32_t";
}

/// A table, and a function that reads a page through it.
static std::string printView(ViewOp view, StringRef name) {
  std::string fetches, room = "0";
  for (auto [index, piece] : llvm::enumerate(view.getPieces()))
    fetches += formatv("        if (piece == {0})\n"
                       "          noc_async_read_page(page, tensor{1}, "
                       "reinterpret_cast<uintptr_t>(into));\n",
                       index, cast<BlockArgument>(piece).getArgNumber());
  if (Value scratch = view.getScratch())
    room = formatv("get_write_ptr(cb_{0})",
                   scratch.getDefiningOp<CbOp>().getName());
  std::vector<mover::Index> words = view.makeTable().words;
  return formatv(
      "static const uint32_t {0}_table[] = {{{1:$[, ]}};\n"
      "  const auto {0} = [&](uint32_t tile, uint32_t address) {{\n"
      "    using Page = volatile {2} *;\n"
      "    mover::Tile({0}_table, tile).read(\n"
      "      reinterpret_cast<Page>(address), reinterpret_cast<Page>({3}),\n"
      "      [&](uint32_t piece, uint32_t page, Page into) {{\n{4}      },\n"
      "      [] {{ noc_async_read_barrier(); });\n"
      "  };",
      name, llvm::iterator_range(words),
      getWordType(view.getType().getFormat()), room, fetches);
}

namespace {
class KernelEmitter final : CallEmitter {
public:
  KernelEmitter(KernelOp kernel, ModuleOp unit)
      : CallEmitter(unit), kernel(kernel),
        program(kernel->getParentOfType<ProgramOp>()), unit(unit) {}

  void run() {
    auto function =
        emitc::FuncOp::create(b, "kernel_main", b.getFunctionType({}, {}));
    b.setInsertionPointToStart(function.addEntryBlock());
    declareNames();
    emitOps(kernel.getRegion());
    // Increments, like writes, must land before the next kernel starts.
    if (holds<SemaphoreIncOp>())
      call("noc_async_atomic_barrier");
    emitc::ReturnOp::create(b, Value());

    b.setInsertionPoint(function);
    emitc::IncludeOp::create(b, "cstdint", /*is_standard_include=*/true);
    // Without it, erf is a shorter polynomial that errs by 2e-4.
    if (program.getDst() == Format::F32 &&
        headers.contains(getSfpuCall(Sfpu::Erf).header))
      emitc::VerbatimOp::create(b, "#define INP_FLOAT32 1");
    if (!computes())
      emitc::IncludeOp::create(b, "api/dataflow/dataflow_api.h");
    if (usesMover)
      emitc::VerbatimOp::create(
          b, (kMoverText + "\nnamespace mover = logos::tensix::mover;").str());
    for (StringRef header : headers)
      emitc::IncludeOp::create(b, ("api/compute/" + header + ".h").str());
    unit.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (op->getNumResults() == 1 && op->use_empty())
        op->erase();
    });
  }

private:
  bool computes() { return kernel.getKind() == KernelKind::Compute; }

  template <typename Op>
  bool holds() {
    return kernel.walk([](Op) { return WalkResult::interrupt(); })
        .wasInterrupted();
  }

  bool uses(Value value) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return isa<ViewOp>(user) ? uses(user->getResult(0))
                               : kernel->isAncestor(user);
    });
  }

  void declareViews() {
    for (auto [index, view] : llvm::enumerate(program.getOps<ViewOp>())) {
      if (!uses(view))
        continue;
      std::string &name = viewNames[view] = formatv("view{0}", index);
      emitc::VerbatimOp::create(b, printView(view, name));
      usesMover = true;
    }
  }

  /// Declares `name`, if the kernel uses `value`.
  void declare(Value value, StringRef type, const std::string &name,
               const std::string &initializer) {
    if (!uses(value))
      return;
    emitc::VerbatimOp::create(
        b, formatv("{0} {1} = {2};", type, name, initializer).str());
    values[value] = literal(name);
  }

  void declareNames() {
    for (auto [index, buffer] : llvm::enumerate(program.getOps<CbOp>()))
      declare(buffer, "constexpr uint32_t", "cb_" + buffer.getName().str(),
              std::to_string(index));
    if (computes()) {
      headers = {"common", "compute_kernel_hw_startup"};
      if (holds<SfpuOp>())
        emitc::VerbatimOp::create(
            b,
            formatv(
                "[[maybe_unused]] constexpr auto dst_format = DataFormat::{0};",
                program.getDst() == Format::BF16  ? "Float16_b"
                : program.getDst() == Format::I32 ? "Int32"
                                                  : "Float32")
                .str());
      return;
    }
    for (auto [index, semaphore] :
         llvm::enumerate(program.getOps<SemaphoreOp>()))
      declare(semaphore, "const uint32_t", "sem_" + semaphore.getName().str(),
              formatv("get_semaphore({0})", index));
    std::string offset = "0";
    for (auto [index, tensor] :
         llvm::enumerate(program.getBody()->getArguments())) {
      emitc::VerbatimOp::create(b,
                                formatv("[[maybe_unused]] constexpr auto "
                                        "args{0} = TensorAccessorArgs<{1}>();",
                                        index, offset)
                                    .str());
      offset = formatv("args{0}.next_compile_time_args_offset()", index);
      declare(
          tensor, "const auto", formatv("tensor{0}", index),
          formatv(
              "TensorAccessor(args{0}, get_common_arg_val<uint32_t>({0}), {1})",
              index,
              getPageBytes(cast<TilesType>(tensor.getType()).getFormat())));
    }
    declareViews();
  }

  void emitCall(Operation *any) override {
    TypeSwitch<Operation *>(any)
        .Case<ReserveBackOp, PushBackOp, WaitFrontOp, PopFrontOp>([&](auto op) {
          call("cb_" + any->getName().stripDialect(), op.getCb(),
               op.getPages());
        })
        .Case([&](CoreOp op) {
          for (auto [index, result] : llvm::enumerate(op.getResults()))
            values[result] = evaluate(word, "get_arg_val<uint32_t>", index);
        })
        .Default(
            [&](Operation *op) { computes() ? emitCompute(op) : emitNoc(op); });
  }

  //===--------------------------------------------------------------------===//
  // Data movement
  //===--------------------------------------------------------------------===//

  template <typename Op>
  Value getAddress(StringRef pointer, Op op) {
    Value start = evaluate(word, pointer, op.getCb());
    if (matchPattern(op.getIndex(), m_Zero()))
      return start;
    int64_t bytes = getPageBytes(op.getCb().getType().getFormat());
    return compute<emitc::AddOp>(start,
                                 compute<emitc::MulOp>(op.getIndex(), bytes));
  }

  /// The NoC's coordinate for a column of the grid, or else for a row.
  Value getNocCoordinate(bool isRow, Value index, uint64_t offset = 0) {
    uint64_t first =
        program.getBody()->getNumArguments() + (isRow ? program.getGridX() : 0);
    return evaluate(word, "get_common_arg_val<uint32_t>",
                    compute<emitc::AddOp>(first + offset, index));
  }

  Type getNocAddressType() { return b.getIntegerType(64, /*isSigned=*/false); }

  template <typename Op>
  Value getMulticastAddress(Op op, Value address) {
    Value x = evaluate(word, "get_arg_val<uint32_t>", 0);
    Value y = evaluate(word, "get_arg_val<uint32_t>", 1);
    std::array near{getNocCoordinate(false, x), getNocCoordinate(true, y)};
    std::array far{getNocCoordinate(false, x, op.getWidth() - 1),
                   getNocCoordinate(true, y, op.getHeight() - 1)};
    // The writer's NoC runs the other way.
    if (kernel.getKind() == KernelKind::Writer)
      std::swap(near, far);
    return evaluate(getNocAddressType(), "get_noc_multicast_addr", near[0],
                    near[1], far[0], far[1], address);
  }

  void emitMove(MoveOp op) {
    Format to = op.getTo().getType().getFormat();
    auto point = [&](StringRef pointer, Value buffer) {
      return literal(formatv("reinterpret_cast<volatile {0} *>({1}(cb_{2}))",
                             getWordType(to), pointer,
                             buffer.getDefiningOp<CbOp>().getName()));
    };
    Value source = point("get_read_ptr", op.getFrom());
    Value target = point("get_write_ptr", op.getTo());
    if (op.getSpread())
      call("mover::spread", source, to == Format::U16 ? source : target);
    if (to == Format::U16)
      call("mover::split", source, target);
    usesMover = true;
  }

  void emitNoc(Operation *any) {
    auto local = [&](StringRef callee) {
      return [=, this](auto op) {
        StringRef name =
            op.getSemaphore().template getDefiningOp<SemaphoreOp>().getName();
        call(callee,
             literal("reinterpret_cast<volatile tt_l1_ptr uint32_t *>(sem_" +
                     name + ")"),
             op.getValue());
      };
    };
    TypeSwitch<Operation *>(any)
        .Case([&](ReadOp op) {
          Value address = getAddress("get_write_ptr", op);
          if (auto view = viewNames.find(op.getTensor());
              view != viewNames.end())
            call(view->second, op.getPage(), address);
          else
            call("noc_async_read_page", op.getPage(), op.getTensor(), address);
        })
        .Case([&](MoveOp op) { emitMove(op); })
        .Case([&](WriteOp op) {
          call("noc_async_write_page", op.getPage(), op.getTensor(),
               getAddress("get_read_ptr", op));
        })
        .Case([&](MulticastOp op) {
          Value source = evaluate(word, "get_write_ptr", op.getCb());
          call("noc_async_write_multicast", source,
               getMulticastAddress(op, source),
               op.getPages() * getPageBytes(op.getCb().getType().getFormat()),
               op.getWidth() * op.getHeight() - 1);
        })
        .Case<ReadBarrierOp, WritesFlushedOp, WriteBarrierOp>(
            [&](auto) { call("noc_async_" + any->getName().stripDialect()); })
        .Case<SemaphoreSetOp>(local("noc_semaphore_set"))
        .Case<SemaphoreWaitOp>(local("noc_semaphore_wait"))
        .Case([&](SemaphoreIncOp op) {
          Value x = getNocCoordinate(false, op.getX());
          Value y = getNocCoordinate(true, op.getY());
          call("noc_semaphore_inc",
               evaluate(getNocAddressType(), "get_noc_addr", x, y,
                        op.getSemaphore()),
               1);
        })
        .Case([&](SemaphoreMulticastOp op) {
          call("noc_semaphore_set_multicast", op.getSemaphore(),
               getMulticastAddress(op, op.getSemaphore()),
               op.getWidth() * op.getHeight() - 1);
        });
  }

  //===--------------------------------------------------------------------===//
  // Compute
  //===--------------------------------------------------------------------===//

  void emitSfpu(SfpuOp op) {
    const SfpuCall &sfpu = getSfpuCall(op.getFunction());
    headers.insert(sfpu.header);
    call((sfpu.init.empty() ? sfpu.name + "_init" : sfpu.init) +
         sfpu.arguments);
    SmallVector<Value> arguments;
    for (int32_t slot : op.getSlots())
      arguments.push_back(lift(slot));
    if (std::optional<APFloat> scalar = op.getScalar())
      arguments.push_back(literal(
          formatv("{0:X8} /* {1} */", scalar->bitcastToAPInt().getZExtValue(),
                  op.getScalarAttr().getValue())));
    if (std::optional<uint32_t> integer = op.getInteger())
      arguments.push_back(literal(formatv("{0:X8} /* {1} */", *integer,
                                          static_cast<int32_t>(*integer))));
    emitc::CallOpaqueOp::create(b, TypeRange(),
                                (sfpu.name + sfpu.arguments).str(), arguments);
  }

  void emitCompute(Operation *any) {
    auto from = [&](StringRef header, const Twine &callee, auto... arguments) {
      headers.insert(header);
      call(callee, arguments...);
    };
    auto rows = [](Pool pool) {
      return pool == Pool::Sum ? "<PoolType::SUM, ReduceDim::REDUCE_ROW>"
                               : "<PoolType::MAX, ReduceDim::REDUCE_ROW>";
    };
    TypeSwitch<Operation *>(any)
        .Case([&](StartupOp op) {
          if (holds<MatmulOp>())
            call("compute_kernel_hw_startup<SrcOrder::Reverse>", op.getSrcB(),
                 op.getSrcA(), op.getPack());
          else
            call("compute_kernel_hw_startup", op.getSrcA(), op.getSrcB(),
                 op.getPack());
        })
        .Case([&](UnpackFormatOp op) {
          from("reconfig_data_format", "reconfig_data_format", op.getSrcA(),
               op.getSrcB());
        })
        .Case([&](PackFormatOp op) {
          from("reconfig_data_format", "pack_reconfig_data_format", op.getCb());
        })
        .Case([&](L1AccOp op) {
          from("pack", "pack_reconfig_l1_acc", op.getOn());
        })
        .Case<AcquireOp, tensix::CommitOp, WaitOp, ReleaseOp>(
            [&](auto) { call("tile_regs_" + any->getName().stripDialect()); })
        .Case([&](PackOp op) {
          from("pack", "pack_tile", op.getSlot(), op.getCb());
        })
        .Case([&](MatmulInitOp op) {
          from("matmul", "matmul_block_init", op.getIn0(), op.getIn1(),
               op.getTranspose(), op.getColumns(), op.getRows(),
               op.getStride());
        })
        .Case([&](MatmulOp op) {
          from("matmul", "matmul_block", op.getIn0(), op.getIn1(), op.getI0(),
               op.getI1(), op.getSlot(), op.getTranspose(), op.getColumns(),
               op.getRows(), op.getStride());
        })
        .Case([&](CopyInitOp op) {
          from("tile_move_copy", "copy_init", op.getCb());
        })
        .Case([&](CopyOp op) {
          from("tile_move_copy", "copy_tile", op.getCb(), op.getIndex(),
               op.getSlot());
        })
        .Case([&](ReduceInitOp op) {
          from("reduce", Twine("reduce_init") + rows(op.getPool()), op.getCb(),
               op.getScaler(), op.getOutput());
        })
        .Case([&](ReduceOp op) {
          from("reduce", Twine("reduce_tile") + rows(op.getPool()), op.getCb(),
               op.getScaler(), 0, 0, op.getSlot());
        })
        .Case([&](ReduceUninitOp op) {
          from("reduce", "reduce_uninit", op.getCb());
        })
        .Case([&](SfpuOp op) { emitSfpu(op); });
  }

  KernelOp kernel;
  ProgramOp program;
  ModuleOp unit;
  std::set<StringRef> headers;
  DenseMap<Value, std::string> viewNames;
  bool usesMover = false;
};
} // namespace

FailureOr<std::string> tensix::emitKernel(KernelOp kernel) {
  kernel.getContext()->loadDialect<emitc::EmitCDialect>();
  OwningOpRef<ModuleOp> unit = ModuleOp::create(kernel.getLoc());
  KernelEmitter(kernel, *unit).run();

  auto program = kernel->getParentOfType<ProgramOp>();
  std::string text = formatv(
      "// Generated by Logos: a {0} kernel for {1}x{2} cores, at {3}.\n",
      stringifyEnum(kernel.getKind()), program.getGridX(), program.getGridY(),
      stringifyEnum(program.getFidelity()));
  llvm::raw_string_ostream os(text);
  PassManager pm(kernel.getContext());
  pm.addPass(emitc::createFormExpressionsPass());
  if (failed(pm.run(*unit)) || failed(emitc::translateToCpp(*unit, os)))
    return failure();
  return text;
}
