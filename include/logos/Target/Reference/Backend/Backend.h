//===- Backend.h - The reference, for the driver --------------------------===//

#ifndef LOGOS_TARGET_REFERENCE_BACKEND_BACKEND_H
#define LOGOS_TARGET_REFERENCE_BACKEND_BACKEND_H

#include "logos/Driver/Backend.h"

namespace logos {

std::unique_ptr<Backend> createReferenceBackend();

} // namespace logos

#endif // LOGOS_TARGET_REFERENCE_BACKEND_BACKEND_H
