//===- StepReader.h - The clauses of a Step, from their text --------------===//

#ifndef LOGOS_PYTHON_BUILDER_STEPREADER_H
#define LOGOS_PYTHON_BUILDER_STEPREADER_H

#include "Steps.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "llvm/Support/FormatVariadic.h"

namespace logos::python {

/// A method that fails reports why, and returns nothing, as if that clause had
/// not been given.
class StepReader {
protected:
  StepReader(mlir::OpBuilder &builder, AxesAttr axes, const Step &step)
      : b(locate(step.place, axes.getContext()), builder), axes(axes),
        step(step) {}

  template <typename... Ts>
  std::nullopt_t fail(const char *format, Ts &&...values) {
    if (!std::exchange(hasFailed, true))
      b.emitError(llvm::formatv(format, std::forward<Ts>(values)...));
    return std::nullopt;
  }

  template <typename Enum>
  std::optional<Enum> getKeyword(llvm::StringRef name) {
    const std::string *text = find(name);
    if (!text)
      return std::nullopt;
    if (std::optional<Enum> value = symbolizeLoosely<Enum>(*text))
      return value;
    return fail("invalid {0} '{1}': expected one of {2}", name, *text,
                listKeywords<Enum>());
  }

  const std::string *find(llvm::StringRef name) const;
  std::optional<Mapping> getMapping(llvm::StringRef name);
  std::optional<int64_t> getInteger(llvm::StringRef name, int64_t least = 1);
  std::optional<mlir::Type> findType(llvm::StringRef name);
  mlir::Type getDtype(mlir::Type otherwise);
  mlir::RankedTensorType getTensorType(mlir::Type otherwise);
  /// The step names a knob as its attribute would.
  void setKnobs(mlir::Operation *op);
  /// `frame`, with each mapping that the step gives.
  Frame applyGiven(Frame frame);

  mlir::ImplicitLocOpBuilder b;
  AxesAttr axes;
  const Step &step;
  bool hasFailed = false;
};

} // namespace logos::python

#endif // LOGOS_PYTHON_BUILDER_STEPREADER_H
