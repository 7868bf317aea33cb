logos_add_executable(logos-opt logos-opt/logos-opt.cpp LINK LogosPipelines)
