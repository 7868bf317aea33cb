//===- Program.cpp - A parsed module and its entry ------------------------===//

#include "logos/Driver/Program.h"

#include "Diagnostics.h"
#include "Foreign.h"
#include "logos/Driver/Compiling.h"
#include "logos/Driver/Limits.h"
#include "logos/Driver/Reading.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Pipelines/Registration.h"
#include "logos/Support/Errors.h"
#include "logos/Support/Files.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace logos;

static void destroyContext(MLIRContext *context) {
  if (Compiling compiling; compiling.isAdmitted())
    delete context;
}

static std::shared_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  std::shared_ptr<MLIRContext> context(
      new MLIRContext(registry, MLIRContext::Threading::DISABLED),
      destroyContext);
  context->printOpOnDiagnostic(false);
  // Nearly every program needs these, and the trial of reading it would load
  // them only for itself.
  for (StringRef dialect : {"func", "linalg"})
    context->getOrLoadDialect(dialect);
  return context;
}

static_assert(ArrayType::kDynamic == ShapedType::kDynamic);

llvm::Expected<Program>
Program::parse(std::unique_ptr<llvm::MemoryBuffer> source, StringRef entry) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  if (llvm::Error error = dropByteOrderMark(std::move(source)).moveInto(source))
    return error;
  Program program;
  program.context = createContext();
  if (llvm::Error error = checkReadable(*source, *program.context))
    return adviseOnForeign(std::move(error), *source);
  program.sources = std::make_shared<llvm::SourceMgr>();
  program.sources->AddNewSourceBuffer(std::move(source), SMLoc());
  if (llvm::Error error = program.diagnose([&] {
        program.module =
            parseSourceFile<ModuleOp>(program.sources, program.context.get());
        return program.module ? program.selectEntry(entry) : failure();
      }))
    return error;
  if (program.countDynamicExtents() == 0 &&
      countUnknown(program.signature.results) != 0)
    return program.specialize({});
  return program;
}

llvm::Expected<Program> Program::load(StringRef path, StringRef entry) {
  auto source = readFile(path);
  return source ? parse(std::move(*source), entry) : source.takeError();
}

StringRef Program::getSource() const {
  return sources->getMemoryBuffer(sources->getMainFileID())->getBuffer();
}

LogicalResult Program::selectEntry(StringRef name) {
  PassManager flattening(context.get());
  flattening.addPass(createFlattenModulesPass());
  if (failed(flattening.run(*module)))
    return failure();
  SmallVector<func::FuncOp> candidates;
  SmallVector<StringRef> names;
  for (auto function : module->getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    names.push_back(function.getName());
    if (name.empty() || function.getName() == name)
      candidates.push_back(function);
    function.setPrivate();
  }

  Location nowhere = UnknownLoc::get(context.get());
  if (names.empty())
    return emitError(nowhere, "the program has no public function");
  if (candidates.empty())
    return emitError(nowhere)
           << "the entry '" << name
           << "' is not among the public functions: " << names;
  if (candidates.size() > 1)
    return emitError(nowhere)
           << "choose an entry among the public functions: " << names;

  func::FuncOp function = candidates.front();
  function.setPublic();
  entry = function.getName();
  if (failed(readSignature(function)))
    return failure();
  // What the entry does not use must not stop it compiling.
  PassManager pm(context.get());
  stopWhenInterrupted(pm);
  pm.addPass(createSymbolDCEPass());
  if (failed(pm.run(*module)) || failed(lowerTosa(*module)))
    return failure();
  pm.clear();
  // Extents flow within one function.
  if (countDynamicExtents() + countUnknown(signature.results) != 0)
    buildInliningPipeline(pm);
  return failure(failed(pm.run(*module)) || failed(checkTensorSizes(*module)));
}

func::FuncOp Program::getFunction() const {
  return module.get().lookupSymbol<func::FuncOp>(entry);
}

static ElementType getElementType(Type type) {
  using Kind = ElementType::Kind;
  ElementType element;
  element.name = llvm::formatv("{0}", type);
  element.width = getScalarWidth(type);
  if (auto real = dyn_cast<FloatType>(type)) {
    element.kind = Kind::Float;
    element.semantics = &real.getFloatSemantics();
  } else if (type.isSignedInteger()) {
    element.kind = Kind::Signed;
  } else if (type.isUnsignedInteger()) {
    element.kind = Kind::Unsigned;
  }
  return element;
}

static LogicalResult readTypes(TypeRange types, Location loc,
                               std::vector<ArrayType> &arrays) {
  for (Type type : types) {
    if (failed(abi::getDynamicBufferType(type, loc)))
      return failure();
    ArrayType &array = arrays.emplace_back();
    array.element = getElementType(getElementTypeOrSelf(type));
    array.writable = isa<MemRefType>(type);
    if (auto shaped = dyn_cast<ShapedType>(type))
      array.shape = llvm::to_vector(shaped.getShape());
  }
  return success();
}

LogicalResult Program::readSignature(func::FuncOp function) {
  for (unsigned i = 0; i < function.getNumArguments(); ++i)
    if (function.removeArgAttr(i, kStationaryAttr))
      markedStationary.push_back(i);
  Location loc = function.getLoc();
  if (failed(readTypes(function.getArgumentTypes(), loc, signature.arguments)))
    return failure();
  SmallVector<Type> results(function.getResultTypes());
  for (auto [index, array] : llvm::enumerate(signature.arguments)) {
    if (auto bounds =
            function.getArgAttrOfType<DenseI64ArrayAttr>(index, kBoundsAttr))
      array.bounds.assign(bounds.asArrayRef());
    if (std::optional<unsigned> next = abi::findNextState(function, index)) {
      array.writable = array.isState = true;
      results[*next] = nullptr;
    }
  }
  llvm::erase(results, Type());
  return readTypes(results, loc, signature.results);
}

