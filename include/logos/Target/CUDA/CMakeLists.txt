logos_add_passes(LogosCUDA)
