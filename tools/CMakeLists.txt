logos_add_library(LogosTool Common/Tool.cpp LINK LogosDriver)
logos_add_executable(logos-compile logos-compile/logos-compile.cpp LINK LogosTool)
logos_add_executable(logos-opt logos-opt/logos-opt.cpp LINK LogosPipelines)
logos_add_executable(logos-run logos-run/logos-run.cpp LINK LogosTool)