StringRef Program::getArgumentName(unsigned index) const {
  auto name = getFunction().getArgAttrOfType<StringAttr>(index, kNameAttr);
  return name ? name.getValue() : "";
}

bool Program::hasBounds() const { return abi::hasBounds(getFunction()); }

OwningOpRef<ModuleOp> Program::clone(ArrayRef<unsigned> stationary) const {
  OwningOpRef<ModuleOp> copy = module.get().clone();
  auto function = copy->lookupSymbol<func::FuncOp>(entry);
  for (unsigned index : stationary)
    function.setArgAttr(index, kStationaryAttr, UnitAttr::get(context.get()));
  return copy;
}

llvm::Expected<Program> Program::derive(OwningOpRef<ModuleOp> copy) const {
  return derive(std::move(copy), entry);
}

llvm::Expected<Program> Program::rename(StringRef name) const {
  OwningOpRef<ModuleOp> copy = clone(markedStationary);
  SymbolTable symbols(*copy);
  auto holder = symbols.lookup<SymbolOpInterface>(name);
  if (name != entry &&
      ((holder && (holder.isDeclaration() ||
                   failed(symbols.renameToUnique(holder, {})))) ||
       failed(symbols.rename(symbols.lookup(entry), name))))
    return makeError("the program needs the name '{0}' for itself", name);
  return derive(std::move(copy), name);
}

llvm::Expected<Program> Program::derive(OwningOpRef<ModuleOp> copy,
                                        StringRef name) const {
  Program derived;
  derived.sources = sources;
  derived.context = context;
  derived.module = std::move(copy);
  derived.extents = extents;
  if (llvm::Error error = diagnose([&] { return derived.selectEntry(name); }))
    return error;
  return derived;
}

size_t Program::countDynamicExtents() const {
  return countUnknown(signature.arguments);
}

llvm::Expected<Program> Program::specialize(ArrayRef<int64_t> given) const {
  size_t count = countDynamicExtents();
  OwningOpRef<ModuleOp> copy = clone(markedStationary);
  if (llvm::Error error = diagnose([&]() -> LogicalResult {
        if (given.empty() && count != 0)
          return emitError(getFunction().getLoc())
                 << "the arguments of '" << entry << "' have " << count
                 << " '?'; give the --input arrays, or the --extents";
        PassManager pm(context.get());
        stopWhenInterrupted(pm);
        pm.addPass(
            createSpecializeShapesPass({.extents = llvm::to_vector(given)}));
        return pm.run(*copy);
      })) {
    if (given.empty() || count == 0)
      return error;
    return llvm::createStringError(llvm::formatv(
        "{0}\nnote: with the extents {1:$[, ]} for the '?' in the arguments of "
        "'{2}'",
        llvm::toString(std::move(error)), llvm::iterator_range(given), entry));
  }
  llvm::Expected<Program> specialized = derive(std::move(copy));
  for (size_t i = 0; specialized && i < count; ++i)
    specialized->extents.push_back(given[i % given.size()]);
  return specialized;
}

llvm::Expected<Program>
Program::specializeToArrays(ArrayRef<std::vector<int64_t>> shapes,
                            ArrayRef<bool> unpacked) const {
  if (shapes.size() != signature.arguments.size())
    return makeError("'{0}' takes {1} argument(s), but got {2}", entry,
                     signature.arguments.size(), shapes.size());
  // A row of packed bytes holds an even number of i4, or one fewer.
  SmallVector<int64_t> even, odd;
  for (auto [index, type, shape] :
       llvm::enumerate(signature.arguments, shapes)) {
    if (countUnknown(type) == 0)
      continue;
    bool holdsPairs = type.element.isPacked() &&
                      !(index < unpacked.size() && unpacked[index]);
    if (failed(verifyCompatibleShape(
            holdsPairs ? type.getStorageShape() : type.shape, shape)))
      return diagnose([&]() -> LogicalResult {
        return emitError(getFunction().getArgument(index).getLoc())
               << "argument " << index << " is " << type.str()
               << ", but its array has the shape [" << shape << "]";
      });
    for (auto [axis, extent] : llvm::enumerate(shape)) {
      if (type.shape[axis] != ArrayType::kDynamic)
        continue;
      bool isPacked =
          holdsPairs && axis + 1 == shape.size() && llvm::isUInt<62>(extent);
      even.push_back(isPacked ? 2 * extent : extent);
      odd.push_back(even.back() - (isPacked && extent > 0));
    }
  }
  if (odd == even)
    return specialize(even);
  if (std::optional<Program> found = llvm::expectedToOptional(specialize(even)))
    return std::move(*found);
  return specialize(odd);
}

std::shared_ptr<const void> Program::shareConstants() const {
  // The context may view the source, and so is destroyed first.
  return std::make_shared<std::pair<decltype(sources), decltype(context)>>(
      sources, context);
}

std::string Program::print() const {
  std::string text;
  llvm::raw_string_ostream os(text);
  clone(markedStationary)->print(os);
  return text;
}

llvm::Error Program::diagnose(function_ref<LogicalResult()> action,
                              std::string *remarks) const {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  std::string text;
  llvm::raw_string_ostream os(text);
  QuotingHandler handler(*sources, context.get(), os);
  LogicalResult result = action();
  if (llvm::Error error = compiling.check())
    return error;
  if (failed(result))
    return text.empty() ? makeError("the program could not be compiled")
                        : llvm::createStringError(StringRef(text).rtrim());
  if (remarks)
    *remarks += text;
  return llvm::Error::success();
}
