add_subdirectory(Dialect/Logos/IR)
add_subdirectory(Transforms)
