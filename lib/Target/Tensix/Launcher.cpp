//===- Launcher.cpp - The files that run a function through ttnn ----------===//
//
// A launcher is launcher.py, then host_work.py if the host computes anything,
// and then the function as a `Model`. No text of the user's goes into it but
// the names of the function and of its buffers, and quoted assertions.
//
//===----------------------------------------------------------------------===//

#include "HostScript.h"
#include "logos/Target/Tensix/Chip.h"
#include "logos/Target/Tensix/Emitter.h"
#include "logos/Target/Tensix/TileProgram.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using llvm::formatv;

constexpr StringLiteral kLauncherPrelude =
#include "Target/Tensix/launcher.py.inc"
    ;

static StringRef toPython(bool value) { return value ? "True" : "False"; }

static StringRef toPython(sim::Format format) {
  constexpr StringRef kNames[] = {
      "ttnn.float32", "ttnn.bfloat16", "ttnn.bfloat8_b", "ttnn.int8",
      "ttnn.int32",   "ttnn.int32",    "ttnn.bfloat4_b", "ttnn.uint16"};
  return kNames[llvm::to_underlying(format)];
}

static StringRef toPython(sim::HostType type) {
  constexpr StringRef kNames[] = {"np.float32", "BF16", "np.float16", "np.int8",
                                  "np.int32"};
  return kNames[llvm::to_underlying(type)];
}

/// The dtype and the shape.
static std::string describeArray(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return formatv("{0}, {1}", getDtype(getElementTypeOrSelf(type)),
                 toList(tensor ? tensor.getShape() : ArrayRef<int64_t>()));
}

static void printProgram(raw_ostream &os, ProgramOp program, StringRef stem) {
  os << formatv("        Program(\n"
                "            kernels=\"{0}\",\n"
                "            grid=({1}, {2}),\n"
                "            fidelity=ttnn.MathFidelity.{3},\n"
                "            wide_dst={4},\n"
                "            full_sync={5},\n"
                "            buffers=[\n",
                stem, program.getGridX(), program.getGridY(),
                stringifyEnum(program.getFidelity()),
                toPython(program.getDst() != Format::BF16),
                toPython(program.getFullSync()));
  for (CbOp buffer : program.getOps<CbOp>()) {
    CbType type = buffer.getType();
    os << formatv("                Buffer({0}, {1}, {2}, {3}, {4}),  # {5}\n",
                  buffer.getAddress(), toPython(toSim(type.getFormat())),
                  getPageBytes(type.getFormat()), type.getPages(),
                  toPython(buffer.getUnpackToDst()), buffer.getName());
  }

  SmallVector<uint64_t> semaphores;
  for (SemaphoreOp semaphore : program.getOps<SemaphoreOp>())
    semaphores.push_back(semaphore.getInitial());
  bool isPlain = true, approximates = false, packsBfp8 = false;
  bool rounds = program.getDst() == Format::BF16;
  StringRef product;
  program.walk([&](Operation *op) {
    isPlain &= !isa<SfpuOp, ViewOp>(op);
    if (auto pack = dyn_cast<PackOp>(op))
      packsBfp8 |= pack.getCb().getType().getFormat() == Format::Bfp8B;
    if (auto sfpu = dyn_cast<SfpuOp>(op)) {
      approximates |= sim::isApproximated(toSim(sfpu.getFunction()));
      rounds |= sfpu.getFunction() == Sfpu::RoundBf16 ||
                sfpu.getScalar() == APFloat(TileGraph::kF16Splitter);
    }
    if (isa<tensix::ReduceOp>(op))
      approximates = rounds = true;
    if (auto matmul = dyn_cast<MatmulOp>(op))
      product = matmul.getTranspose() ? "bmk,bnk->bmn" : "bmk,bkn->bmn";
  });
  os << formatv("            ],\n"
                "            semaphores={0},\n"
                "            product=\"{1}\",\n"
                "            multiplies={2},\n"
                "            approximates={3},\n"
                "            rounds={4},\n"
                "            packs_precisely={5},\n"
                "        ),\n",
                toList(semaphores), isPlain ? product : "",
                toPython(!product.empty()), toPython(approximates),
                toPython(rounds), toPython(packsBfp8));
}

static std::string toPython(const HostProgram::Lifetime &lifetime) {
  return formatv("Phase.{0}, {1}", host::stringifyPhase(lifetime.phase).upper(),
                 toPython(lifetime.isKept));
}

static std::string toPython(const sim::Strided &view) {
  return formatv("({0}, {1}, {2})", view.offset, toList(view.sizes),
                 toList(view.strides));
}

/// What follows the arrays of a `Compute`.
static FailureOr<std::string> describeWork(Operation *op) {
  FailureOr<std::string> work = writeHostWork(op);
  if (failed(work))
    return failure();
  bool approximates = false,
       rounds = !getElementTypeOrSelf(op->getResult(0)).isF32();
  op->walk([&](Operation *scalar) {
    approximates |= isa<math::MathDialect>(scalar->getDialect());
    rounds |=
        isa<arith::TruncFOp>(scalar) && !scalar->getResult(0).getType().isF32();
  });
  return formatv("{0}, {1}, {2}", toPython(approximates), toPython(rounds),
                 *work)
      .str();
}

