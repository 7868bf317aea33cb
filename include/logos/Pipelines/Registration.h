//===- Registration.h - What an embedding compiler calls first ------------===//

#ifndef LOGOS_PIPELINES_REGISTRATION_H
#define LOGOS_PIPELINES_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace logos {

/// Both of the functions below.
void registerAll(mlir::DialectRegistry &registry);

/// Adds Logos's dialects, and the upstream dialects, extensions and external
/// models that its pipelines need.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes Logos's passes and pipelines known by name. Any thread may call it,
/// any number of times.
void registerPasses();

} // namespace logos

#endif // LOGOS_PIPELINES_REGISTRATION_H
