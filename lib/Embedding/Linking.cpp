//===- Linking.cpp - A compiled kernel in the host's module ---------------===//

#include "Linking.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace logos;

/// Begins the names of what a module's kernels share.
constexpr StringLiteral kScratchPrefix = "logos_scratch.";

/// The C library returns a large block to the system when it is freed, and the
/// next call would then spend up to a third of its time on page faults. So the
/// kernels of a module share two static blocks of 16 MiB, one for an adapter
/// and one for its kernel. They use the heap only when those are taken or too
/// small.
constexpr StringLiteral kScratch = R"mlir(
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.mlir.global internal @logos_scratch.blocks() {alignment = 64} : !llvm.array<33554432 x i8> {
  %zeros = llvm.mlir.zero : !llvm.array<33554432 x i8>
  llvm.return %zeros : !llvm.array<33554432 x i8>
}
llvm.mlir.global internal @logos_scratch.taken(dense<0> : tensor<2xi32>) : !llvm.array<2 x i32>

llvm.func @logos_scratch.malloc(%size: i64) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %block = llvm.mlir.constant(16777216 : i64) : i64
  %fits = llvm.icmp "ule" %size, %block : i64
  llvm.cond_br %fits, ^try(%zero : i64), ^heap
^try(%i: i64):
  %flags = llvm.mlir.addressof @logos_scratch.taken : !llvm.ptr
  %flag = llvm.getelementptr %flags[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %taken = llvm.mlir.constant(1 : i32) : i32
  %old = llvm.atomicrmw xchg %flag, %taken acquire : !llvm.ptr, i32
  %busy = llvm.icmp "eq" %old, %taken : i32
  llvm.cond_br %busy, ^next, ^found
^next:
  %first = llvm.icmp "eq" %i, %zero : i64
  llvm.cond_br %first, ^try(%one : i64), ^heap
^found:
  %blocks = llvm.mlir.addressof @logos_scratch.blocks : !llvm.ptr
  %offset = llvm.mul %i, %block : i64
  %own = llvm.getelementptr %blocks[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return %own : !llvm.ptr
^heap:
  %memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %memory : !llvm.ptr
}

llvm.func @logos_scratch.free(%memory: !llvm.ptr) {
  %two = llvm.mlir.constant(2 : i64) : i64
  %block = llvm.mlir.constant(16777216 : i64) : i64
  %blocks = llvm.mlir.addressof @logos_scratch.blocks : !llvm.ptr
  %start = llvm.ptrtoint %blocks : !llvm.ptr to i64
  %address = llvm.ptrtoint %memory : !llvm.ptr to i64
  %offset = llvm.sub %address, %start : i64
  %i = llvm.udiv %offset, %block : i64
  %own = llvm.icmp "ult" %i, %two : i64
  llvm.cond_br %own, ^release, ^heap
^release:
  %flags = llvm.mlir.addressof @logos_scratch.taken : !llvm.ptr
  %flag = llvm.getelementptr %flags[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %untaken = llvm.mlir.constant(0 : i32) : i32
  llvm.store %untaken, %flag atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return
^heap:
  llvm.call @free(%memory) : (!llvm.ptr) -> ()
  llvm.return
}
)mlir";

static void useScratch(ModuleOp kernel) {
  kernel.walk([](LLVM::CallOp call) {
    if (call.getCallee() == "malloc" || call.getCallee() == "free")
      call.setCallee((kScratchPrefix + *call.getCallee()).str());
  });
  OwningOpRef<ModuleOp> scratch =
      parseSourceString<ModuleOp>(kScratch, kernel.getContext(), "scratch");
  kernel.getBody()->getOperations().splice(kernel.getBody()->end(),
                                           scratch->getBody()->getOperations());
}

static LogicalResult checkArchitecture(ModuleOp host, ModuleOp kernel) {
  StringRef name = LLVM::LLVMDialect::getTargetTripleAttrName();
  auto theirs = host->getAttrOfType<StringAttr>(name),
       named = kernel->getAttrOfType<StringAttr>(name);
  llvm::Triple own(named ? named.str() : llvm::sys::getProcessTriple());
  bool isPortable = llvm::none_of(
      kernel.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
        return function.getTargetFeatures().has_value();
      });
  if (!theirs || isPortable ||
      llvm::Triple(theirs.str()).getArch() == own.getArch())
    return success();
  return emitError(kernel.getLoc())
         << "the module is for " << theirs << ", but this kernel's tier is for "
         << own.getArchName() << "; name a tier of the module's architecture";
}

/// A name that no symbol of `host` begins with.
static std::string chooseName(ModuleOp host) {
  constexpr StringLiteral kStem = "logos_kernel_";
  uint64_t first = 0;
  for (auto symbol : host.getOps<SymbolOpInterface>()) {
    StringRef rest = symbol.getName();
    if (uint32_t number = 0;
        rest.consume_front(kStem) && !rest.consumeInteger(10, number))
      first = std::max<uint64_t>(first, number + 1ULL);
  }
  return (kStem + Twine(first)).str();
}

FailureOr<std::string> embedding::link(ModuleOp host, ModuleOp kernel) {
  if (failed(checkArchitecture(host, kernel)))
    return failure();
  useScratch(kernel);
  std::string prefix = chooseName(host);
  DenseMap<StringAttr, FlatSymbolRefAttr> names;
  for (auto symbol :
       llvm::make_early_inc_range(kernel.getOps<SymbolOpInterface>())) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(*symbol);
    std::string name = symbol.getName().str();
    // The host may declare `malloc` in any dialect, now or later. LLVM drops
    // this mark from a name.
    if (function && function.isExternal())
      name.insert(0, "\01");
    else if (!name.starts_with(kScratchPrefix))
      name.insert(0, prefix + ".");
    auto reference = FlatSymbolRefAttr::get(host.getContext(), name);
    if (!names.try_emplace(symbol.getNameAttr(), reference).second ||
        (!name.starts_with(prefix) && host.lookupSymbol(name))) {
      symbol.erase();
      continue;
    }
    symbol.setName(reference.getAttr());
    symbol.setPrivate();
    if (function && !function.isExternal())
      function.setLinkage(LLVM::Linkage::Internal);
  }
  AttrTypeReplacer renamer;
  renamer.addReplacement([&](FlatSymbolRefAttr old) -> Attribute {
    return names.lookup_or(old.getAttr(), old);
  });
  for (Operation &op : *kernel.getBody())
    renamer.recursivelyReplaceElementsIn(&op);
  host.getBody()->getOperations().splice(host.getBody()->end(),
                                         kernel.getBody()->getOperations());
  return prefix;
}
