//===- Backend.h - Tensix, for the driver ---------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_BACKEND_BACKEND_H
#define LOGOS_TARGET_TENSIX_BACKEND_BACKEND_H

#include "logos/Driver/Backend.h"

namespace logos {

std::unique_ptr<Backend> createTensixBackend();

} // namespace logos

#endif // LOGOS_TARGET_TENSIX_BACKEND_BACKEND_H