static std::string toPython(const HostProgram::Step &step,
                            ArrayRef<std::string> works) {
  auto describeTransfer = [](const HostProgram::Transfer &transfer,
                             bool toDevice) -> std::string {
    const sim::HostView &view = transfer.view;
    return formatv("Transfer({0}, {1}, {2}, {3}, {4}, {5}, {6})",
                   toPython(toDevice), transfer.array, toPython(view.element),
                   view.offset, toList(view.sizes), toList(view.strides),
                   transfer.tensor);
  };
  return std::visit(
      llvm::makeVisitor(
          [&](const HostProgram::Tilize &typed) {
            return describeTransfer(typed, /*toDevice=*/true);
          },
          [&](const HostProgram::Untilize &typed) {
            return describeTransfer(typed, /*toDevice=*/false);
          },
          [](const HostProgram::Launch &typed) -> std::string {
            return formatv(
                "Launch({0}, {1}, {2})", typed.program,
                toList(ArrayRef(typed.tensors).drop_back(typed.outputs)),
                toList(ArrayRef(typed.tensors).take_back(typed.outputs)));
          },
          [](const HostProgram::Copy &typed) -> std::string {
            return formatv("Copy({0}, {1}, {2}, {3}, {4})", typed.from,
                           typed.to, typed.bytes, toPython(typed.source),
                           toPython(typed.target));
          },
          [&](const HostProgram::Compute &typed) -> std::string {
            return formatv("Compute({0}, {1}, {2})", toList(typed.inputs),
                           typed.output, works[typed.work]);
          }),
      step);
}

FailureOr<std::map<std::string, std::string>>
tensix::emitFiles(func::FuncOp function, const LauncherCheck &check) {
  FailureOr<HostProgram> host = HostProgram::get(function);
  if (failed(host))
    return failure();
  std::vector<std::string> works;
  for (Operation *op : listHostWork(function)) {
    FailureOr<std::string> work = describeWork(op);
    if (failed(work))
      return failure();
    works.push_back(*work);
  }
  std::string name = function.getName().str();
  std::map<std::string, std::string> files;
  llvm::raw_string_ostream os(files[name + "_launcher.py"]);
  os << kLauncherPrelude;
  if (!works.empty())
    os << "\n\n" << getHostWorkPrelude();
  os << formatv("\n\nMODEL = Model(\n"
                "    arch=\"{0}\",\n"
                "    configuration=\"{1}\",\n"
                "    tolerance={2:e1},\n"
                "    arguments=[\n",
                getChip(function).name, check.configuration, check.tolerance);
  for (Type type : function.getArgumentTypes())
    os << "        (" << describeArray(type) << "),\n";
  os << "    ],\n    results=[\n";
  for (auto [type, array] :
       llvm::zip_equal(function.getResultTypes(), host->results))
    os << "        (" << describeArray(type) << ", " << array << "),\n";

  os << "    ],\n    arrays=[\n";
  for (auto [index, array] : llvm::enumerate(host->arrays)) {
    std::string file;
    if (array.pattern.find_first_not_of('\0') != std::string::npos)
      files[file = formatv("{0}_constant{1}.bin", name, index)] = array.pattern;
    os << formatv("        HostArray({0}, {1}, \"{2}\"),\n", toPython(array),
                  array.bytes, file);
  }
  os << "    ],\n    tensors=[\n";
  for (const HostProgram::Tensor &tensor : host->tensors) {
    const sim::TensorType &type = tensor.type;
    os << formatv(
        "        Tensor({0}, range({1}, {2}), Tiles({3}, ({4}, {5}, "
        "{6}){7})),\n",
        toPython(tensor), tensor.offset, tensor.offset + type.getBytes(),
        toPython(type.format), type.batch, type.rows, type.columns,
        type.format == sim::Format::I32Twos ? ", twos_complement=True" : "");
  }

  os << "    ],\n    programs=[\n";
  SymbolTable symbols(function->getParentOp());
  for (auto [index, symbol] : llvm::enumerate(host->programs)) {
    auto program = symbols.lookup<ProgramOp>(symbol);
    std::string stem =
        host->programs.size() == 1 ? name : name + "_" + std::to_string(index);
    printProgram(os, program, stem);
    for (KernelOp kernel : program.getOps<KernelOp>()) {
      FailureOr<std::string> source = emitKernel(kernel);
      if (failed(source))
        return failure();
      files[formatv("{0}_{1}.cpp", stem, stringifyEnum(kernel.getKind()))] =
          *source;
    }
  }
  os << "    ],\n    steps=[\n";
  for (host::Phase phase : host::kPhases) {
    os << "        [  # " << host::stringifyPhase(phase) << "\n";
    for (const HostProgram::Step &step : host->at(phase).steps)
      os << "            " << toPython(step, works) << ",\n";
    os << "        ],\n";
  }
  os << "    ],\n)\n\nif __name__ == \"__main__\":\n"
        "    raise SystemExit(main(MODEL))\n";
  return files;
}
