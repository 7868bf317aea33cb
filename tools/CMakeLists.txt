logos_add_executable(logos-opt logos-opt/logos-opt.cpp LINK LogosPipelines)
logos_add_executable(logos-run logos-run/logos-run.cpp LINK LogosDriver)
