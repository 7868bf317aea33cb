//===- Reading.cpp - Keeps from MLIR's readers what they do not survive ---===//

#include "logos/Driver/Reading.h"

#include "Child.h"
#include "Diagnostics.h"
#include "Nesting.h"
#include "logos/Driver/Compiling.h"
#include "logos/Driver/Limits.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace logos;

/// Returns the position of the quote that closes the one at `start`.
static size_t findClosingQuote(StringRef text, size_t start) {
  for (size_t end = start; (end = text.find('"', end + 1)) != text.npos;) {
    StringRef inside = text.slice(start, end);
    if ((inside.size() - inside.rtrim('\\').size()) % 2 == 0)
      return end;
  }
  return text.size();
}

static llvm::Error refuseBracket(llvm::MemoryBufferRef source, size_t at) {
  // A diagnostic would quote the line, which may be the whole file.
  StringRef before = source.getBuffer().take_front(at);
  return llvm::createStringError(llvm::formatv(
      "{0}:{1}:{2}: error: brackets are nested more than {3} deep, which is "
      "the limit",
      source.getBufferIdentifier(), before.count('\n') + 1,
      at - before.rfind('\n'), kMostNesting));
}

/// Checks the brackets, and finds the hexadecimal strings of the resources.
static llvm::Error scanText(llvm::MemoryBufferRef source,
                            SmallVectorImpl<StringRef> &blobs) {
  StringRef text = source.getBuffer();
  SmallVector<char> open;
  bool isInMetadata = false;
  for (size_t i = 0; i < text.size(); ++i) {
    StringRef rest = text.drop_front(i);
    switch (char c = rest.front()) {
    case '"': {
      size_t start = std::exchange(i, findClosingQuote(text, i));
      if (isInMetadata && rest.starts_with("\"0x"))
        blobs.push_back(text.slice(start, i));
      break;
    }
    case '/':
      if (rest.starts_with("//"))
        i += std::min(rest.find('\n'), rest.size());
      break;
    case '-':
      i += rest.starts_with("->");
      break;
    case '{':
    case '(':
    case '[':
    case '<':
      isInMetadata |= rest.starts_with("{-#");
      if (!rest.starts_with("<="))
        open.push_back(c);
      if (open.size() > kMostNesting)
        return refuseBracket(source, i);
      break;
    case '>':
      if (!open.empty() && open.back() == '<')
        open.pop_back();
      break;
    case '}':
    case ')':
    case ']':
      // A `<` that is still open was an operator.
      while (!open.empty() && open.pop_back_val() == '<') {
      }
      isInMetadata &= !open.empty();
      break;
    default:
      break;
    }
  }
  return llvm::Error::success();
}

llvm::Error logos::checkBrackets(llvm::MemoryBufferRef text) {
  SmallVector<StringRef> blobs;
  return scanText(text, blobs);
}

/// The text with only the start of each blob, which holds its alignment.
static std::string abridge(StringRef text, ArrayRef<StringRef> blobs) {
  constexpr size_t kKept = StringRef("\"0x04000000").size();
  std::string abridged;
  const char *next = text.begin();
  for (StringRef blob : blobs) {
    abridged.append(next, blob.take_front(kKept).end());
    next = blob.end();
  }
  return abridged.append(next, text.end());
}

/// The reader of bytecode builds types and attributes without verifying them.
/// The parser of text refuses those that are not valid.
static LogicalResult checkPrintable(ModuleOp module) {
  constexpr int64_t kMostPrintedElements = 1 << 16;
  std::string text;
  llvm::raw_string_ostream os(text);
  module->print(os, OpPrintingFlags()
                        .printGenericOpForm()
                        .elideLargeElementsAttrs(kMostPrintedElements)
                        .elideLargeResourceString(0));
  MLIRContext *context = module.getContext();
  {
    ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
    if (parseSourceString<ModuleOp>(text, {context, /*verifyAfterParse=*/false})
            .release())
      return success();
  }
  if (succeeded(checkTensorSizes(module)))
    emitError(UnknownLoc::get(context),
              "the bytecode is damaged: a type or an attribute is not valid");
  return failure();
}

static ChildRun tryReading(llvm::MemoryBufferRef source, MLIRContext &context) {
  auto read = [&](llvm::raw_ostream &os) {
    auto sources = std::make_shared<llvm::SourceMgr>();
    sources->AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(source,
                                         /*RequiresNullTerminator=*/false),
        SMLoc());
    QuotingHandler handler(*sources, &context, os);
    // It is never destroyed, which would recurse as deep as it is nested.
    ModuleOp module = parseSourceFile<ModuleOp>(
                          sources, {&context, /*verifyAfterParse=*/false})
                          .release();
    return module && succeeded(checkStructure(module)) &&
           succeeded(verify(module)) &&
           (!isBytecode(source) || succeeded(checkPrintable(module)));
  };
  // Many times what any valid program of this size takes.
  uint64_t size = source.getBufferSize();
  return runInChild(read, {.cpuSeconds = 5 + unsigned(size >> 18),
                           .bytes = (uint64_t(1) << 30) + 1000 * size});
}

llvm::Error logos::checkReadable(llvm::MemoryBufferRef source,
                                 MLIRContext &context) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  SmallVector<StringRef> blobs;
  if (!isBytecode(source))
    if (llvm::Error error = scanText(source, blobs))
      return error;
  // Weights are most of a model's text, and decoding them cannot crash.
  StringRef name = source.getBufferIdentifier();
  if (!blobs.empty() &&
      tryReading({abridge(source.getBuffer(), blobs), name}, context).outcome ==
          ChildRun::Passed)
    return llvm::Error::success();

  ChildRun run = tryReading(source, context);
  auto blame = [&](StringRef what) {
    return llvm::createStringError(run.output + name +
                                   ": error: the program is malformed, and " +
                                   "MLIR's reader " + what);
  };
  switch (run.outcome) {
  case ChildRun::Passed:
  case ChildRun::NotRun:
  case ChildRun::Interrupted:
    return compiling.check();
  case ChildRun::Failed:
    return run.output.empty()
               ? blame("gave up on it")
               : llvm::createStringError(StringRef(run.output).rtrim());
  case ChildRun::Crashed:
    return blame("does not survive it");
  case ChildRun::TimedOut:
    return blame("does not get to its end");
  }
  llvm_unreachable("every case returns");
}
