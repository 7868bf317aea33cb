//===- MeasureError.h - Errors against results in float64 -----------------===//

#ifndef LOGOS_TUNING_MEASUREERROR_H
#define LOGOS_TUNING_MEASUREERROR_H

#include "logos/Driver/Budget.h"
#include "logos/Driver/Program.h"

namespace logos {

/// Runs the program's meaning with every float as an f64, so that no cast
/// rounds. Integers stay as they are.
llvm::Expected<std::vector<Array>>
computeInFloat64(const Program &program, llvm::ArrayRef<void *> arguments);

/// One element's share of the squared error. What is not finite has to be
/// matched, or the error is infinite.
double getSquaredError(double actual, double exact);
/// Its share of the squared norm, which leaves out what is not finite.
double getSquaredNorm(double exact);
/// The relative error, from the sums of those two.
double getErrorRatio(double squaredError, double squaredNorm);

Accuracy measureAccuracy(llvm::ArrayRef<Array> actual,
                         llvm::ArrayRef<Array> exact);

} // namespace logos

#endif // LOGOS_TUNING_MEASUREERROR_H
