logos_add_library(LogosDriver
  Arguments.cpp
  Backend.cpp
  Budget.cpp
  Child.cpp
  Compiling.cpp
  Foreign.cpp
  Image.cpp
  Inspect.cpp
  Kernel.cpp
  Limits.cpp
  Nesting.cpp
  Options.cpp
  Program.cpp
  Ranks.cpp
  Reading.cpp
  Registration.cpp
  Registry.cpp
  Saving.cpp
  Tosa.cpp

  LINK
  LogosCPURuntime
  LogosPipelines
  LogosSupport
)

# The one link that goes up: whoever links the driver gets the targets that Logos comes with.
target_link_libraries(LogosDriver PUBLIC LogosBuiltinTargets)
set_target_properties(LogosDriver PROPERTIES LINK_INTERFACE_MULTIPLICITY 4)
