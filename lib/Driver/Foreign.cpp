//===- Foreign.cpp - Programs that are not in Logos's own dialects --------===//

#include "Foreign.h"

#include "logos/Support/Errors.h"

#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace logos;

constexpr StringLiteral kFromOnnx =
    "in Python, run the model with logos.from_onnx, or write it as a program "
    "for the tools with logos.export_onnx";
constexpr StringLiteral kFromTorch =
    "in Python, run the module with logos.from_torch, or write it as a program "
    "for the tools with logos.export_torch";
constexpr StringLiteral kFromJax =
    "in Python, run a JAX function with logos.from_jax, or write it as a "
    "program for the tools with logos.export_jax; other StableHLO needs "
    "stablehlo-opt --stablehlo-legalize-to-linalg first";

/// What the file is and what to do with it, if it is known not to be MLIR.
static std::string describeFormat(llvm::MemoryBufferRef source) {
  StringRef bytes = source.getBuffer(), name = source.getBufferIdentifier();
  if (bytes.starts_with("\x89LOGOS"))
    return "a saved kernel; open it in Python with logos.load";
  // A model starts with its field `ir_version`, and text never with that byte.
  if (bytes.starts_with("\x08"))
    return ("an ONNX model; " + kFromOnnx).str();
  if (bytes.starts_with("PK\x03\x04") &&
      (name.ends_with(".pt2") || name.ends_with(".pt") ||
       name.ends_with(".pth")))
    return ("a file of PyTorch's; " + kFromTorch).str();
  if (bytes.substr(4).starts_with("TFL3"))
    return "a TensorFlow Lite model; convert it to TOSA, which Logos reads";
  return "";
}

/// The advice for a dialect that a complaint of MLIR's readers names.
static StringRef findDialectAdvice(StringRef complaint, StringRef source) {
  if (!complaint.contains("unregistered dialect") &&
      !complaint.contains("not found for custom op") &&
      !complaint.contains("is unknown"))
    return "";
  // The complaint quotes either the dialect, or the line that has its op.
  auto names = [&](StringRef dialect) {
    return llvm::Regex(("[`'\"!#]" + dialect + "[.'\"]").str())
        .match(complaint);
  };
  if (names("onnx") || (names("torch") && source.contains("\"onnx.")))
    return kFromOnnx;
  if (names("torch") || names("torch_c") || names("tm_tensor"))
    return kFromTorch;
  if (llvm::any_of(
          ArrayRef<StringRef>{"stablehlo", "mhlo", "chlo", "vhlo", "sdy"},
          names))
    return kFromJax;
  if (names("tf") || names("tfl") || names("tf_executor"))
    return "convert the model to TOSA, which Logos reads";
  return "Logos reads linalg on tensors, TOSA and its own dialect; lower other "
         "dialects to those with their own project's tools";
}

llvm::Error logos::adviseOnForeign(llvm::Error error,
                                   llvm::MemoryBufferRef source) {
  std::string complaint = llvm::toString(std::move(error));
  if (std::string format = describeFormat(source); !format.empty())
    return makeError("{0} is not MLIR but {1}", source.getBufferIdentifier(),
                     format);
  StringRef advice = findDialectAdvice(complaint, source.getBuffer());
  return llvm::createStringError(
      advice.empty() ? complaint : complaint + "\nnote: " + advice.str());
}
