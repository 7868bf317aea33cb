add_subdirectory(Mapping)
add_subdirectory(Dialect/Logos/IR)
add_subdirectory(Pipelines)
add_subdirectory(Transforms)
