add_subdirectory(Conversion)
add_subdirectory(Dialect/Logos/IR)
add_subdirectory(Dialect/Logos/Transforms)
add_subdirectory(Transforms)
