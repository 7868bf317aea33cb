//===- LayerSearch.h - Tensix knobs for each layer of a model -------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_BACKEND_LAYERSEARCH_H
#define LOGOS_LIB_TARGET_TENSIX_BACKEND_LAYERSEARCH_H

#include "OrderedSearch.h"
#include "Sensitivity.h"

namespace logos {

/// Shares the budget among the layers by their sensitivity, with a few whole
/// runs. Returns the fastest combination that met it, which was also the last
/// to.
llvm::Expected<std::optional<tensix::Settings::Combination>>
searchLayers(const SearchJob &job, const tensix::Settings &settings,
             Sensitivity &sensitivity, OrderedSearch::Confirmation confirm);

} // namespace logos

#endif // LOGOS_LIB_TARGET_TENSIX_BACKEND_LAYERSEARCH_H
