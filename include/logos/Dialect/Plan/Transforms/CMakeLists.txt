logos_add_passes(LogosPlan)
