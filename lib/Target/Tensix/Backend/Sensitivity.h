//===- Sensitivity.h - What each layer's knobs cost the results -----------===//
//
// With every product ideal, one layer is disturbed twice: in its scale, as a
// low fidelity does, and by noise, as a short format does. A norm undoes the
// first, so the two matter differently. The error of some knobs, on a sample of
// the layer's outputs, is then measured in those two units.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_SENSITIVITY_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_SENSITIVITY_H

#include "logos/Driver/Backend.h"
#include "logos/Target/Tensix/Sampler.h"
#include "logos/Target/Tensix/Settings.h"

namespace logos {

class Sensitivity {
public:
  /// It changes the sampler's knobs whenever it is used.
  static llvm::Expected<Sensitivity> create(const SearchJob &job,
                                            const tensix::Settings &settings,
                                            tensix::Sampler &sampler);

  /// What each of these options of a layer would add to the square of the
  /// results' distance. It is quickest to go from the last layer to the first.
  std::vector<double> predict(size_t layer, llvm::ArrayRef<unsigned> options);

private:
  struct Probe {
    /// What the disturbance does to the sample, and to the squared distance.
    std::vector<double> change;
    double variance = 0;
  };
  struct Layer {
    std::vector<tensix::Patch> patches;
    std::vector<double> ideal;
    Probe scaled, noisy;
  };

  Sensitivity(const SearchJob &job, const tensix::Settings &settings,
              tensix::Sampler &sampler)
      : job(job), settings(settings), sampler(sampler),
        layers(settings.layers.size()) {}

  void idealizeAll();
  /// The layer's sample, less its ideal values.
  std::vector<double> sample(size_t layer);
  Probe disturb(size_t layer, tensix::Sampler::Ideal how);

  const SearchJob &job;
  const tensix::Settings &settings;
  tensix::Sampler &sampler;
  std::vector<Layer> layers;
  /// The function's results with ideal products, and with a disturbed one.
  std::vector<Array> ideal, disturbed;
};

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_SENSITIVITY_H
