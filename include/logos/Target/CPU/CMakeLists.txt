logos_add_passes(LogosCPU)
