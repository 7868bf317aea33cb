logos_add_library(LogosTool Common/Tool.cpp LINK LogosTuning)
logos_add_tool(logos-compile LINK LogosTool)
logos_add_tool(logos-lsp-server LINK LogosDriver)
logos_add_tool(logos-opt LINK LogosTool)
logos_add_tool(logos-run LINK LogosTool)

logos_add_shared_library(LogosPlugin MODULE LogosPlugin/LogosPlugin.cpp LINK LogosDriver)
set_target_properties(LogosPlugin PROPERTIES PREFIX "")
# What it registers with MLIR outlives the handle that loaded it.
target_link_options(LogosPlugin PRIVATE LINKER:-z,nodelete)
