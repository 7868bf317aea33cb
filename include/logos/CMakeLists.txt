add_subdirectory(Dialect/Logos/IR)
